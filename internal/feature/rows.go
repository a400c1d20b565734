package feature

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// Rows is the input of one call. Goroutines may share it, each with its own Row.
type Rows interface {
	// Len returns the number of rows.
	Len() int
	// Size returns about how many values a row has.
	Size() int
	// Admit gives slots to the new features, and readies the rows for many passes. There must be a row.
	Admit(ctx context.Context, cost Cost) error
	// Read puts row i, less its unknown features, into r. It reports false for
	// a malformed row. NaN and Inf may pass: they show in whatever is computed.
	Read(i int, r *Row) bool
	// Check returns what is wrong with row i, if anything.
	Check(i int) error
	// Recheck verifies, after the caller's code has run, that the admitted rows
	// are still safe for assembly to follow.
	Recheck() error
	// Table returns the rows for a sweep to walk. Sparse rows must have been
	// admitted, and any that is given with too few slots must be Read instead.
	Table() simd.Table
	// AddTo adds row i, as the caller gave it, to a digest.
	AddTo(d Digest, i int) Digest
}

// A Row is one input, valid until the next Read into it. Its slices may be the
// caller's, and must not be changed.
type Row struct {
	simd.Entries
	Quantities int   // of a record: how many entries come before its indicators
	Unknown    int   // of a record: how many of its values are not features
	Gaps       []int // the entries that [Row.FillIn] has replaced

	// Scratch is where an encoder builds a row that it cannot present as it was given.
	Scratch struct {
		simd.Entries
		Bytes []byte
	}
	filled, ones []float64
	inner        *Row
}

// Inner returns a second row, for an encoder that reads its input through another.
func (r *Row) Inner() *Row {
	if r.inner == nil {
		r.inner = new(Row)
	}
	return r.inner
}

// FillIn replaces the value of an entry, and leaves the caller's row as it is.
func (r *Row) FillIn(entry int, v float64) {
	if len(r.Gaps) == 0 {
		r.filled = append(r.filled[:0], r.Values...)
		r.Values = r.filled
	}
	r.Values[entry], r.Gaps = v, append(r.Gaps, entry)
}

func checkValues[T float32 | float64](row int, values []T, column func(int) uint32) error {
	for j, v := range values {
		if !simd.IsFinite(float64(v)) {
			return fault.Errorf("%w: row %d, column %d is %v", fault.ErrNotFinite, fault.Row(row), column(j), v)
		}
	}
	return nil
}

// TypicalSize averages the sizes of a few of n rows.
func TypicalSize(n int, size func(i int) int) int {
	samples, total := min(n, 32), 0
	for s := range samples {
		total += size(s * (n / samples))
	}
	return total / max(samples, 1)
}

// A cache holds rows with their features looked up, so that training does that
// once and not once an epoch.
type cache struct {
	rows  []simd.Entries
	slots []uint32
}

// reset makes room for so many rows, with so many slots in all.
func (c *cache) reset(rows, slots int) {
	c.rows, c.slots = slices.Grow(c.rows[:0], rows), slices.Grow(c.slots[:0], slots)
}
