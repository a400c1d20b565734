package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A sparseRow is the registers that describe one.
type sparseRow struct{ slots, values, n reg.Register }

// A visit emits the work for one entry, given its slot times the stride and the place of its value.
type visit func(block reg.GPVirtual, value Mem)

// each emits body for every entry.
func (x sparseRow) each(stride Op, body visit) { x.from(counter(), x.n, 1, stride, body) }

// eachByFours is each with fewer instructions for a long row and a stride of 1,
// so that the CPU sees further ahead and has more weights on the way.
func (x sparseRow) eachByFours(stride Op, body visit) {
	i, fours := counter(), GP64()
	LEAQ(Mem{Base: x.n, Disp: -3}, fours)
	CMPQ(stride, U8(1))
	unless(JNE, func() { x.from(i, fours, 4, nil, body) })
	x.from(i, x.n, 1, stride, body)
}

func (x sparseRow) from(i reg.GPVirtual, end Op, step int, stride Op, body visit) {
	loop(i, end, step, func() {
		for j := range step {
			block := GP64()
			MOVL(Mem{Base: x.slots, Index: i, Scale: 4, Disp: 4 * j}, block.As32())
			if stride != nil {
				IMULQ(stride, block)
			}
			body(block, Mem{Base: x.values, Index: i, Scale: 8, Disp: 8 * j})
		}
	})
}

func (a isa) gather() {
	b, row := Dereference(Param("b")), Dereference(Param("x"))
	lag, share := Load(b.Field("Lag"), GP64()), a.splat(address(b.Field("Share")))
	blocks, stride := Load(b.Field("Data").Base(), GP64()), Load(b.Field("Stride"), GP64())
	x := entries(address(row.Field("Slots").Base()))
	faults := a.scoreSparse(base("scores"), length("scores"), blocks, stride, x, func(w vector, from, at reg.Register) {
		ifNotZero(lag, func() {
			ADDQ(lag, at)
			each(VSUBPD, a.apply(VMULPD, a.at(from, at), share), w, w)
		})
	})
	VUCOMISD(faults, faults)
	SETPC(address(Return("finite")))
}

// scoreSparse gives each of n neurons a lane, which then sums from left to
// right. adjust may change the weights loaded from from[at]. It overwrites
// biases. The result is 0 if every score is finite, and otherwise NaN.
func (a isa) scoreSparse(scores reg.Register, n Op, biases, stride reg.Register, x sparseRow, adjust func(w vector, from, at reg.Register)) reg.VecVirtual {
	faults, k := a.zero(), counter()
	weights := func(from, at reg.Register) vector {
		w := a.apply(VMOVUPD, a.at(from, at))
		adjust(w, from, at)
		return w
	}
	loop(k, n, 8, func() {
		sum, first := a.zero(), firstBlock(biases, stride)
		x.each(stride, func(block reg.GPVirtual, value Mem) {
			each(VADDPD, a.apply(VMULPD, a.splat(value), weights(first, block)), sum, sum)
		})
		each(VADDPD, weights(biases, counter()), sum, sum)
		ADDQ(U8(64), biases)
		each(VMOVUPD, sum, a.at(scores, k))
		each(VADDPD, a.apply(VSUBPD, sum, sum), faults, faults)
	})
	total, _ := a.totals(faults, faults)
	return total
}

// firstBlock returns the place of slot 0's weights.
func firstBlock(biases, stride reg.Register) reg.Register {
	first := GP64()
	LEAQ(Mem{Base: biases, Index: stride, Scale: 8}, first)
	return first
}
