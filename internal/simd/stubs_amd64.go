//go:build !purego

package simd

// The functions of simd_amd64.s, which _asm generates.

//go:noescape
func dotAVX(w, x, ahead []float64) (sum, mass float64)

//go:noescape
func sweepAVX(s *Sweep)

//go:noescape
func dotsAVX(scores, neurons []float64, stride int, envelope, x []float64) (mass float64)

//go:noescape
func topAVX(scores []float64, skip int) (index int, best, second float64)

//go:noescape
func addAVX(w, lag, envelope, x []float64, step, lagStep float64)

//go:noescape
func measureAVX(x []float64) (squares float64, nonZero int)

//go:noescape
func widenAVX(dst []float64, x []float32)

//go:noescape
func gatherAVX(scores []float64, b *Blocks, x *Entries) (finite bool)

//go:noescape
func packAVX(dst []int16, x []float64, factor float64)

//go:noescape
func packedDotsAVX(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64)

//go:noescape
func prefetch(p *byte, bytes int)

//go:noescape
func coarsenAVX(dst []float64, far []uint8, x []float64, by []Tracks) (anyFar bool)

//go:noescape
func trackAVX(to, from []Tracks, x []float64, share float64) (squares float64)

//go:noescape
func standardiseAVX(to []Standard, from []Tracks, centring, follow float64) (squares, outgrown float64)

//go:noescape
func directionAVX(dst, x []float64, by []Standard) (shift, squares float64)

//go:noescape
func softmaxAVX(scores []float64, best, factor, cutoff float64)

//go:noescape
func nearAVX(scores []float64, tile []byte, n *Near, unit float64)

//go:noescape
func chainAVX(best, scores, into []float64, n int)

//go:noescape
func descendAVX(s *Sweep)
