package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func entries(header Mem) sparseRow {
	return sparseRow{slots: word(header), values: word(header.Offset(24)), n: word(header.Offset(8))}
}

// judgeSparse is Blocks.Score and then simd.Judge.
func (s *sweeper) judgeSparse(header, aheadHeader Mem, class reg.Register) verdict {
	// Rows are read once an epoch, so they are kept from pushing the weights out of the cache.
	ahead, width, i := entries(aheadHeader), s.width(), counter()
	ADDQ(U8(8), width)
	loop(i, width, 16, func() {
		PREFETCHNTA(Mem{Base: ahead.slots, Index: i, Scale: 4})
		PREFETCHNTA(Mem{Base: ahead.values, Index: i, Scale: 8})
		PREFETCHNTA(Mem{Base: ahead.values, Index: i, Scale: 8, Disp: 64})
	})
	blocks, stride := s.base("Weights"), s.load("Stride")
	first := firstBlock(blocks, stride)
	s.prefetchWeights(first, stride)

	x := entries(header)
	CMPQ(x.n, header.Offset(32))
	JNE(LabelRef(s.malformed))
	if s.many {
		doubt := s.scoreSparse(s.base("Scores"), s.length("Scores"), blocks, stride, x, func([]vector, reg.Register, reg.Register) {})
		return s.judge(nil, doubt, class)
	}
	score, term, doubt := XMM(), XMM(), XMM()
	VXORPD(score, score, score)
	x.eachByFours(stride, func(block reg.GPVirtual, value Mem) {
		VMOVSD(Mem{Base: first, Index: block, Scale: 8}, term)
		VMULSD(value, term, term)
		VADDSD(term, score, score)
	})
	VADDSD(Mem{Base: blocks}, score, score)
	VSUBSD(score, score, doubt)
	VSUBSD(s.field("Threshold"), score, score)
	return s.judge(score, doubt, class)
}

// prefetchWeights fetches the weights of a row that comes soon, if the model is
// too large for the cache.
func (s *sweeper) prefetchWeights(first, stride reg.Register) {
	place := s.load("soon")
	ifNotZero(place, func() {
		ADDQ(s.pos, place)
		CMPQ(place, s.length("Order"))
		CMOVQGE(s.pos, place)
		header, _ := s.locate(place)
		entries(header).each(stride, func(block reg.GPVirtual, _ Mem) {
			weights := Mem{Base: first, Index: block, Scale: 8}
			PREFETCHT0(weights)
			if s.many {
				PREFETCHT0(weights.Offset(64))
				PREFETCHT0(weights.Offset(128))
			}
		})
	})
}

// stepSparse is simd.Scatter, and the step of the bias.
func (s *sweeper) stepSparse(neuron reg.Register, sign Mem) {
	bias := s.base("Weights")
	if s.many {
		LEAQ(Mem{Base: bias, Index: neuron, Scale: 8}, bias)
	}
	step, _ := s.stepBias(Mem{Base: bias}, sign)
	header, _ := s.locate(s.pos)
	stride, sum := s.load("Stride"), XMM()
	first := firstBlock(bias, stride)
	entries(header).each(stride, func(block reg.GPVirtual, value Mem) {
		weight := Mem{Base: first, Index: block, Scale: 8}
		VMULSD(value, step, sum)
		VADDSD(weight, sum, sum)
		VMOVSD(sum, weight)
	})
}
