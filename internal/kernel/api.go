package kernel

import "unsafe"

// Dot estimates w·x, and returns the sum of the products' magnitudes as its
// mass. x must not be empty.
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

// Direction sets dst to (x-centre)·gain and returns dst·centre and
// dst·(x-centre), all exactly. All but x are padded.
func Direction(dst, x, centre, gain []float64) (shift, squares float64) {
	return direction(dst, x, centre, gain)
}

// Observe takes x into each column's running statistics, exactly, by Welford's
// method. share is one over the number of rows, x included. All but x are padded.
func Observe(mean, scatter, low, high, x []float64, share float64) {
	observe(mean, scatter, low, high, x, share)
}

// Standardise works out, exactly, each column's centre and its gain, which is one
// over its squared spread, or 0 if it never varies. centring is 1 to measure
// from the mean, or 0 to measure from zero. It returns the sum of the variances
// times the gains, or NaN if anything is not finite. All the slices are padded.
//
// The spread is the deviation, but at least an eighth of the range, so that a
// rare value does not become a huge one; at least 2⁻³⁶ of the mean, so that
// rounding noise on a constant cannot earn a weight that drowns the rest; and
// at least 2⁻⁵⁰⁰, so that the gain is finite.
func Standardise(centre, gain, mean, scatter, low, high []float64, share, centring float64) (squares float64) {
	return standardise(centre, gain, mean, scatter, low, high, share, centring)
}

// Same reports whether a and b have the same bits.
func Same(a, b []float64) bool {
	raw := func(v []float64) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), 8*len(v)) }
	return string(raw(a)) == string(raw(b))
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
