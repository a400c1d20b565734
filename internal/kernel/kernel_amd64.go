//go:build !purego

package kernel

import (
	"golang.org/x/sys/cpu"
)

// Each function below tests these, and jumps to its portable twin if neither is set.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW
)

// Linters cannot see the assembly's jumps to these twins.
var _, _ = sweepGo, dotsGo

func packingPays() bool { return useAVX2 }

//go:noescape
func dot(w, x, ahead []float64) (sum, mass float64)

//go:noescape
func sweep(s *Sweep)

//go:noescape
func dots(scores, neurons []float64, stride int, envelope, x []float64) (mass float64)

//go:noescape
func top(scores []float64, skip int) (index int, best, second float64)

//go:noescape
func add(w, lag, envelope, x []float64, step, lagStep float64)

//go:noescape
func measure(x []float64) (squares float64, nonZero int)

//go:noescape
func direction(dst, x, centre, gain []float64) (shift, squares float64)

//go:noescape
func observe(mean, scatter, low, high, x []float64, share float64)

//go:noescape
func standardise(centre, gain, mean, scatter, low, high []float64, share, centring float64) (squares float64)

//go:noescape
func widen(dst []float64, x []float32)

//go:noescape
func gather(scores, blocks []float64, stride int, slots []uint32, values []float64, lag int, share float64) (finite bool)

//go:noescape
func pack(dst []int16, x []float64, factor float64)

//go:noescape
func packedDots(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64)

//go:noescape
func prefetch(p *byte, bytes int)
