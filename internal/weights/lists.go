package weights

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/simd"
)

// A listStore is a store for sparse rows and many neurons, of which a feature concerns
// only a few. Its memory and time follow the weights that are not 0. It gives the
// same bits as a blockStore, since adding 0 to a sum changes nothing.
type listStore struct {
	lists            []list // by slot, after that of the biases
	shape, committed Shape
	planes           Planes

	changed []change // since the last commit
	old     list     // what those lists held, end to end
	steps   stepPlanes
}

// A list is one slot's cells. One that has many is full: it has a cell for every
// neuron up to its length, and so need not name them.
type list struct {
	neurons      []uint16 // rising; nil if full
	values, lags []float64
	kept         bool // it is among the changed
}

// A change says how much of listStore.old belongs to a slot.
type change struct{ slot, neurons, values, lags int32 }

func newLists(s Shape, planes Planes) *listStore {
	return &listStore{lists: make([]list, s.Features+1), shape: s, committed: s, planes: planes}
}

func (l *list) isFull() bool { return len(l.neurons) < len(l.values) }

func (l *list) find(neuron int) (at int, found bool) {
	if l.isFull() {
		return neuron, neuron < len(l.values)
	}
	return slices.BinarySearch(l.neurons, uint16(neuron))
}

func (l *list) cell(at int) Cell {
	if len(l.lags) == 0 {
		return Cell{Value: l.values[at]}
	}
	return Cell{l.values[at], l.lags[at]}
}

func (l *list) neuron(at int) int {
	if l.isFull() {
		return at
	}
	return int(l.neurons[at])
}

// fill makes a list full, with a cell for every neuron.
func (s *listStore) fill(l *list) {
	n := simd.Pad(s.shape.Neurons)
	if l.isFull() && len(l.values) >= n {
		return
	}
	full := list{values: make([]float64, n), lags: make([]float64, n*int(s.planes-ValueOnly)), kept: l.kept}
	for at, value := range l.values {
		full.values[l.neuron(at)] = value
	}
	for at, lag := range l.lags {
		full.lags[l.neuron(at)] = lag
	}
	*l = full
}

// place returns where a neuron's cell is in a list, first making one if there is none.
func (s *listStore) place(l *list, neuron int) (at int) {
	at, found := l.find(neuron)
	switch {
	case found:
	case l.isFull() || len(l.values) >= max(s.shape.Neurons/6, 4): // a vector is then the faster
		s.fill(l)
		return neuron
	default:
		l.neurons, l.values = slices.Insert(l.neurons, at, uint16(neuron)), slices.Insert(l.values, at, 0)
		if s.planes == ValueAndLag {
			l.lags = slices.Insert(l.lags, at, 0)
		}
	}
	return at
}

// edit returns a slot's list, ready to be changed.
func (s *listStore) edit(slot int) *list {
	l := &s.lists[slot-Bias]
	if !l.kept {
		l.kept = true
		s.changed = append(s.changed, change{int32(slot), int32(len(l.neurons)), int32(len(l.values)), int32(len(l.lags))})
		s.old.neurons, s.old.values, s.old.lags = append(s.old.neurons, l.neurons...), append(s.old.values, l.values...), append(s.old.lags, l.lags...)
	}
	return l
}

func (s *listStore) Shape() Shape { return s.shape }

func (s *listStore) Planes() Planes { return s.planes }

func (s *listStore) Cell(neuron, slot int) Cell {
	l := &s.lists[slot-Bias]
	if at, found := l.find(neuron); found {
		return l.cell(at)
	}
	return Cell{}
}

func (s *listStore) AppendEntries(entries []Entry, slot int) []Entry {
	l := &s.lists[slot-Bias]
	for at := range l.values {
		if c := l.cell(at); c != (Cell{}) {
			entries = append(entries, Entry{l.neuron(at), c})
		}
	}
	return entries
}

func (s *listStore) Used(slot int) bool {
	l, nonZero := &s.lists[slot-Bias], func(v float64) bool { return v != 0 }
	return slices.ContainsFunc(l.values, nonZero) || slices.ContainsFunc(l.lags, nonZero)
}

// addTo adds x times the list's weights to scores, which is padded.
func (l *list) addTo(scores []float64, v View, x float64) {
	values := l.values
	switch {
	case l.isFull() && v == Running:
		simd.Add(scores, nil, nil, values[:min(len(values), len(scores))], x, 0)
	case l.isFull():
		var room [256]float64
		for at, n := 0, min(len(values), len(scores)); at < n; at += len(room) {
			shown := room[:copy(room[:], values[at:n])]
			simd.Add(shown, nil, nil, l.lags[at:][:len(shown)], -float64(v), 0)
			simd.Add(scores[at:], nil, nil, shown, x, 0)
		}
	case v == Running:
		for at, neuron := range l.neurons {
			scores[neuron] += float64(values[at] * x)
		}
	default:
		for at, neuron := range l.neurons {
			scores[neuron] += float64(Cell{values[at], l.lags[at]}.In(v) * x)
		}
	}
}

