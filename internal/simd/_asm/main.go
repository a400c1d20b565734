// Command _asm generates the amd64 routines. Their signatures come from the
// declarations in stubs_amd64.go, and their meaning from portable.go.
package main

import (
	"log"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

func main() {
	Package("github.com/perceptron/perceptron/internal/simd")
	ConstraintExpr("!purego")
	constants()

	routine("dot", isa.dot)
	routine("sweep", isa.sweep)
	routine("descend", isa.descend)
	routine("dots", isa.dots)
	routine("add", isa.add)
	routine("measure", isa.measure)
	routine("direction", isa.direction)
	routine("track", isa.track)
	routine("standardise", isa.standardise)
	routine("softmax", isa.softmax)
	routine("near", isa.near)
	routine("chain", isa.chain)
	routine("gather", isa.gather)
	routine("pack", isa.pack)
	routine("packedDots", isa.packedDots)
	narrowRoutine("coarsen", coarsen)
	narrowRoutine("top", top)
	narrowRoutine("widen", widen)

	Implement("prefetch")
	Attributes(NOSPLIT)
	prefetch()
	RET()

	Generate()
}

// routine emits a function that runs the best version that the CPU allows.
func routine(name string, body func(isa)) {
	narrowRoutine(name, func() {
		CMPB(global("useAVX512"), U8(0))
		unless(JEQ, func() {
			body(avx512)
			VZEROUPPER()
			RET()
		})
		body(avx2)
	})
}

// narrowRoutine emits a function that needs AVX2.
func narrowRoutine(name string, body func()) {
	Implement(name + "AVX")
	Attributes(NOSPLIT)
	labels = 0
	body()
	VZEROUPPER()
	RET()
}

func global(name string) Mem { return NewDataAddr(Symbol{Name: "·" + name}, 0) }

// address is where an argument, a result or a field lies in memory.
func address(c gotypes.Component) Mem {
	b, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return b.Addr
}
