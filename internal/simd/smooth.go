package simd

import (
	"math"
	"slices"
)

// Sigmoid returns 1/(1+e⁻ᶻ).
func Sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Softmax turns finite scores, times a factor above 0, into probabilities, in
// place and exactly. One that trails the best by cutoff or more, which is at most
// [Underflow], gets 0. The memory of scores must run on to their padded length.
func Softmax(scores []float64, factor, cutoff float64) {
	_, best, _ := Top(scores, -1)
	padded := scores[:Pad(len(scores))]
	for k := len(scores); k < len(padded); k++ {
		padded[k] = math.Inf(-1)
	}
	softmax(padded, best, factor, cutoff)
}

func softmaxGo(scores []float64, best, factor, cutoff float64) {
	var sum stripes
	for k, s := range scores {
		scores[k] = 0
		if x := float64((s - best) * factor); x+cutoff > 0 {
			scores[k] = Exp(x)
			sum[k%Width] += scores[k]
		}
	}
	share := 1 / sum.total()
	for k := range scores {
		scores[k] *= share
	}
}

// PlainSoftmax is [Softmax] by [math.Exp], which is what a saved Sigmoid model has always answered with.
func PlainSoftmax(scores []float64) {
	best, total := slices.Max(scores), 0.0
	for k, s := range scores {
		scores[k] = math.Exp(s - best)
		total += scores[k]
	}
	for k := range scores {
		scores[k] /= total
	}
}
