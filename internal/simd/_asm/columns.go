package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The fields of simd.Tracks and of simd.Standard, in their order.
const (
	median = iota
	width
	last
	pace
	mean
	variance
	anchor
	tracksFields
)

const (
	low = iota
	high
	centre
	gain
	standardFields
)

// field is a field of the block that p points to.
func (a isa) field(p reg.Register, field int) vector { return a.memory(Mem{Base: p, Disp: 64 * field}) }

func (a isa) get(p reg.Register, field int) vector    { return a.apply(VMOVUPD, a.field(p, field)) }
func (a isa) put(v vector, p reg.Register, field int) { each(VMOVUPD, v, a.field(p, field)) }

func nextBlock(p reg.Register, fields int) { ADDQ(U32(64*fields), p) }

// by sets v to op of v and a constant, and returns it.
func (a isa) by(op instruction, v vector, constant Mem) vector {
	each(op, a.splat(constant), v, v)
	return v
}

// clamp is simd.Clamp.
func (a isa) clamp(v, low, high vector) vector {
	clamped := a.apply(VMAXPD, low, v)
	each(VMINPD, high, clamped, clamped)
	return clamped
}

// within is simd.Within. It overwrites radius.
func (a isa) within(v, centre, radius vector) vector {
	result := a.apply(VSUBPD, radius, centre)
	each(VMAXPD, result, v, result)
	each(VADDPD, radius, centre, radius)
	each(VMINPD, radius, result, result)
	return result
}

// distance returns |v - from|.
func (a isa) distance(v, from vector) vector { return a.by(VANDPD, a.apply(VSUBPD, from, v), noSign) }

func (a isa) track() {
	to, from, x := base("to"), base("from"), base("x")
	squares := a.zero()
	a.span(length("x")).walk(func(_ reg.Register, load loader) {
		v := load(x)
		each(VADDPD, a.zero(), v, v)
		each(VADDPD, a.apply(VMULPD, v, v), squares, squares)
		a.trackWidth(to, from, v)
		a.put(v, to, last)

		q := a.get(to, width)
		m := a.within(v, a.get(from, median), a.apply(VMULPD, a.field(to, pace), q))
		a.put(m, to, median)
		a.trackMoments(to, from, a.within(v, m, a.apply(VMULPD, a.splat(number(8)), q)))
		a.put(a.get(from, anchor), to, anchor)
		nextBlock(to, tracksFields)
		nextBlock(from, tracksFields)
	})
	total, _ := a.totals(squares, squares)
	VMOVSD(total, address(Return("squares")))
}

// trackWidth moves the width and the pace. A lane that is not to move gets a pace of 0.
func (a isa) trackWidth(to, from reg.Register, v vector) {
	moves := a.distance(v, a.field(from, last))
	distance := a.distance(v, a.field(from, median))
	each(VMAXPD, moves, distance, distance)
	each(VMAXPD, a.apply(VSUBPD, a.field(from, width), distance), moves, moves)
	step := a.get(from, pace)
	a.zeroWhereZero(moves, step)

	fall := a.apply(VMULPD, step, step)
	each(VMULPD, step, fall, fall)
	each(VSUBPD, a.by(VMULPD, fall, number(0.5)), a.get(from, pace), fall)
	a.put(a.by(VMAXPD, fall, number(1.0/64)), to, pace)

	each(VMULPD, a.field(from, width), step, step)
	q := a.apply(VSUBPD, step, a.get(from, width))
	each(VMAXPD, q, distance, q)
	each(VADDPD, a.field(from, width), a.by(VMULPD, step, number(3)), step)
	each(VMINPD, step, q, q)

	// Where the width was 0, so is q: add the distance there.
	each(VMOVAPD, distance, step)
	a.zeroWhereZero(a.get(from, width), step)
	each(VSUBPD, step, distance, distance)
	each(VADDPD, distance, q, q)
	a.put(q, to, width)
}

