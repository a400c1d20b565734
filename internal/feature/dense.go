package feature

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// dense encodes rows that have a value for every column. A column is its own slot.
type dense[T float32 | float64] struct {
	Plain
	width, committed int
}

// NewDense returns an encoder of rows of the given width. With 0, the first row
// to be admitted fixes it.
func NewDense[T float32 | float64](width int) EncoderOf[[]T] {
	return &dense[T]{width: width, committed: width}
}

func (d *dense[T]) Len() int { return d.width }

func (d *dense[T]) Feature(slot int) (index int64, name string) { return int64(slot), "" }

// Give implements [Giver]. Rows end at the greatest index.
func (d *dense[T]) Give(index int, name string) (slot uint32, problem string) {
	d.width = max(d.width, index+1)
	return uint32(index), problemOfIndex(name, index >= 0 && index < math.MaxInt32)
}

func problemOfIndex(name string, inRange bool) string {
	switch {
	case name != "":
		return "has a Name, but the input has none"
	case !inRange:
		return "has an Index that is out of range"
	}
	return ""
}

// List implements [Encoder]. No column can be left out.
func (d *dense[T]) List(func(int) bool) []uint32 { return UpTo(d.width) }

func (d *dense[T]) Gather(from []Listing, _ Cost) (Encoder, []Moves, error) {
	width := 0
	for _, l := range from {
		width = cmp.Or(width, l.Encoder.Len())
		if own := l.Encoder.Len(); own != 0 && own != width {
			return nil, nil, fmt.Errorf("%w: Merge: one model has %d columns and another %d", fault.ErrShape, width, own)
		}
	}
	return NewDense[T](width), make([]Moves, len(from)), nil
}

func (d *dense[T]) Save(to *Saved, _ []uint32) { to.Columns = d.width }

func (d *dense[T]) Load(from *Saved, _ RestOfFile) (Moves, error) {
	d.width, from.Columns = from.Columns, 0
	if d.width < 1 {
		return nil, saved.Invalid(`"columns" is %d, want 1 or more`, d.width)
	}
	return nil, nil
}

func (d *dense[T]) Clone() Encoder { return NewDense[T](d.width) }

func (d *dense[T]) Commit() { d.committed = d.width }

func (d *dense[T]) Undo() { d.width = d.committed }

func (d *dense[T]) Rows(x [][]T) Rows { return &denseRows[T]{d, x} }

type denseRows[T float32 | float64] struct {
	encoder *dense[T]
	x       [][]T
}

func (d *denseRows[T]) Len() int  { return len(d.x) }
func (d *denseRows[T]) Size() int { return d.encoder.width }

func (d *denseRows[T]) Admit(context.Context, Cost) error {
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
		r.Scratch.Values = slices.Grow(r.Scratch.Values[:0], len(*x))[:len(*x)]
		simd.Widen(r.Scratch.Values, *x)
		r.Values = r.Scratch.Values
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

func (d *denseRows[T]) AddTo(to Digest, i int) Digest { return withValues(to, d.x[i]) }

// CheckDense returns what is wrong with x as row i of the given width, if anything.
func CheckDense[T float32 | float64](i int, x []T, width int) error {
	if len(x) != width {
		return fault.Errorf("%w: row %d has %d columns, want %d", fault.ErrShape, fault.Row(i), len(x), width)
	}
	return checkValues(i, x, func(j int) uint32 { return uint32(j) })
}
