// Package rows presents dense, sparse and named input in one form, without
// copying the caller's values, and keeps track of the features seen.
package rows

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

// A Row is one input, valid until the next Read into it. Its slices may be the
// caller's, and must not be changed.
type Row struct {
	Values []float64
	Slots  []uint32 // where each value's weights lie; unused for dense input

	values, ones []float64 // space for rows that need converting
	slots        []uint32
}

// A Set is the rows of one call. Goroutines may share one, each with its own Row.
type Set interface {
	// Len returns the number of rows.
	Len() int
	// Size returns about how many values a row has.
	Size() int
	// Admit adds the rows' new features to the schema and readies the rows for
	// many passes. weights is the number of values stored for each feature.
	Admit(weights int) error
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
	Table() kernel.Table
}

func checkValues[T float32 | float64](row int, values []T, column func(int) uint32) error {
	for j, v := range values {
		if !kernel.IsFinite(float64(v)) {
			return fmt.Errorf("%w: row %d, column %d is %v", fault.ErrNotFinite, row, column(j), v)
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

// resize returns s with length n and unspecified contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// A cache holds rows with their features looked up, so that training does that
// once and not once an epoch.
type cache struct {
	rows  []kernel.Entries
	slots []uint32
}

// reset makes room for so many rows, with so many slots in all.
func (c *cache) reset(rows, slots int) {
	c.rows, c.slots = slices.Grow(c.rows[:0], rows), slices.Grow(c.slots[:0], slots)
}

// ones returns a slice of at least n ones, in place of a shorter one.
func ones(have []float64, n int) []float64 {
	for len(have) < n {
		have = append(have, 1)
	}
	return have
}
