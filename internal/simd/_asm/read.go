package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const notEqual = U8(4) // for VCMPPD; true of NaN

func (a isa) measure() {
	x, nonZero := base("x"), counter()
	squares, zero := a.zero(), a.zero()
	a.span(length("x")).walk(func(_ reg.Register, load loader) {
		v := load(x)
		each(VADDPD, a.apply(VMULPD, v, v), squares, squares)
		for part := range v {
			bits := GP64()
			if a == avx512 {
				k := K()
				VCMPPD(notEqual, zero[part], v[part], k)
				KMOVB(k, bits.As32())
			} else {
				VCMPPD(notEqual, zero[part], v[part], v[part])
				VMOVMSKPD(v[part], bits.As32())
			}
			POPCNTQ(bits, bits)
			ADDQ(bits, nonZero)
		}
	})
	total, _ := a.totals(squares, squares)
	VMOVSD(total, address(Return("squares")))
	Store(nonZero, Return("nonZero"))
}

func widen() { widenRow(base("dst"), base("x"), length("x"), nil) }

// widenRow converts n values. If ahead is not nil, that row is prefetched along the way.
func widenRow(dst, x, n, ahead reg.Register) {
	i, body := counter(), GP64()
	LEAQ(Mem{Base: n, Disp: -7}, body)
	fetch := func() {
		if ahead != nil {
			PREFETCHT0(Mem{Base: ahead, Index: i, Scale: 4})
		}
	}
	loop(i, body, 8, func() {
		fetch()
		from := Mem{Base: x, Index: i, Scale: 4}
		each(VMOVUPD, avx2.apply(VCVTPS2PD, vector{from, from.Offset(16)}), avx2.at(dst, i))
	})
	fetch()
	loop(i, n, 1, func() {
		v := XMM()
		VMOVSS(Mem{Base: x, Index: i, Scale: 4}, v)
		VCVTSS2SD(v, v, v)
		VMOVSD(v, Mem{Base: dst, Index: i, Scale: 8})
	})
}

func prefetch() {
	p, bytes, i := integer("p"), integer("bytes"), counter()
	loop(i, bytes, 64, func() { PREFETCHT0(Mem{Base: p, Index: i, Scale: 1}) })
	PREFETCHT0(Mem{Base: p, Index: bytes, Scale: 1, Disp: -1})
}
