package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// ScoredRows is a sample to fit a [Calibration] to, with the same bits on every CPU: the class scores of held-out rows,
// and each row's true class.
type ScoredRows struct {
	Scores  [][]float64
	Classes []uint16
}

// Hedge returns the part of every probability that is spread over all classes.
func (s ScoredRows) Hedge() float64 { return 1 / float64(len(s.Scores)+1) }

// Sharpness returns the sharpness under which the sample is likeliest, with no shifts.
func (s ScoredRows) Sharpness() float64 { return newFitting(s).bestSharpness(func(float64) {}) }

// SharpnessAndShifts returns the likeliest sharpness and shifts. The shifts add up to 0.
func (s ScoredRows) SharpnessAndShifts() (sharpness float64, shifts []float64) {
	f := newFitting(s)
	sharpness = f.bestSharpness(f.fitShifts)
	f.fitShifts(sharpness)
	mean := 0.0
	for _, shift := range f.shifts {
		mean += shift / float64(len(f.shifts))
	}
	for k := range f.shifts {
		f.shifts[k] -= mean
	}
	return sharpness, f.shifts
}

// A fitting is shifts, and the log-loss's derivatives by each, on their way to the best.
type fitting struct {
	ScoredRows
	shifts, slopes, curvatures []float64
}

func newFitting(s ScoredRows) *fitting {
	classes := len(s.Scores[0])
	return &fitting{s, make([]float64, classes), make([]float64, classes), make([]float64, classes)}
}

// bestSharpness calls refit with each sharpness that it tries.
func (f *fitting) bestSharpness(refit func(sharpness float64)) float64 {
	ranges := make([]float64, len(f.Scores))
	for i, scores := range f.Scores {
		ranges[i] = slices.Max(scores) - slices.Min(scores)
	}
	slices.Sort(ranges)
	unit := simd.Clamp(cmp.Or(ranges[len(ranges)/2], ranges[len(ranges)-1], 1), 0x1p-500, 0x1p500)
	return simd.Exp(zeroOf(func(log float64) float64 {
		sharpness := simd.Exp(log) / unit
		refit(sharpness)
		// Half a mistake of a typical size is added, so that a sample with none does not ask for certainty.
		return f.differentiate(sharpness) + float64(0.5*unit/(1+simd.Exp(-min(sharpness*unit, simd.Underflow))))
	})) / unit
}

// fitShifts moves the shifts to the best for a sharpness. It takes half of Newton's
// step for each, since all move at once. A pull towards 0 keeps the classes that have
// few rows from chasing them. Given a few hundred rows, it moves no share by a point.
func (f *fitting) fitShifts(sharpness float64) {
	rows := float64(len(f.Scores))
	pull := max(min(rows/200, 4), 40*float64(len(f.shifts))/rows)
	for round, greatest := 0, 1.0; round < 50 && greatest > 1e-3; round++ {
		f.differentiate(sharpness)
		greatest = 0
		for k, shift := range f.shifts {
			stiffness := pull / (1 + math.Abs(shift))
			step := simd.Clamp((f.slopes[k]+float64(stiffness*shift))/(float64(2*f.curvatures[k])+stiffness), -1, 1)
			f.shifts[k], greatest = shift-step, max(greatest, math.Abs(step))
		}
	}
}

// differentiate sets the derivatives by the shifts, and returns the slope by the sharpness.
func (f *fitting) differentiate(sharpness float64) (slope float64) {
	classes := len(f.shifts)
	floor := f.Hedge() / (1 - f.Hedge()) / float64(classes)
	p := weights.Scores(nil, classes)
	clear(f.slopes)
	clear(f.curvatures)
	for i, scores := range f.Scores {
		copy(p, scores)
		Softmax(p, sharpness, f.shifts)
		class := int(f.Classes[i])
		heed := p[class] / (p[class] + floor) // near 0 for a row that only the hedge explains
		for k, score := range scores {
			excess := p[k]
			if k == class {
				excess--
			}
			slope += float64(heed * excess * score)
			f.slopes[k] += float64(heed * excess)
			f.curvatures[k] += float64(heed * p[k] * (1 - p[k]))
		}
	}
	return slope
}

// zeroOf returns where a rising function passes 0, or else the nearer of -16 and
// 16. It brackets the place and then closes in by false position, halving the
// value at an end that keeps its place.
func zeroOf(f func(float64) float64) float64 {
	const limit = 16
	a, fa := 0.0, f(0)
	b, fb := a, fa
	for stride := math.Copysign(1, -fa); fb*math.Copysign(1, fa) > 0; stride *= 2 {
		if math.Abs(b) == limit {
			return b
		}
		a, fa, b, fb = b, fb, stride, f(stride)
	}
	for tries := 0; tries < 60 && math.Abs(b-a) > 1e-3 && fb != 0 && simd.IsFinite(fb-fa); tries++ {
		next := b - float64((b-a)*(fb/(fb-fa)))
		value := f(next)
		if (value > 0) != (fb > 0) {
			a, fa = b, fb
		} else {
			fa *= 0.5
		}
		b, fb = next, value
	}
	return b
}
