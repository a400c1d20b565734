package simd

import "unsafe"

// Dot estimates w·x, and returns at least the sum of the products' magnitudes
// as its mass. x must not be empty.
func Dot(w, x []float64) (sum, mass float64) { return dot(w, x, x) }

// Dots estimates the score of x under each of len(scores) neurons, which lie
// stride values apart, each a padded weight vector followed by its bias.
// envelope bounds their weights' magnitudes column by column, so that the mass
// holds for every neuron, its bias aside. The memory of scores and of neurons
// must run on to a multiple of [Group].
func Dots(scores, neurons []float64, stride int, envelope, x []float64) (mass float64) {
	return dots(scores, neurons, stride, envelope, x)
}

// Top finds the two greatest scores other than scores[skip]; one that is
// missing is -Inf. The index is that of best when best > second. The memory of
// scores must run on to a multiple of [Group].
func Top(scores []float64, skip int) (index int, best, second float64) { return top(scores, skip) }

// Add adds step·x to w, exactly. Unless they are empty, it also adds lagStep·x
// to lag, and raises envelope to the magnitudes in w. All three are padded.
func Add(w, lag, envelope, x []float64, step, lagStep float64) {
	add(w, lag, envelope, x, step, lagStep)
}

// Measure returns the sum of the squares of x, exactly, and how many of its
// values are not zero.
func Measure(x []float64) (squares float64, nonZero int) {
	if len(x) == 0 {
		return 0, 0
	}
	return measure(x)
}

// Widen copies x to dst.
func Widen(dst []float64, x []float32) { widen(dst, x) }

// PackedWidth is the number of 16-bit values that [PackedDots] takes at a time.
const PackedWidth = 32

// PackingPays reports whether this CPU runs [PackedDots] faster than [Dots].
func PackingPays() bool { return packingPays() }

// Pack sets dst, which is padded, to the whole numbers nearest factor·x. They must fit.
func Pack(dst []int16, x []float64, factor float64) { pack(dst, x, factor) }

// PackedDots sets each score to (neuron·x)·scale·unit + bias. Each neuron, and
// x, has stride values, a multiple of [PackedWidth], and their product must fit
// 32 bits. The memory of all that is per neuron must run on to a multiple of [Group].
func PackedDots(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64) {
	packedDots(scores, scales, biases, neurons, stride, x, unit)
}

// Prefetch asks the CPU to start loading v, or its first 8 KiB.
func Prefetch[T any](v []T) {
	if len(v) > 0 {
		prefetch((*byte)(unsafe.Pointer(&v[0])), min(len(v)*int(unsafe.Sizeof(v[0])), 8192))
	}
}
