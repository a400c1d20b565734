package scale

import (
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Tally is the scale of a model that takes rows as they are. It only measures them.
type Tally struct {
	total, committed modelfile.Size
	bias             Bias
}

// NewTally returns a tally of no rows.
func NewTally(bias Bias) *Tally { return &Tally{bias: bias} }

// Observe implements [Scale].
func (t *Tally) Observe(s *Survey) error { return t.add(s, t) }

// Rows implements [Scale].
func (t *Tally) Rows() uint64 { return t.total.Rows }

// An EntryCounter is a scale that knows how many values that are not 0 a row has on average.
type EntryCounter interface{ Entries() float64 }

var _, _ EntryCounter = (*Tally)(nil), (*Sparse)(nil)

// Entries implements [EntryCounter].
func (t *Tally) Entries() float64 { return float64(t.total.NonZero) / float64(max(t.total.Rows, 1)) }

// A measurer returns the size of a row, and how many of its values are not zero.
type measurer interface {
	measure(x *feature.Row) (squares float64, nonZero int)
}

func (*Tally) measure(x *feature.Row) (squares float64, nonZero int) { return simd.Measure(x.Values) }

func (t *Tally) add(s *Survey, m measurer) error {
	if n := s.Rows.Len(); n <= group {
		addTo(&t.total, measureRange(m, &s.Rows, 0, n, &s.x))
	} else {
		addTo(&t.total, measureGroups(m, s))
		if err := fault.Stopped(s.Context); err != nil {
			return err
		}
	}
	if squares, bias := t.Size(); !(squares+bias <= mostSquares) {
		return ErrUnmeasured
	}
	return nil
}

func addTo(total *modelfile.Size, part modelfile.Size) {
	total.Rows += part.Rows
	total.NonZero += part.NonZero
	total.Squares += part.Squares
}

// Rows are summed in groups, and then the groups in order. The size of a group
// decides the rounding, and so is part of every result that users pin.
const group = 256

func measureGroups(m measurer, s *Survey) (total modelfile.Size) {
	rows, ctx, n := &s.Rows, s.Context, s.Rows.Len()
	groups := make([]modelfile.Size, (n-1)/group+1)
	parallel.Over(len(groups), group*min(rows.Size()+16, 1<<16)).Each(func(lo, hi int) {
		var x feature.Row
		for g := lo; g < hi && fault.Stopped(ctx) == nil; g++ {
			groups[g] = measureRange(m, rows, g*group, g*group+min(group, n-g*group), &x)
		}
	})
	for _, part := range groups {
		addTo(&total, part)
	}
	return total
}

// measureRange tallies a range of rows. A malformed one makes the squares NaN.
func measureRange(m measurer, rows feature.Rows, lo, hi int, x *feature.Row) (total modelfile.Size) {
	for i := lo; i < hi; i++ {
		if !rows.Read(i, x) {
			return modelfile.Size{Squares: math.NaN()}
		}
		squares, nonZero := m.measure(x)
		addTo(&total, modelfile.Size{Rows: 1, NonZero: uint64(nonZero), Squares: squares})
	}
	return total
}

// Size implements [Scale].
func (t *Tally) Size() (squares, bias float64) {
	if t.total.Squares != 0 {
		squares = t.total.Squares / float64(t.total.Rows)
	}
	return squares, t.bias(&t.total)
}

// Direct implements [Scale].
func (t *Tally) Direct(x *feature.Row, d *Direction) { d.Along, d.Shift = &x.Entries, 0 }

// SizeOf implements [Scale].
func (t *Tally) SizeOf(d *Direction) float64 {
	squares, _ := simd.Measure(d.Along.Values)
	return squares
}

// Standard implements [Scale].
func (t *Tally) Standard(int) (centre, spread float64) { return 0, 1 }

// Bulk implements [Scale].
func (t *Tally) Bulk(int) (middle, width float64) { return 0, 1 }

// Restart implements [Scale].
func (t *Tally) Restart(int, float64, float64) {}

// Describes implements [Scale].
func (t *Tally) Describes(int) bool { return false }

// Save implements [Scale].
func (t *Tally) Save(to *modelfile.File, _ []uint32) {
	if t.total.Rows > 0 {
		to.Training.Size = &t.total
	}
}

// Load implements [Scale].
func (t *Tally) Load(from *modelfile.File, _ func(int) int) error {
	if from.Training.Size != nil {
		t.total = *from.Training.Size
	}
	return nil
}

// Clone implements [Scale].
func (t *Tally) Clone() Scale { return t.clone() }

func (t *Tally) clone() *Tally { return &Tally{t.total, t.total, t.bias} }

// Commit implements [Scale].
func (t *Tally) Commit() { t.committed = t.total }

// Undo implements [Scale].
func (t *Tally) Undo() { t.total = t.committed }

// Unit is the scale of rows that all have a size of 1, as each has in a kernel perceptron.
type Unit struct{ Tally }

// NewUnit returns the scale of no rows.
func NewUnit() *Unit { return &Unit{*NewTally(NoBias)} }

// Observe implements [Scale].
func (u *Unit) Observe(s *Survey) error {
	n := s.Rows.Len()
	addTo(&u.total, modelfile.Size{Rows: uint64(n), NonZero: uint64(n), Squares: float64(n)})
	return nil
}

// Clone implements [Scale].
func (u *Unit) Clone() Scale { return &Unit{*u.clone()} }
