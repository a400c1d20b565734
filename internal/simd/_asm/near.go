package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	library "github.com/perceptron/perceptron/internal/simd"
)

const tileVectors = library.TileRows / 8

func (a isa) near() {
	n := Dereference(Param("n"))
	scores, tile, other := base("scores"), base("tile"), Load(n.Field("Others").Base(), GP64())
	header, tileBytes := Load(n.Field("Terms").Base(), GP64()), Load(n.Field("Groups"), GP64())
	SHLQ(U8(8), tileBytes)

	// A whole number added to the bits of 2⁵² is that much more as a float64.
	origin, unit := a.splat(number(0x1p52)), a.splat(float("unit"))
	reach := a.splat(address(n.Field("Reach")))
	VADDPD(origin[0], reach[0], reach[0])

	j := counter()
	loop(j, address(n.Field("Terms").Len()), 1, func() {
		count := word(Mem{Base: header, Disp: 8})
		ifNotZero(count, func() {
			var s [tileVectors]vector
			for v := range s {
				s[v] = a.apply(VMOVAPD, origin)
			}
			at, group := counter(), GP64()
			MOVQ(tile, group)
			loop(at, tileBytes, library.GroupBytes, func() {
				bytes := a.splat(Mem{Base: other, Index: at, Scale: 1})
				for v := range s {
					each(VPADDQ, a.apply(func(o ...Op) { VPSADBW(o[0], o[1], o[2]) }, a.memory(Mem{Base: group, Disp: 64 * v}), bytes), s[v], s[v])
				}
				ADDQ(U32(library.GroupBytes), group)
			})
			for _, v := range s {
				each(VMINPD, reach, v, v)
				each(VSUBPD, v, reach, v)
				each(VMULPD, unit, v, v)
				for range 4 {
					each(VMULPD, v, v, v)
				}
			}
			term := word(Mem{Base: header})
			loop(counter(), count, 1, func() {
				sums, weight := word(Mem{Base: term}), a.splat(Mem{Base: term, Disp: 8})
				SHLQ(U8(8), sums)
				ADDQ(scores, sums)
				for v := range s {
					a.addTo(a.memory(Mem{Base: sums, Disp: 64 * v}), weight, s[v])
				}
				ADDQ(U8(16), term)
			})
		})
		ADDQ(U8(24), header)
		ADDQ(U8(8), other)
		next := GP64()
		LEAQ(Mem{Base: j, Disp: 1}, next)
		TESTQ(U32(library.TileRows-1), next)
		unless(JNZ, func() { LEAQ(Mem{Base: other, Index: tileBytes, Scale: 1, Disp: -library.GroupBytes}, other) })
	})
}
