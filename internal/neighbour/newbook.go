package neighbour

import (
	"context"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// A sample is some rows, column by column, and their classes.
type sample struct {
	Slots   []int
	Values  [][]float64 // for each slot
	Classes []uint16
}

// newBook returns the codes that suit a sample of so many rows.
func newBook(ctx context.Context, s sample, rows int) (*book, error) {
	b := &book{Columns: make([]column, len(s.Slots)), Rows: rows}
	bins := make([][]uint8, len(s.Slots))
	err := parallel.Over(len(s.Slots), 64*len(s.Classes)).Try(func(lo, hi int) error {
		for j := lo; j < hi; j++ {
			sorted := slices.Clone(s.Values[j])
			slices.Sort(sorted)
			b.Columns[j], bins[j] = column{s.Slots[j], knotsOf(sorted)}, binsOf(s.Values[j], sorted)
		}
		return fault.Stopped(ctx)
	})
	if err != nil {
		return nil, err
	}
	distance := 0.0
	for j, worth := range worths(bins, s.Classes) {
		c := &b.Columns[j]
		c.spread(worth)
		distance += meanDistance(c, s.Values[j])
	}
	slices.SortFunc(b.Columns, bySlot)
	b.Reach = reachFor(max(distance, 1))
	return b, nil
}

func bySlot(a, b column) int { return a.Slot - b.Slot }

// reachFor returns the reach at which rows at a distance have a similarity of about e⁻³.
func reachFor(distance float64) float64 { return math.Ceil(distance * (16.0 / 3)) }

// spread turns levels from 0 to 1 into levels over a part of a byte's range.
func (c *column) spread(part float64) {
	for i := range c.Levels {
		c.Levels[i] = math.Round(c.Levels[i]*part*255*16) / 16
	}
}

// knotsOf places a value from 0 to 1: half by its rank, which spreads out what is
// crowded, and half by where it lies between the 1st and 99th percentiles.
func knotsOf(sorted []float64) (k knots) {
	const pieces = 32
	n := len(sorted)
	first, last := n/100, n-1-n/100
	if n >= 20 { // so that one wild value is never an end
		first, last = max(first, 1), min(last, n-2)
	}
	for i := range pieces + 1 {
		k.Values = append(k.Values, simd.PlainZero(sorted[first+(last-first)*i/pieces]))
	}
	k.Values = slices.Compact(k.Values)
	if len(k.Values) == 1 { // nearly constant, but a rare value is still another
		from, to := span(sorted, k.Values[0])
		k.Values = slices.Compact(saved.Numbers{simd.PlainZero(sorted[from/2]), k.Values[0], simd.PlainZero(sorted[(to+n-1)/2])})
	}
	low, high := float64(k.Values[0]/2), float64(k.Values[len(k.Values)-1]/2)
	for _, v := range k.Values {
		from, to := span(sorted, v)
		place := (float64(v/2) - low) / max(high-low, math.SmallestNonzeroFloat64)
		k.Levels = append(k.Levels, (float64(from+to)/float64(2*n)+place)/2)
	}
	return k
}

// span returns where the copies of a value start and end.
func span(sorted []float64, v float64) (from, to int) {
	from, _ = slices.BinarySearch(sorted, v)
	to, _ = slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
	return from, to
}

// meanDistance returns the mean, over all pairs of values, of the distance between their bytes.
func meanDistance(c *column, values []float64) float64 {
	var counts [256]int
	for _, v := range values {
		counts[c.Code(v)]++
	}
	n, below, total := len(values), 0, int64(0)
	for _, count := range counts {
		below += count
		total += int64(below) * int64(n-below)
	}
	return 2 * float64(total) / float64(max(n*(n-1), 1))
}
