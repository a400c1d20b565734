package gap

import (
	"math"

	"github.com/perceptron/perceptron/internal/simd"
)

// lean returns the value that says of the target what a gap does, or 0 if it says nothing
// that chance could not explain. gaps lists the gap's rows. The values of others are in
// widths, and the result is in widths from their mean.
func (t Targets) lean(gaps []int, others []sighting) float64 {
	if t.Classes != nil {
		return leanByClass(t.Classes, t.ClassCount, gaps, others)
	}
	return leanByQuantity(t.Quantities, gaps, others)
}

// leanByClass returns the value at which a linear discriminant gives the classes about the shares
// that they have among the gap's rows; or the farthest, if those classes seldom have another value.
func leanByClass(classes []uint16, count int, gaps []int, others []sighting) float64 {
	type classRows struct{ gaps, others, sum float64 }
	byClass := make([]classRows, count)
	for _, row := range gaps {
		byClass[classes[row]].gaps++
	}
	mean, variance := moments(others, func(s sighting) float64 { return s.value })
	for _, s := range others {
		byClass[classes[s.row]].others++
		byClass[classes[s.row]].sum += s.value - mean
	}
	var between, pull, surprise, freedom, apart float64
	gapRows, otherRows := float64(len(gaps)), float64(len(others))
	for _, c := range byClass {
		if c.others+c.gaps == 0 {
			continue
		}
		share, offset := c.others/otherRows, c.sum/max(c.others, 1)
		excess := c.gaps/gapRows - share
		between, pull = between+float64(share*offset*offset), pull+float64(excess*offset)
		surprise, freedom = surprise+excess*excess*gapRows*otherRows/(c.gaps+c.others), freedom+1 // Pearson's chi-squared
		if c.gaps > 4*c.others && excess > 4*share {
			apart += c.gaps
		}
	}
	switch {
	case surprise < freedom+float64(6*math.Sqrt(freedom)):
		return 0
	case 4*apart > 3*gapRows || between == 0:
		return math.Copysign(mostLean, pull)
	}
	return simd.Clamp(pull*max(variance-between, 0)/between, -mostLean, mostLean)
}

// leanByQuantity returns the value at which the column's own straight line gives the
// mean target of the gap's rows. Only a line that is clear is followed far.
func leanByQuantity(targets []float64, gaps []int, others []sighting) float64 {
	const beyondChance = 16 // times the variance that chance would give
	mean, variance := moments(others, func(s sighting) float64 { return s.value })
	usual, scatter := moments(others, func(s sighting) float64 { return targets[s.row] })
	ofGaps, _ := moments(gaps, func(row int) float64 { return targets[row] })
	covariance, _ := moments(others, func(s sighting) float64 { return float64((s.value - mean) * (targets[s.row] - usual)) })
	gapRows, otherRows, excess := float64(len(gaps)), float64(len(others)), ofGaps-usual
	lean := excess * variance / covariance
	switch {
	case !(excess*excess > beyondChance*scatter*(1/gapRows+1/otherRows)):
		return 0
	case !simd.IsFinite(lean):
		return mostLean
	case covariance*covariance*otherRows > beyondChance*variance*scatter:
		return lean
	}
	return simd.Clamp(lean, -mostLean, mostLean)
}

// moments returns the mean and the variance of a number that each item has.
func moments[T any](items []T, of func(T) float64) (mean, variance float64) {
	n := float64(len(items))
	for _, item := range items {
		mean += of(item) / n
	}
	for _, item := range items {
		variance += (of(item) - mean) * (of(item) - mean) / n
	}
	return mean, variance
}
