//go:build !purego

package kernel

// Every arm64 CPU has NEON, so there is nothing to detect.
func vectorised() bool { return true }

//go:noescape
func dot(w, x, ahead []float64) (sum, mass float64)

//go:noescape
func add(w, lag, envelope, x []float64, step, lagStep float64)

//go:noescape
func prefetch(p *byte, bytes int)

//go:noescape
func distancesTo(sums *[TileRows]uint64, tile, row []byte, groups int)
