package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	library "github.com/perceptron/perceptron/internal/simd"
)

// exp is simd.Exp, for values that are in its range. It overwrites x.
func (a isa) exp(x vector) vector {
	twos := a.apply(VMULPD, a.splat(number(library.Log2E)), x)
	a.by(VADDPD, twos, number(library.Rounder))
	whole := a.apply(VSUBPD, a.splat(number(library.Rounder)), twos)
	each(VSUBPD, a.apply(VMULPD, a.splat(number(library.Ln2High)), whole), x, x)
	each(VSUBPD, a.by(VMULPD, whole, number(library.Ln2Low)), x, x)
	series := library.ExpSeries()
	sum := a.apply(VMOVAPD, a.splat(number(series[0])))
	for _, term := range series[1:] {
		each(VMULPD, x, sum, sum)
		a.by(VADDPD, sum, number(term))
	}
	each(func(o ...Op) { VPSLLQ(U8(52), o[0], o[0]) }, twos)
	each(VPADDQ, twos, sum, sum)
	return sum
}

func (a isa) softmax() {
	scores, n := base("scores"), length("scores")
	sum, i := a.zero(), counter()
	loop(i, n, 8, func() {
		x := a.by(VMULPD, a.by(VSUBPD, a.apply(VMOVUPD, a.at(scores, i)), float("best")), float("factor"))
		counts := a.apply(VADDPD, a.splat(float("cutoff")), x)
		each(VMAXPD, a.zero(), counts, counts)
		e := a.exp(x)
		a.zeroWhereZero(counts, e)
		each(VMOVUPD, e, a.at(scores, i))
		each(VADDPD, e, sum, sum)
	})
	total, _ := a.totals(sum, sum)
	share := XMM()
	VMOVSD(number(1), share)
	VDIVSD(total, share, share)
	shares, j := a.splat(share), counter()
	loop(j, n, 8, func() { each(VMOVUPD, a.apply(VMULPD, a.at(scores, j), shares), a.at(scores, j)) })
}
