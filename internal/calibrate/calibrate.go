// Package calibrate owns the fitting of probabilities to scores, on held-out rows.
//
// The probabilities are the softmax of the scores times a sharpness, which is one
// over the temperature of Guo and others (2017). With two classes, a shift is first
// added to the second's score and taken from the first's, as in Platt (1999).
// Last, a small part, the doubt, is spread evenly over all classes. A sample of n
// rows cannot show that anything is rarer than 1 in n, and a wild value would
// otherwise give false certainty.
//
// The results have the same bits on every CPU.
package calibrate

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Sample is the class scores of rows, and each row's true class.
type Sample struct {
	Scores  [][]float64
	Classes []uint16
}

// Doubt returns the part of every probability that is spread over all classes.
func (s Sample) Doubt() float64 { return 1 / float64(len(s.Scores)+1) }

// Sharpness returns the sharpness under which the sample is likeliest.
func (s Sample) Sharpness() float64 {
	return s.bestSharpness(func(float64) float64 { return 0 })
}

// SharpnessAndShift returns the likeliest pair, for a sample of two classes.
func (s Sample) SharpnessAndShift() (sharpness, shift float64) {
	bestShift := func(sharpness float64) float64 {
		return zeroOf(func(logit float64) float64 {
			_, slope := s.slopes(sharpness, logit/sharpness)
			return slope
		}) / sharpness
	}
	sharpness = s.bestSharpness(bestShift)
	return sharpness, bestShift(sharpness)
}

func (s Sample) bestSharpness(shiftAt func(sharpness float64) float64) float64 {
	gaps := make([]float64, len(s.Scores))
	for i, scores := range s.Scores {
		gaps[i] = slices.Max(scores) - slices.Min(scores)
	}
	slices.Sort(gaps)
	unit := kernel.Clamp(cmp.Or(gaps[len(gaps)/2], gaps[len(gaps)-1], 1), 0x1p-500, 0x1p500)
	return kernel.Exp(zeroOf(func(log float64) float64 {
		sharpness := kernel.Exp(log) / unit
		slope, _ := s.slopes(sharpness, shiftAt(sharpness))
		// Half a mistake of a typical size is added, so that a sample with none does not ask for certainty.
		return slope + float64(0.5*unit/(1+kernel.Exp(-min(sharpness*unit, kernel.Underflow))))
	})) / unit
}

// slopes returns the log-loss's derivative by the sharpness, and a number with
// the sign of its derivative by the shift.
func (s Sample) slopes(sharpness, shift float64) (bySharpness, byShift float64) {
	classes := len(s.Scores[0])
	floor := s.Doubt() / (1 - s.Doubt()) / float64(classes)
	p := weights.Scores(nil, classes)
	for i, scores := range s.Scores {
		copy(p, scores)
		p[0], p[classes-1] = p[0]-shift, p[classes-1]+shift
		kernel.Softmax(p, sharpness, kernel.Underflow)
		class := s.Classes[i]
		heed := p[class] / (p[class] + floor) // near 0 for a row that only the doubt explains
		p[class]--
		for k, score := range scores {
			bySharpness += float64(heed * p[k] * score)
		}
		byShift += float64(heed * p[classes-1])
	}
	return bySharpness, byShift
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
	for tries := 0; tries < 60 && math.Abs(b-a) > 1e-6 && fb != 0 && kernel.IsFinite(fb-fa); tries++ {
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
