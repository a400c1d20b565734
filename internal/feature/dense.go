package feature

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// Dense encodes rows that have a value for every column. A column is its own slot.
type Dense[T float32 | float64] struct{ width, committed int }

// NewDense returns an encoder of rows of the given width. With 0, the first row
// to be admitted fixes it.
func NewDense[T float32 | float64](width int) *Dense[T] { return &Dense[T]{width, width} }

// Len implements [Encoder].
func (d *Dense[T]) Len() int { return d.width }

// Limit implements [Encoder].
func (d *Dense[T]) Limit() Limit { return 0 }

// Feature implements [Encoder].
func (d *Dense[T]) Feature(slot int) (index int64, name string) { return int64(slot), "" }

// Save implements [Encoder].
func (d *Dense[T]) Save(f *modelfile.Features, _ func(int) bool) []uint32 {
	f.Columns = d.width
	return UpTo(d.width)
}

// Load implements [Encoder].
func (d *Dense[T]) Load(f *modelfile.Features, _ int) func(int) int {
	d.width = f.Columns
	return samePosition
}

// Clone implements [Encoder].
func (d *Dense[T]) Clone() Encoder { return NewDense[T](d.width) }

// Commit implements [Encoder].
func (d *Dense[T]) Commit() { d.committed = d.width }

// Undo implements [Encoder].
func (d *Dense[T]) Undo() { d.width = d.committed }

// Rows implements [EncoderOf].
func (d *Dense[T]) Rows(x [][]T) Rows { return &denseRows[T]{d, x} }

type denseRows[T float32 | float64] struct {
	encoder *Dense[T]
	x       [][]T
}

func (d *denseRows[T]) Len() int  { return len(d.x) }
func (d *denseRows[T]) Size() int { return d.encoder.width }

func (d *denseRows[T]) Admit(context.Context, int) error {
	if d.encoder.width == 0 {
		d.encoder.width = len(d.x[0])
	}
	if d.encoder.width == 0 {
		return fault.Errorf("%w: row %d has no columns", fault.ErrShape, fault.Row(0))
	}
	return nil
}

func (d *denseRows[T]) Read(i int, r *Row) bool {
	if len(d.x[i]) != d.encoder.width {
		return false
	}
	switch x := any(&d.x[i]).(type) {
	case *[]float64:
		r.Values = *x
	case *[]float32:
		r.values = slices.Grow(r.values[:0], len(*x))[:len(*x)]
		simd.Widen(r.values, *x)
		r.Values = r.values
	}
	return true
}

func (d *denseRows[T]) Check(i int) error { return CheckDense(i, d.x[i], d.encoder.width) }

// Recheck has nothing to do, as each visit checks a row's length.
func (d *denseRows[T]) Recheck() error { return nil }

func (d *denseRows[T]) Table() simd.Table {
	t := simd.Table{Width: d.encoder.width}
	t.Float64, _ = any(d.x).([][]float64)
	t.Float32, _ = any(d.x).([][]float32)
	return t
}

// CheckDense returns what is wrong with x as row i of the given width, if anything.
func CheckDense[T float32 | float64](i int, x []T, width int) error {
	if len(x) != width {
		return fault.Errorf("%w: row %d has %d columns, want %d", fault.ErrShape, fault.Row(i), len(x), width)
	}
	return checkValues(i, x, func(j int) uint32 { return uint32(j) })
}

// UpTo returns the numbers from 0 up to n.
func UpTo(n int) []uint32 {
	list := make([]uint32, n)
	for i := range list {
		list[i] = uint32(i)
	}
	return list
}
