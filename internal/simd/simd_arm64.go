//go:build !purego

package simd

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

// dotFour sets sums to the products of x, whose length is a multiple of 4, with four neurons.
//
//go:noescape
func dotFour(sums *[Group]float64, neurons []float64, stride int, x []float64)

func dots(scores, neurons []float64, stride int, envelope, x []float64) (mass float64) {
	body := len(x) &^ 3
	for k := 0; k < len(scores); k += Group {
		dotFour((*[Group]float64)(scores[k:k+Group]), neurons[k*stride:], stride, x[:body])
	}
	for k := range scores {
		w := neurons[k*stride:]
		scores[k] += Exact(w[body:], x[body:]) + w[Pad(len(x))]
	}
	_, mass = Dot(envelope, x)
	return mass
}

// gatherEight is [Blocks.Score] for the eight neurons from first on, less their biases.
//
//go:noescape
func gatherEight(sums *[Width]float64, first []float64, stride, lag int, share float64, slots []uint32, values []float64)

func gather(scores []float64, b *Blocks, x *Entries) (finite bool) {
	for k := 0; k < len(scores); k += Width {
		gatherEight((*[Width]float64)(scores[k:k+Width]), b.Data[k+b.Stride:], b.Stride, b.Lag, b.Share, x.Slots, x.Values[:len(x.Slots)])
	}
	for k, bias := range b.Data[:len(scores)] {
		if b.Lag != 0 {
			bias -= float64(b.Data[k+b.Lag] * b.Share)
		}
		scores[k] += bias
	}
	return Finite(scores)
}

// directBlocks starts a [Direction] on x, whose length is a multiple of Width.
//
//go:noescape
func directBlocks(dst, x []float64, by []Standard, sums *[2]stripes)

func direction(dst, x []float64, by []Standard) (shift, squares float64) {
	var sums [2]stripes
	body := len(x) &^ (Width - 1)
	directBlocks(dst, x[:body], by, &sums)
	return finishDirection(dst[body:], x[body:], by[body/Width:], &sums)
}
