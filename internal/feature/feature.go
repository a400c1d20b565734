// Package feature owns the way from a caller's input to numbers, and the
// vocabulary that this needs.
//
// A feature is a column, a sparse index or a name. Its slot is its number, from
// 0, and says where its weights lie. Each kind of input has an [Encoder], which
// knows the features and presents the input of one call as [Rows], without
// copying its values. To admit rows is to give slots to their new features.
package feature

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// An Encoder is the features that a model has seen.
type Encoder interface {
	// Len returns the number of slots.
	Len() int
	// Limit returns the most that there may be.
	Limit() Limit
	// Feature returns the column or index in a slot; for a name, -1 and the name.
	Feature(slot int) (index int64, name string)

	// Save lists features in a file, and returns their slots in the file's order.
	// It may leave out those that are not wanted.
	Save(f *modelfile.Features, wanted func(slot int) bool) (slots []uint32)
	// Load is the inverse of Save, into an encoder that has no features. cost is
	// as for [Rows.Admit].
	Load(f *modelfile.Features, cost int) (slotAt func(position int) int)

	// Clone returns a committed copy that shares nothing that changes.
	Clone() Encoder
	Commit()
	Undo()
}

// An EncoderOf is the encoder for input of type X.
type EncoderOf[X any] interface {
	Encoder
	// Rows presents x, which it reads afresh on each call of theirs.
	Rows(x []X) Rows
}

// Rows is the input of one call. Goroutines may share it, each with its own Row.
type Rows interface {
	// Len returns the number of rows.
	Len() int
	// Size returns about how many values a row has.
	Size() int
	// Admit gives slots to the new features, and readies the rows for many
	// passes. cost is how many numbers the model stores for each slot.
	Admit(ctx context.Context, cost int) error
	// Read puts row i, less its unknown features, into r. It reports false for
	// a malformed row. NaN and Inf may pass: they show in whatever is computed.
	Read(i int, r *Row) bool
	// Check returns what is wrong with row i, if anything.
	Check(i int) error
	// Recheck verifies, after the caller's code has run, that the admitted rows
	// are still safe for a kernel to follow.
	Recheck() error
	// Table returns the rows for a kernel to walk. Sparse rows must have been
	// admitted, and any that is given with too few slots must be Read instead.
	Table() simd.Table
}

// A Row is one input, valid until the next Read into it. Its slices may be the
// caller's, and must not be changed.
type Row struct {
	simd.Entries
	Quantities int   // of a record: how many entries come before its indicators
	Gaps       []int // the entries that [Row.FillIn] has replaced

	filled            []float64 // space for a row that has gaps
	values, ones      []float64 // space for rows that need converting
	slots, indicators []uint32
	key               []byte
	metUnknown        bool // the record has a value that is not a feature

	code, tile   []byte // for comparing a row with kept ones
	similarities []float64

	unknown *tally[string] // unless nil, counts such values in place of admitting them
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

// typicalSize averages the sizes of a few of n rows.
func typicalSize(n int, size func(i int) int) int {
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
