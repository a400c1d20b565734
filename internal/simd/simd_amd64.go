//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// Each routine below runs its portable twin unless useAVX2 is set. The assembly
// then takes its wider form if useAVX512 is set too.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW
)

func packingPays() bool { return useAVX2 }

func vectorised() bool { return useAVX2 }

func dot(w, x, ahead []float64) (sum, mass float64) {
	if useAVX2 {
		return dotAVX(w, x, ahead)
	}
	return dotGo(w, x, ahead)
}

func sweep(s *Sweep) {
	if useAVX2 {
		sweepAVX(s)
	} else {
		sweepGo(s)
	}
}

func dots(scores, neurons []float64, stride int, envelope, x []float64) (mass float64) {
	if useAVX2 {
		return dotsAVX(scores, neurons, stride, envelope, x)
	}
	return dotsGo(scores, neurons, stride, envelope, x)
}

func top(scores []float64, skip int) (index int, best, second float64) {
	if useAVX2 {
		return topAVX(scores, skip)
	}
	return topGo(scores, skip)
}

func add(w, lag, envelope, x []float64, step, lagStep float64) {
	if useAVX2 {
		addAVX(w, lag, envelope, x, step, lagStep)
	} else {
		addGo(w, lag, envelope, x, step, lagStep)
	}
}

func measure(x []float64) (squares float64, nonZero int) {
	if useAVX2 {
		return measureAVX(x)
	}
	return measureGo(x)
}

func widen(dst []float64, x []float32) {
	if useAVX2 {
		widenAVX(dst, x)
	} else {
		widenGo(dst, x)
	}
}

func gather(scores []float64, b *Blocks, x *Entries) (finite bool) {
	if useAVX2 {
		return gatherAVX(scores, b, x)
	}
	return gatherGo(scores, b, x)
}

func pack(dst []int16, x []float64, factor float64) {
	if useAVX2 {
		packAVX(dst, x, factor)
	} else {
		packGo(dst, x, factor)
	}
}

func packedDots(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64) {
	if useAVX2 {
		packedDotsAVX(scores, scales, biases, neurons, stride, x, unit)
	} else {
		packedDotsGo(scores, scales, biases, neurons, stride, x, unit)
	}
}

func coarsen(dst []float64, far []uint8, x []float64, by []Tracks) (anyFar bool) {
	if useAVX2 {
		return coarsenAVX(dst, far, x, by)
	}
	return coarsenGo(dst, far, x, by)
}

func track(to, from []Tracks, x []float64, share float64) (squares float64) {
	if useAVX2 {
		return trackAVX(to, from, x, share)
	}
	return trackGo(to, from, x, share)
}

func standardise(to []Standard, from []Tracks, centring, follow float64) (squares, outgrown float64) {
	if useAVX2 {
		return standardiseAVX(to, from, centring, follow)
	}
	return standardiseGo(to, from, centring, follow)
}

func direction(dst, x []float64, by []Standard) (shift, squares float64) {
	if useAVX2 {
		return directionAVX(dst, x, by)
	}
	return directionGo(dst, x, by)
}

func softmax(scores []float64, best, factor, cutoff float64) {
	if useAVX2 {
		softmaxAVX(scores, best, factor, cutoff)
	} else {
		softmaxGo(scores, best, factor, cutoff)
	}
}

func near(scores []float64, tile []byte, n *Near, unit float64) {
	if useAVX2 {
		nearAVX(scores, tile, n, unit)
	} else {
		nearGo(scores, tile, n, unit)
	}
}

func chain(best, scores, into []float64, n int) {
	if useAVX2 {
		chainAVX(best, scores, into, n)
	} else {
		chainGo(best, scores, into, n)
	}
}

func descend(s *Sweep) {
	if useAVX2 {
		descendAVX(s)
	} else {
		descendGo(s)
	}
}
