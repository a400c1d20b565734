package weights

import (
	"math"

	"github.com/perceptron/perceptron/internal/simd"
)

// A blockStore is a store for sparse rows. A feature's weights lie side by side in a
// block, so that an entry costs one visit to memory: every neuron's value, and
// then their lags. The biases have the first block.
type blockStore struct {
	grid
	room int // for neurons, in one plane of a block

	steps     stepPlanes
	blockStep []float64 // the same, laid out as a block
}

// NewSparse returns a store for sparse rows, with no neurons and no features.
func NewSparse(planes Planes) Store { return newSparse(Shape{}, planes, 0) }

func newSparse(s Shape, planes Planes, room int) *blockStore {
	return &blockStore{grid: newGrid(s, planes, room, sparseSize(s, room*int(planes))), room: room}
}

func sparseSize(s Shape, stride int) int { return (s.Features+1)*stride + simd.Width }

func (s *blockStore) stride() int             { return s.room + s.toLag }
func (s *blockStore) at(neuron, slot int) int { return (slot-Bias)*s.stride() + neuron }

func (s *blockStore) Cell(neuron, slot int) Cell { return s.cellAt(s.at(neuron, slot)) }

func (s *blockStore) AppendEntries(entries []Entry, slot int) []Entry {
	first := s.at(0, slot)
	for neuron := range s.shape.Neurons {
		if c := s.cellAt(first + neuron); c != (Cell{}) {
			entries = append(entries, Entry{neuron, c})
		}
	}
	return entries
}

// Estimate implements [Store], with no doubt at all.
func (s *blockStore) Estimate(v View, x *simd.Entries, _ float64, scores []float64) (doubt float64) {
	var blocks simd.Blocks
	blocks.Data, blocks.Stride, blocks.Share = s.array.Data, s.stride(), float64(v)
	if v != Running {
		blocks.Lag = s.toLag
	}
	if blocks.Score(scores, x) {
		return 0
	}
	return math.Inf(1)
}

func (s *blockStore) Exact(v View, x *simd.Entries, scores []float64) (finite bool) {
	return s.Estimate(v, x, 0, scores) == 0 || simd.Finite(scores)
}

func (s *blockStore) Used(slot int) bool { return s.anyAt(s.at(0, slot), 1) }

func (s *blockStore) Add(c *Change) {
	if s.steps.gather(c, s.shape.Neurons) {
		s.addToBlocks(c.Direction)
	} else if len(c.Direction.Slots) > 0 {
		for _, step := range c.Steps {
			s.addToNeuron(step, c.Direction, c.Age)
		}
	}
	for _, step := range c.Steps {
		biasStep := float64(step.Size * c.BiasInput)
		s.array.Keep(step.Neuron, 1)
		s.array.Data[step.Neuron] += biasStep
		if s.planes == ValueAndLag {
			s.array.Keep(step.Neuron+s.toLag, 1)
			s.array.Data[step.Neuron+s.toLag] += float64(biasStep * c.Age)
		}
	}
}

// addToBlocks takes the gathered steps, with one visit to each feature. A vector
// that reaches past a block's end adds only zeros there.
func (s *blockStore) addToBlocks(x *simd.Entries) {
	stride := s.stride()
	s.blockStep = Scores(s.blockStep, 2*s.room)
	clear(s.blockStep)
	copy(s.blockStep, s.steps.values)
	copy(s.blockStep[s.room:], s.steps.lags)
	s.array.KeepSlots(stride, stride, x.Slots, stride)
	for i, slot := range x.Slots {
		simd.Add(s.array.Data[s.at(0, int(slot)):], nil, nil, s.blockStep[:stride], x.Values[i], 0)
	}
}

func (s *blockStore) addToNeuron(step Step, x *simd.Entries, age float64) {
	stride, first := s.stride(), s.at(step.Neuron, 0)
	s.array.KeepSlots(first, stride, x.Slots, 1)
	if s.planes == ValueOnly {
		simd.Scatter(s.array.Data[first:], stride, x, step.Size)
		return
	}
	s.array.KeepSlots(first+s.toLag, stride, x.Slots, 1)
	simd.ScatterTwice(s.array.Data[first:], stride, s.toLag, x, step.Size, step.Size*age)
}

func (s *blockStore) Set(neuron, slot int, c Cell) { s.replaceAt(s.at(neuron, slot), c) }

func (s *blockStore) Refit() {}

// Grow implements [Store]. It leaves room for more neurons, so that a stream of
// new classes moves the weights only now and then.
func (s *blockStore) Grow(shape Shape) Store {
	copyAll := func(set Setter) { Each(s, set) }
	switch {
	case !gridSuitsTraining(shape):
		return buildLists(shape, s.planes, copyAll)
	case shape.Neurons > s.room:
		return buildSparse(shape, s.planes, max(shape.Neurons, s.room+s.room/4), copyAll)
	}
	s.shape = shape
	s.array.Grow(sparseSize(shape, s.stride()))
	return s
}

func (s *blockStore) Build(shape Shape, cells int, fill func(set Setter)) Store {
	return buildForSparseRows(shape, s.planes, cells, fill)
}

func buildSparse(shape Shape, planes Planes, room int, fill func(set Setter)) Store {
	built := newSparse(shape, planes, grouped(room))
	fill(func(neuron, slot int, c Cell) { built.setAt(built.at(neuron, slot), c) })
	return built
}

func (s *blockStore) Clone() Store { return &blockStore{grid: s.clone(), room: s.room} }

// Expose points a sweep at the values, until the store next grows.
func (s *blockStore) Expose(sweep *simd.Sweep) {
	sweep.Weights, sweep.Stride = s.array.Data, s.stride()
}
