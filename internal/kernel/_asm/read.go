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

func (a isa) observe() {
	mean, scatter, low, high, x := base("mean"), base("scatter"), base("low"), base("high"), base("x")
	share := a.splat(float("share"))
	a.span(length("x")).walk(func(i reg.Register, load loader) {
		v := load(x)
		d := a.apply(VSUBPD, a.at(mean, i), v)
		a.addTo(a.at(scatter, i), d, a.apply(VSUBPD, a.addTo(a.at(mean, i), d, share), v))
		// On a tie these give their first operand, as the portable twin does.
		each(VMOVUPD, a.apply(VMINPD, a.at(low, i), v), a.at(low, i))
		each(VMOVUPD, a.apply(VMAXPD, a.at(high, i), v), a.at(high, i))
	})
}

func (a isa) standardise() {
	centre, gain, mean, scatter, low, high := base("centre"), base("gain"), base("mean"), base("scatter"), base("low"), base("high")
	sum, i := a.zero(), counter()
	// by applies an instruction to v and a constant, in place.
	by := func(op instruction, v vector, constant Mem) vector {
		each(op, a.splat(constant), v, v)
		return v
	}
	loop(i, length("mean"), 8, func() {
		m := a.apply(VMOVUPD, a.at(mean, i))
		c := a.apply(VMULPD, a.splat(float("centring")), m)
		each(VMOVUPD, c, a.at(centre, i))
		extent := a.apply(VMAXPD, a.at(high, i), c)
		each(VSUBPD, a.apply(VMINPD, a.at(low, i), c), extent, extent)
		variance := a.apply(VSUBPD, c, m)
		each(VMULPD, variance, variance, variance)
		each(VADDPD, a.apply(VMULPD, a.at(scatter, i), a.splat(float("share"))), variance, variance)

		squared := by(VMAXPD, by(VMULPD, by(VANDPD, m, noSign), floors.Offset(8)), floors.Offset(16))
		each(VMAXPD, a.apply(VMULPD, a.splat(floors), extent), squared, squared)
		each(VMULPD, squared, squared, squared)
		each(VMAXPD, variance, squared, squared)
		g := a.apply(VDIVPD, squared, a.splat(signs.Offset(8)))
		a.zeroWhereZero(extent, g)
		each(VMOVUPD, g, a.at(gain, i))
		each(VMULPD, g, variance, variance)
		each(VSUBPD, squared, squared, squared)
		each(VADDPD, squared, variance, variance)
		each(VADDPD, variance, sum, sum)
	})
	total, _ := a.totals(sum, sum)
	VMOVSD(total, address(Return("squares")))
}

// zeroWhereZero clears the lanes of v in which test is zero. It may overwrite test.
func (a isa) zeroWhereZero(test, v vector) {
	for part, zero := range a.zero() {
		if a == avx512 {
			k := K()
			VCMPPD(notEqual, zero, test[part], k)
			VMOVAPD_Z(v[part], k, v[part])
		} else {
			VCMPPD(notEqual, zero, test[part], test[part])
			VANDPD(test[part], v[part], v[part])
		}
	}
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
