package kernel

import (
	"math"
	"slices"
)

// Sigmoid returns 1/(1+e⁻ᶻ).
func Sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Softmax turns finite scores into probabilities, in place. A score more than
// cutoff below the best gets probability 0.
func Softmax(scores []float64, cutoff float64) {
	best, total := slices.Max(scores), 0.0
	for k, s := range scores {
		scores[k] = 0
		if best-s <= cutoff {
			scores[k] = math.Exp(s - best)
			total += scores[k]
		}
	}
	for k := range scores {
		scores[k] /= total
	}
}
