package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a isa) pack() {
	dst, x, factor := base("dst"), base("x"), a.splat(float("factor"))
	a.span(length("x")).walk(func(i reg.Register, load loader) {
		v, low, high := a.apply(VMULPD, factor, load(x)), YMM(), XMM()
		if a == avx512 {
			VCVTPD2DQ(v[0], low)
			VEXTRACTI128(U8(1), low, high)
		} else {
			VPXOR(low, low, low) // tells avo that the upper half is not in use
			VCVTPD2DQY(v[0], low.AsX())
			VCVTPD2DQY(v[1], high)
		}
		VPACKSSDW(high, low.AsX(), high)
		VMOVDQU(high, Mem{Base: dst, Index: i, Scale: 2})
	})
}

func (a isa) packedDots() {
	scores, scales, biases, n := base("scores"), base("scales"), base("biases"), length("scores")
	neurons, x, stride := base("neurons"), base("x"), integer("stride")
	unit := YMM()
	VBROADCASTSD(float("unit"), unit)

	// group scores size neurons, which is 1 or 4, and moves on past them.
	group := func(k reg.Register, size int) {
		sums, rows := make([]vector, size), make([]reg.Register, size)
		for j := range sums {
			sums[j], rows[j] = a.zero(), GP64()
			MOVQ(neurons, rows[j])
			LEAQ(Mem{Base: neurons, Index: stride, Scale: 2}, neurons)
		}
		i := counter()
		at := func(base reg.Register) vector { return a.memory(Mem{Base: base, Index: i, Scale: 2}) }
		loop(i, stride, 32, func() {
			v := a.apply(VMOVUPD, at(x))
			for j, sum := range sums {
				each(VPADDD, a.apply(VPMADDWD, at(rows[j]), v), sum, sum)
			}
		})
		halves := make([]reg.VecVirtual, size)
		for j, sum := range sums {
			halves[j] = a.fold(VPADDD, sum)
		}
		first, second, upper := YMM(), YMM(), XMM()
		VPHADDD(halves[1%size], halves[0], first)
		VPHADDD(halves[3%size], halves[2%size], second)
		VPHADDD(second, first, first)
		VEXTRACTI128(U8(1), first, upper)
		VPADDD(first.AsX(), upper, upper)
		VCVTDQ2PD(upper, first)
		VMULPD(Mem{Base: scales, Index: k, Scale: 8}, first, first)
		VMULPD(unit, first, first)
		VADDPD(Mem{Base: biases, Index: k, Scale: 8}, first, first)
		VMOVUPD(first, Mem{Base: scores, Index: k, Scale: 8})
	}
	k, last := counter(), GP64()
	LEAQ(Mem{Base: n, Disp: -1}, last)
	loop(k, last, 4, func() { group(k, 4) })
	CMPQ(k, last)
	unless(JNE, func() { group(k, 1) })
}