// trackMoments takes a clamped value into the mean and the variance. It overwrites v.
func (a isa) trackMoments(to, from reg.Register, v vector) {
	offset := a.apply(VSUBPD, a.field(from, mean), v)
	average := a.apply(VMULPD, a.splat(float("share")), offset)
	each(VADDPD, a.field(from, mean), average, average)
	each(VSUBPD, average, v, v)
	each(VMULPD, offset, v, v)
	each(VSUBPD, a.field(from, variance), v, v)
	each(VADDPD, a.field(from, variance), a.by(VMULPD, v, float("share")), v)

	limit := a.get(to, width)
	each(VADDPD, limit, limit, limit)
	each(VMINPD, a.apply(VMULPD, limit, limit), v, v)
	a.put(v, to, variance)
	a.put(a.within(average, a.get(to, median), limit), to, mean)
}

func (a isa) standardise() {
	to, from := base("to"), base("from")
	sum, excess := a.zero(), a.zero()
	loop(counter(), length("from"), 1, func() {
		reach := a.by(VMULPD, a.get(from, width), number(8))
		a.put(a.apply(VSUBPD, reach, a.get(from, median)), to, low)
		a.put(a.apply(VADDPD, a.field(from, median), reach), to, high)
		a.put(a.by(VMULPD, a.get(from, mean), float("centring")), to, centre)

		offset := a.distance(a.get(from, mean), a.field(to, centre))
		extent := a.apply(VMAXPD, a.field(from, width), offset)
		each(VMULPD, offset, offset, offset)
		spread := a.apply(VADDPD, a.field(from, variance), offset)

		over := a.by(VMULPD, a.get(from, anchor), number(4))
		each(VSUBPD, over, extent, over)
		each(VMAXPD, a.zero(), over, over)
		each(VADDPD, over, excess, excess)
		move := a.by(VMULPD, a.apply(VSUBPD, a.field(from, anchor), extent), float("follow"))
		each(VADDPD, a.field(from, anchor), move, move)
		a.put(move, from, anchor)

		g := a.by(VMAXPD, a.by(VMULPD, a.by(VANDPD, a.get(from, mean), noSign), number(0x1p-36)), number(0x1p-500))
		each(VMAXPD, a.apply(VMULPD, a.splat(number(0.125)), extent), g, g)
		each(VMULPD, g, g, g)
		each(VMAXPD, spread, g, g)
		each(VDIVPD, g, a.splat(number(1)), g)
		a.zeroWhereZero(extent, g)
		a.put(g, to, gain)
		each(VMULPD, spread, g, g)
		each(VADDPD, g, sum, sum)
		nextBlock(to, standardFields)
		nextBlock(from, tracksFields)
	})
	squares, outgrown := a.totals(sum, excess)
	VMOVSD(squares, address(Return("squares")))
	VMOVSD(outgrown, address(Return("outgrown")))
}

// direct returns the direction of v, and adds its part to shifts.
func (a isa) direct(v vector, by reg.Register, shifts vector) vector {
	d := a.clamp(v, a.field(by, low), a.field(by, high))
	each(VSUBPD, a.field(by, centre), d, d)
	each(VMULPD, a.field(by, gain), d, d)
	each(VADDPD, a.apply(VMULPD, a.field(by, centre), d), shifts, shifts)
	return d
}

func (a isa) direction() {
	dst, x, by := base("dst"), base("x"), base("by")
	shifts, squares := a.zero(), a.zero()
	a.span(length("x")).walk(func(i reg.Register, load loader) {
		v := load(x)
		d := a.direct(v, by, shifts)
		each(VMOVUPD, d, a.at(dst, i))
		each(VSUBPD, a.field(by, centre), v, v)
		each(VMULPD, d, v, v)
		each(VADDPD, v, squares, squares)
		nextBlock(by, standardFields)
	})
	shift, square := a.totals(shifts, squares)
	VMOVSD(shift, address(Return("shift")))
	VMOVSD(square, address(Return("squares")))
}

// zeroWhereZero clears the lanes of v in which test is zero. It may overwrite test.
func (a isa) zeroWhereZero(test, v vector) {
	zero := a.register()
	VXORPD(zero, zero, zero)
	for part := range v {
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
