package simd

import "math"

// A Verdict compares a row's class with its best rival. The lead of the one
// over the other is known to within Doubt, which is +Inf or NaN if nothing is known.
type Verdict struct {
	Rival       int // -1 if two classes are too close to name one
	Lead, Doubt float64
}

// Judge gives the verdict on scores that are each within doubt of the exact
// ones. A lone neuron should fire for class 1 and not for class 0.
func Judge(scores []float64, class int, threshold, doubt float64) Verdict {
	if len(scores) == 1 {
		return Verdict{1 - class, float64(2*class-1) * (scores[0] - threshold), doubt}
	}
	rival, best, second := Top(scores, class)
	if apart := best-second > 2*doubt; !apart {
		rival = -1
	}
	return Verdict{rival, scores[class] - best, 2 * doubt}
}

// Clears reports whether the row is certain to be right by more than the margin.
func (v Verdict) Clears(margin float64) bool { return v.Lead-margin > v.Doubt }

// Settles reports whether the exact scores are certain to give the same decision.
func (v Verdict) Settles(margin float64) bool {
	return v.Rival >= 0 && math.Abs(v.Lead) > v.Doubt && math.Abs(v.Lead-margin) > v.Doubt
}

// Leader returns the class that scores pick, and whether scores that are each
// within doubt of them are certain to pick the same.
func Leader(scores []float64, threshold, doubt float64) (class int, certain bool) {
	if len(scores) > 1 {
		class, best, second := Top(scores, -1)
		return class, best-second > 2*doubt
	}
	excess := scores[0] - threshold
	if excess > 0 {
		class = 1
	}
	return class, math.Abs(excess) > doubt
}
