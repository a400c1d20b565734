package simd

import "math"

// A dense neuron is its padded weights, and then its bias, also padded. Several
// neurons come with an envelope of the same form, which bounds their magnitudes.

// Estimate scores x under each of len(scores) dense neurons, as for [Dots]. Each
// score less the threshold is within doubt of the exact one.
func Estimate(scores, neurons []float64, stride int, envelope, x []float64, threshold float64) (doubt float64) {
	if len(scores) == 1 {
		scores[0], doubt = EstimateOne(neurons, x, x, threshold)
		return doubt
	}
	mass := Dots(scores, neurons, stride, envelope, x)
	return Doubt(len(x), mass+envelope[Pad(len(x))])
}

// EstimateOne is [Estimate] for a lone neuron. Meanwhile it prefetches the row
// ahead, which is x itself if no other is known.
func EstimateOne(neuron, x, ahead []float64, threshold float64) (score, doubt float64) {
	bias := neuron[Pad(len(x))]
	if len(x) <= Width { // too short to repay a call
		score = Exact(neuron, x) + bias
		return score, score - score // 0, or NaN if the score is not finite
	}
	sum, mass := dot(neuron, x, ahead)
	return sum + bias, Doubt(len(x), mass+math.Abs(bias)+math.Abs(threshold))
}

// Step adds step·x and biasStep to a dense neuron, exactly. Unless they are
// empty, it adds age times as much to lag, and raises the envelope.
func Step(neuron, lag, envelope, x []float64, step, biasStep, age float64) {
	Add(neuron, lag, envelope, x, step, step*age)
	bias := Pad(len(x))
	neuron[bias] += biasStep
	if len(lag) > 0 {
		lag[bias] += float64(biasStep * age)
	}
	if len(envelope) > 0 {
		envelope[bias] = max(envelope[bias], math.Abs(neuron[bias]))
	}
}