func (s *listStore) Exact(v View, x *simd.Entries, scores []float64) (finite bool) {
	padded := scores[:simd.Pad(len(scores))]
	clear(padded)
	for _, slot := range x.Slots {
		simd.Prefetch(s.lists[slot+1].values[:min(len(s.lists[slot+1].values), 16)])
	}
	for i, slot := range x.Slots {
		s.lists[slot+1].addTo(padded, v, x.Values[i])
	}
	s.lists[0].addTo(padded, v, 1)
	return simd.Finite(scores) && simd.Finite(x.Values)
}

// Estimate implements [Store], with no doubt at all.
func (s *listStore) Estimate(v View, x *simd.Entries, _ float64, scores []float64) (doubt float64) {
	if s.Exact(v, x, scores) {
		return 0
	}
	return math.Inf(1)
}

func (s *listStore) Add(c *Change) {
	x := c.Direction
	if s.steps.gather(c, s.shape.Neurons) {
		for i, slot := range x.Slots {
			l := s.edit(int(slot))
			s.fill(l)
			s.steps.addTo(l.values, l.lags, x.Values[i])
		}
	} else {
		for _, step := range c.Steps {
			lagStep := step.Size * c.Age
			for i, slot := range x.Slots {
				s.add(step.Neuron, int(slot), Cell{float64(step.Size * x.Values[i]), float64(lagStep * x.Values[i])})
			}
		}
	}
	for _, step := range c.Steps {
		bias := float64(step.Size * c.BiasInput)
		s.add(step.Neuron, Bias, Cell{bias, float64(bias * c.Age)})
	}
}

func (s *listStore) add(neuron, slot int, c Cell) {
	l := s.edit(slot)
	at := s.place(l, neuron)
	l.values[at] += c.Value
	if s.planes == ValueAndLag {
		l.lags[at] += c.Lag
	}
}

func (s *listStore) Set(neuron, slot int, c Cell) { s.set(s.edit(slot), neuron, c) }

func (s *listStore) set(l *list, neuron int, c Cell) {
	at := s.place(l, neuron)
	l.values[at] = c.Value
	if s.planes == ValueAndLag {
		l.lags[at] = c.Lag
	}
}

func (s *listStore) Refit() {}

func (s *listStore) ScaleLags(factor float64) {
	for _, l := range s.lists {
		scale(l.lags, factor)
	}
}

func (s *listStore) Finite() bool {
	return !slices.ContainsFunc(s.changed, func(c change) bool {
		l := &s.lists[c.slot-Bias]
		return !simd.Finite(l.values) || !simd.Finite(l.lags)
	})
}

func (s *listStore) Grow(shape Shape) Store {
	if gridSuitsTraining(shape) {
		return buildSparse(shape, s.planes, shape.Neurons, func(set Setter) { Each(s, set) })
	}
	s.lists, s.shape = append(s.lists, make([]list, shape.Features+1-len(s.lists))...), shape
	return s
}

func (s *listStore) Build(shape Shape, cells int, fill func(set Setter)) Store {
	return buildForSparseRows(shape, s.planes, cells, fill)
}

func buildLists(shape Shape, planes Planes, fill func(set Setter)) Store {
	s := newLists(shape, planes)
	fill(func(neuron, slot int, c Cell) {
		if c != (Cell{}) {
			s.set(&s.lists[slot-Bias], neuron, c)
		}
	})
	return s
}

func (s *listStore) Clone() Store {
	c := newLists(s.shape, s.planes)
	for i, l := range s.lists {
		c.lists[i] = list{neurons: slices.Clone(l.neurons), values: slices.Clone(l.values), lags: slices.Clone(l.lags)}
	}
	return c
}

func (s *listStore) Commit() {
	for _, c := range s.changed {
		s.lists[c.slot-Bias].kept = false
	}
	s.committed, s.changed = s.shape, s.changed[:0]
	s.old = list{neurons: s.old.neurons[:0], values: s.old.values[:0], lags: s.old.lags[:0]}
}

func (s *listStore) Undo() {
	old := s.old
	for _, c := range s.changed {
		s.lists[c.slot-Bias] = list{
			neurons: slices.Clone(old.neurons[:c.neurons]), values: slices.Clone(old.values[:c.values]), lags: slices.Clone(old.lags[:c.lags]),
		}
		old = list{neurons: old.neurons[c.neurons:], values: old.values[c.values:], lags: old.lags[c.lags:]}
	}
	s.shape = s.committed
	s.Commit()
	s.lists = slices.Delete(s.lists, s.shape.Features+1, len(s.lists))
}

func (s *listStore) Trim() {
	if cap(s.old.values) > 1<<16 {
		s.changed, s.old = nil, list{}
	}
}
