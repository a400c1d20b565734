//go:build purego || !amd64

package simd

// On arm64, sweepGo and descendGo get their speed from the NEON routines that they call.

func sweep(s *Sweep) { sweepGo(s) }

func top(scores []float64, skip int) (index int, best, second float64) { return topGo(scores, skip) }

func measure(x []float64) (squares float64, nonZero int) { return measureGo(x) }

func widen(dst []float64, x []float32) { widenGo(dst, x) }

func packingPays() bool { return false }

func pack(dst []int16, x []float64, factor float64) { packGo(dst, x, factor) }

func packedDots(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64) {
	packedDotsGo(scores, scales, biases, neurons, stride, x, unit)
}

func coarsen(dst []float64, far []uint8, x []float64, by []Tracks) (anyFar bool) {
	return coarsenGo(dst, far, x, by)
}

func track(to, from []Tracks, x []float64, share float64) (squares float64) {
	return trackGo(to, from, x, share)
}

func standardise(to []Standard, from []Tracks, centring, follow float64) (squares, outgrown float64) {
	return standardiseGo(to, from, centring, follow)
}

func softmax(scores []float64, best, factor, cutoff float64) {
	softmaxGo(scores, best, factor, cutoff)
}

func near(scores []float64, tile []byte, n *Near, unit float64) {
	nearGo(scores, tile, n, unit)
}

func chain(best, scores, into []float64, n int) {
	chainGo(best, scores, into, n)
}

func descend(s *Sweep) {
	descendGo(s)
}
