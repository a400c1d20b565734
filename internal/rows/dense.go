package rows

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

// Dense is a set of rows that each have a value for every column.
type Dense[T float32 | float64] struct {
	Schema *Schema
	X      [][]T
}

// Len implements [Set].
func (d *Dense[T]) Len() int { return len(d.X) }

// Size implements [Set].
func (d *Dense[T]) Size() int { return d.Schema.Width }

// Admit implements [Set]. The first row ever given fixes the width.
func (d *Dense[T]) Admit(int) error {
	if d.Schema.Width == 0 {
		d.Schema.Width = len(d.X[0])
	}
	if d.Schema.Width == 0 {
		return fmt.Errorf("%w: row 0 has no columns", fault.ErrShape)
	}
	return nil
}

// Read implements [Set].
func (d *Dense[T]) Read(i int, r *Row) bool {
	if len(d.X[i]) != d.Schema.Width {
		return false
	}
	switch x := any(&d.X[i]).(type) {
	case *[]float64:
		r.Values = *x
	case *[]float32:
		r.values = resize(r.values, len(*x))
		kernel.Widen(r.values, *x)
		r.Values = r.values
	}
	return true
}

// Check implements [Set].
func (d *Dense[T]) Check(i int) error { return CheckDense(i, d.X[i], d.Schema.Width) }

// CheckDense returns what is wrong with x as row i of the given width, if anything.
func CheckDense[T float32 | float64](i int, x []T, width int) error {
	if len(x) != width {
		return fmt.Errorf("%w: row %d has %d columns, want %d", fault.ErrShape, i, len(x), width)
	}
	return checkValues(i, x, func(j int) uint32 { return uint32(j) })
}

// Recheck implements [Set]. Each visit checks a dense row's length.
func (d *Dense[T]) Recheck() error { return nil }

// Table implements [Set].
func (d *Dense[T]) Table() kernel.Table {
	t := kernel.Table{Width: d.Schema.Width}
	t.Float64, _ = any(d.X).([][]float64)
	t.Float32, _ = any(d.X).([][]float32)
	return t
}
