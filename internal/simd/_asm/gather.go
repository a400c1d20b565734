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
	lag := Load(b.Field("Lag"), GP64())
	blocks, stride := Load(b.Field("Data").Base(), GP64()), Load(b.Field("Stride"), GP64())
	x := entries(address(row.Field("Slots").Base()))
	faults := a.scoreSparse(base("scores"), length("scores"), blocks, stride, x, func(w []vector, from, at reg.Register) {
		ifNotZero(lag, func() {
			ADDQ(lag, at)
			for j := range w {
				for part, weights := range w[j] {
					share := a.splat(address(b.Field("Share")))[part]
					VMULPD(a.past(from, at, j)[part], share, share)
					VSUBPD(share, weights, weights)
				}
			}
		})
	})
	VUCOMISD(faults, faults)
	SETPC(address(Return("finite")))
}

// scoreSparse gives each of n neurons a lane, which then sums from left to
// right. adjust may change the weights, which were loaded from from[at]. It
// overwrites biases. The result is 0 if every score is finite, and otherwise NaN.
func (a isa) scoreSparse(scores reg.Register, n Op, biases, stride reg.Register, x sparseRow, adjust func(w []vector, from, at reg.Register)) reg.VecVirtual {
	faults, k := a.zero(), counter()
	for vectors := 3; vectors > 0; vectors-- { // as many at a time as the neurons reach into
		weights := func(from, at reg.Register) (w []vector) {
			for j := range vectors {
				w = append(w, a.apply(VMOVUPD, a.past(from, at, j)))
			}
			adjust(w, from, at)
			return w
		}
		end := GP64()
		MOVQ(n, end)
		SUBQ(U8(8*(vectors-1)), end)
		loop(k, end, 8*vectors, func() {
			sums, first := make([]vector, vectors), firstBlock(biases, stride)
			for j := range sums {
				sums[j] = a.zero()
			}
			x.each(stride, func(block reg.GPVirtual, value Mem) {
				loaded := weights(first, block)
				values := a.splat(value)
				for j, w := range loaded {
					each(VMULPD, values, w, w)
					each(VADDPD, w, sums[j], sums[j])
				}
			})
			for j, bias := range weights(biases, counter()) {
				each(VADDPD, bias, sums[j], bias)
				each(VMOVUPD, bias, a.past(scores, k, j))
				each(VSUBPD, bias, bias, bias)
				each(VADDPD, bias, faults, faults)
			}
			ADDQ(U32(64*vectors), biases)
		})
	}
	total, _ := a.totals(faults, faults)
	return total
}

// past is the vector in memory that lies so many after base[i:].
func (a isa) past(base, i reg.Register, vectors int) vector {
	return a.memory(Mem{Base: base, Index: i, Scale: 8, Disp: 64 * vectors})
}

// firstBlock returns the place of slot 0's weights.
func firstBlock(biases, stride reg.Register) reg.Register {
	first := GP64()
	LEAQ(Mem{Base: biases, Index: stride, Scale: 8}, first)
	return first
}
