// Command _asm generates the amd64 kernels. Their signatures come from the
// declarations in stubs_amd64.go, and their meaning from portable.go.
package main

import (
	"log"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

func main() {
	Package("github.com/perceptron/perceptron/internal/kernel")
	ConstraintExpr("!purego")
	constants()

	kernel("dot", isa.dot)
	kernel("sweep", isa.sweep)
	kernel("descend", isa.descend)
	kernel("dots", isa.dots)
	kernel("add", isa.add)
	kernel("measure", isa.measure)
	kernel("direction", isa.direction)
	kernel("track", isa.track)
	kernel("standardise", isa.standardise)
	kernel("softmax", isa.softmax)
	kernel("near", isa.near)
	kernel("chain", isa.chain)
	kernel("gather", isa.gather)
	kernel("pack", isa.pack)
	kernel("packedDots", isa.packedDots)
	narrowKernel("coarsen", coarsen)
	narrowKernel("top", top)
	narrowKernel("widen", widen)

	Implement("prefetch")
	Attributes(NOSPLIT)
	prefetch()
	RET()

	Generate()
}

// kernel emits a function that runs the best version that the CPU allows.
func kernel(name string, body func(isa)) {
	narrowKernel(name, func() {
		CMPB(global("useAVX512"), U8(0))
		unless(JEQ, func() {
			body(avx512)
			VZEROUPPER()
			RET()
		})
		body(avx2)
	})
}

// narrowKernel emits a function that needs AVX2.
func narrowKernel(name string, body func()) {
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
