//go:build purego || !(amd64 || arm64)

package simd

func vectorised() bool { return false }

func dot(w, x, ahead []float64) (sum, mass float64) { return dotGo(w, x, ahead) }

func add(w, lag, envelope, x []float64, step, lagStep float64) {
	addGo(w, lag, envelope, x, step, lagStep)
}

func prefetch(*byte, int) {}

func dots(scores, neurons []float64, stride int, envelope, x []float64) (mass float64) {
	return dotsGo(scores, neurons, stride, envelope, x)
}

func gather(scores []float64, b *Blocks, x *Entries) (finite bool) { return gatherGo(scores, b, x) }

func direction(dst, x []float64, by []Standard) (shift, squares float64) {
	return directionGo(dst, x, by)
}
