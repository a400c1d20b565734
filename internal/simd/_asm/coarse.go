package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	library "github.com/perceptron/perceptron/internal/simd"
)

func coarsen() {
	a := avx2
	dst, far, x, by, anyFar := base("dst"), base("far"), base("x"), base("by"), counter()
	equal := func(u, v vector) vector { return a.apply(func(o ...Op) { VCMPPD(append([]Op{U8(0)}, o...)...) }, u, v) }
	a.span(length("x")).walk(func(i reg.Register, load loader) {
		v := load(x)
		distance := a.distance(v, a.field(by, median))
		markFar(far, anyFar, a.by(VMULPD, a.get(by, width), number(8)), distance)

		each(VMAXPD, a.field(by, width), distance, distance)
		rounder := a.by(VMULPD, a.by(VANDPD, distance, exponent), number(library.CoarseRounder))
		rounded := a.apply(VADDPD, rounder, v)
		each(VSUBPD, rounder, rounded, rounded)

		exact := equal(a.field(by, median), rounded)
		each(VANDPD, equal(a.field(by, last), rounded), exact, exact)
		each(VORPD, equal(a.field(by, median), v), exact, exact)
		each(func(o ...Op) { VBLENDVPD(o[0], o[1], o[2], o[2]) }, exact, v, rounded)
		each(VMOVUPD, rounded, a.at(dst, i))
		nextBlock(by, tracksFields)
	})
	TESTQ(anyFar, anyFar)
	SETNE(address(Return("anyFar")))
}

// markFar writes the next byte of far, with a bit for each distance beyond its fence. It overwrites fence.
func markFar(far reg.Register, anyFar reg.GPVirtual, fence, distance vector) {
	const less = U8(1)
	bits := [2]reg.GPVirtual{GP64(), GP64()}
	for part := range fence {
		VCMPPD(less, distance[part], fence[part], fence[part])
		VMOVMSKPD(fence[part], bits[part].As32())
	}
	SHLL(U8(4), bits[1].As32())
	ORL(bits[1].As32(), bits[0].As32())
	MOVB(bits[0].As8(), Mem{Base: far})
	ORL(bits[0].As32(), anyFar.As32())
	INCQ(far)
}
