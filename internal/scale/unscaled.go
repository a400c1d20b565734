package scale

import (
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// Size is the total size of some rows.
type Size struct {
	Rows    uint64  `json:"rows"`
	NonZero uint64  `json:"non_zero"` // values
	Squares float64 `json:"squares"`
}

func (s *Size) add(part Size) {
	s.Rows += part.Rows
	s.NonZero += part.NonZero
	s.Squares += part.Squares
}

// Unscaled is the scale of a model that takes rows as they are. It only measures them.
type Unscaled struct {
	total, committed Size
	bias             Bias
}

// NewUnscaled returns the scale of no rows.
func NewUnscaled(bias Bias) *Unscaled { return &Unscaled{bias: bias} }

// Observe implements [Scale].
func (u *Unscaled) Observe(s *Survey) error { return u.Add(s, u) }

// AddUnits takes in so many rows that each have one value of 1, without reading them.
func (u *Unscaled) AddUnits(rows int) { u.total.add(Size{uint64(rows), uint64(rows), float64(rows)}) }

// Rows implements [Scale].
func (u *Unscaled) Rows() uint64 { return u.total.Rows }

// Entries implements [Scale].
func (u *Unscaled) Entries() float64 { return float64(u.total.NonZero) / float64(max(u.total.Rows, 1)) }

// A Measurer returns the size of a row, and how many of its values are not zero.
type Measurer interface {
	Measure(x *feature.Row) (squares float64, nonZero int)
}

// Measure implements [Measurer].
func (*Unscaled) Measure(x *feature.Row) (squares float64, nonZero int) {
	return simd.Measure(x.Values)
}

// Add takes in rows, whose sizes m gives.
func (u *Unscaled) Add(s *Survey, m Measurer) error {
	if n := s.Rows.Len(); n <= group {
		u.total.add(measureRange(m, &s.Rows, 0, n, &s.Row))
	} else {
		u.total.add(measureGroups(m, s))
		if err := fault.Stopped(s.Context); err != nil {
			return err
		}
	}
	if squares, bias := u.Size(); !(squares+bias <= mostSquares) {
		return ErrUnmeasured
	}
	return nil
}

// Rows are summed in groups, and then the groups in order. The size of a group
// decides the rounding, and so is part of every result that users pin.
const group = 256

func measureGroups(m Measurer, s *Survey) (total Size) {
	rows, ctx, n := &s.Rows, s.Context, s.Rows.Len()
	groups := make([]Size, (n-1)/group+1)
	parallel.Over(len(groups), group*min(rows.Size()+16, 1<<16)).Each(func(lo, hi int) {
		var x feature.Row
		for g := lo; g < hi && fault.Stopped(ctx) == nil; g++ {
			groups[g] = measureRange(m, rows, g*group, g*group+min(group, n-g*group), &x)
		}
	})
	for _, part := range groups {
		total.add(part)
	}
	return total
}

// measureRange adds up a range of rows. A malformed one makes the squares NaN.
func measureRange(m Measurer, rows feature.Rows, lo, hi int, x *feature.Row) (total Size) {
	for i := lo; i < hi; i++ {
		if !rows.Read(i, x) {
			return Size{Squares: math.NaN()}
		}
		squares, nonZero := m.Measure(x)
		total.add(Size{Rows: 1, NonZero: uint64(nonZero), Squares: squares})
	}
	return total
}

// Size implements [Scale].
func (u *Unscaled) Size() (squares, bias float64) {
	if u.total.Squares != 0 {
		squares = u.total.Squares / float64(u.total.Rows)
	}
	return squares, u.bias(&u.total)
}

// Direct implements [Scale].
func (u *Unscaled) Direct(x *feature.Row, d *Direction) { d.Along, d.Shift = &x.Entries, 0 }

// SizeOf implements [Scale].
func (u *Unscaled) SizeOf(d *Direction) float64 {
	squares, _ := simd.Measure(d.Along.Values)
	return squares
}

// Standard implements [Scale].
func (u *Unscaled) Standard(int) (centre, spread float64) { return 0, 1 }

// Bulk implements [Scale].
func (u *Unscaled) Bulk(int) (middle, width float64) { return 0, 1 }

// Restart implements [Scale].
func (u *Unscaled) Restart(int, float64, float64) {}

// Describes implements [Scale].
func (u *Unscaled) Describes(int) bool { return false }

// Moved implements [Scale].
func (u *Unscaled) Moved(feature.Moves) Scale {
	moved := u.copy()
	return &moved
}

func (u *Unscaled) copy() Unscaled { return Unscaled{u.total, u.total, u.bias} }

// Commit implements [Scale].
func (u *Unscaled) Commit() { u.committed = u.total }

// Undo implements [Scale].
func (u *Unscaled) Undo() { u.total = u.committed }
