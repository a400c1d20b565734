package simd

import "math"

// A model is saved with its statistics, and those must not give away any one row.
// So the statistics see each value only to about three digits.

// Coarsen sets dst, which is padded, to the values of a row as [Track] should see
// them, exactly: see [Coarse]. Each byte of far gets a bit for each column of a
// block whose value is beyond the fences. Coarsen reports whether there is any.
func Coarsen(dst []float64, far []uint8, x []float64, by []Tracks) (anyFar bool) {
	return coarsen(dst, far, x, by)
}

// Constants of [Coarse], which the assembly shares.
const (
	ExponentBits  = 0x7ff << 52
	CoarseRounder = 0x1.8p42 // a sum with it keeps ten bits after the point
)

// Coarse rounds v to about a thousandth of its column's width, or of its distance
// from the median if that is more. A value that keeps coming is no one row's, and
// stays exact: the median itself, and one that rounds to it twice in a row.
func Coarse(v, median, width, last float64) float64 {
	reach := math.Abs(v - median)
	if reach < width { // as max would be slow to tell
		reach = width
	}
	rounder := float64(math.Float64frombits(math.Float64bits(reach)&ExponentBits) * CoarseRounder)
	rounded := v + rounder - rounder
	if v == median || rounded == median && last == median {
		return v
	}
	return rounded
}

// Blur rounds v to twelve significant bits, for where no width is known.
func Blur(v float64) float64 {
	const dropped = 1<<41 - 1
	return math.Float64frombits((math.Float64bits(v) + dropped/2) &^ dropped)
}

func coarsenGo(dst []float64, far []uint8, x []float64, by []Tracks) (anyFar bool) {
	clear(far)
	for j, v := range x {
		t, i := &by[j/Width], j%Width
		dst[j] = Coarse(v, t.Median[i], t.Width[i], t.Last[i])
		if math.Abs(v-t.Median[i]) > t.Width[i]*Fence {
			far[j/Width] |= 1 << i
			anyFar = true
		}
	}
	return anyFar
}
