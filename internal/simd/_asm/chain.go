package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a isa) chain() {
	best, scores, into, n := base("best"), base("scores"), base("into"), integer("n")
	stride, at := GP64(), length("best")
	LEAQ(Mem{Base: n, Disp: 7}, stride)
	ANDQ(I8(-8), stride)
	SUBQ(stride, at)

	row := label("row")
	Label(row)
	later, j, pairs := GP64(), counter(), GP64()
	LEAQ(Mem{Base: best, Index: at, Scale: 8}, later)
	SUBQ(stride, at)
	// some works out so many vectors at once, whose chains of maxima then overlap.
	some := func(vectors int) {
		most, link, k := make([]vector, vectors), GP64(), counter()
		for v := range most {
			most[v] = a.apply(VMOVAPD, a.splat(infinity.Offset(8)))
		}
		LEAQ(Mem{Base: into, Index: j, Scale: 8}, link)
		loop(k, n, 1, func() {
			value := a.splat(Mem{Base: later, Index: k, Scale: 8})
			for v := range most {
				each(VMAXPD, most[v], a.apply(VADDPD, a.memory(Mem{Base: link, Disp: 64 * v}), value), most[v])
			}
			LEAQ(Mem{Base: link, Index: stride, Scale: 8}, link)
		})
		LEAQ(Mem{Base: at, Index: j, Scale: 1}, k)
		for v := range most {
			part := func(base reg.Register) vector { return a.memory(Mem{Base: base, Index: k, Scale: 8, Disp: 64 * v}) }
			each(VADDPD, part(scores), most[v], most[v])
			each(VMOVUPD, most[v], part(best))
		}
	}
	for _, vectors := range []int{3, 2, 1} {
		LEAQ(Mem{Base: stride, Disp: -8 * (vectors - 1)}, pairs)
		loop(j, pairs, 8*vectors, func() { some(vectors) })
	}
	TESTQ(at, at)
	JG(LabelRef(row))
}
