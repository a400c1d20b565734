//go:build purego || !(amd64 || arm64)

package kernel

func vectorised() bool { return false }

func dot(w, x, ahead []float64) (sum, mass float64) { return dotGo(w, x, ahead) }

func add(w, lag, envelope, x []float64, step, lagStep float64) {
	addGo(w, lag, envelope, x, step, lagStep)
}

func prefetch(*byte, int) {}
