package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// word loads 64 bits.
func word(m Mem) reg.Register {
	p := GP64()
	MOVQ(m, p)
	return p
}

// denseRow checks a row's length, and returns its values and those still to prefetch.
func (s *sweeper) denseRow(header, aheadHeader Mem) (x reg.Register, rest Mem) {
	width, ahead := s.width(), word(aheadHeader)
	CMPQ(width, header.Offset(8))
	JNE(LabelRef(s.malformed))
	ADDQ(s.field("skew"), ahead)
	if s.rows == float64Rows {
		PREFETCHT0(Mem{Base: ahead, Index: width, Scale: 8, Disp: -1})
		return word(header), Mem{Base: ahead}
	}
	PREFETCHT0(Mem{Base: ahead, Index: width, Scale: 4, Disp: -1})
	x = s.base("wide")
	widenRow(x, word(header), width, ahead)
	return x, Mem{}
}

// judgeDense is kernel.Estimate and then kernel.Judge.
func (s *sweeper) judgeDense(x reg.Register, ahead Mem, class reg.Register) verdict {
	w := s.base(map[bool]string{false: "Weights", true: "Envelope"}[s.many])
	bias, threshold, offset := XMM(), XMM(), XMM()
	score, doubt := s.products(w, x, ahead.Base, true, s.splat(noSign))
	VMOVSD(s.bias(w), bias)
	if !s.many {
		VMOVSD(s.field("Threshold"), threshold)
		VSUBSD(threshold, bias, offset)
		VADDSD(offset, score, score)
		VANDPD(noSign, bias, bias)
		VANDPD(noSign, threshold, threshold)
		VADDSD(threshold, bias, bias)
	}
	VADDSD(bias, doubt, doubt)
	VMULSD(four, doubt, doubt)
	VMULSD(s.field("slack"), doubt, doubt)
	VADDSD(tiny, doubt, doubt)
	if s.many {
		s.scoreAll(s.base("Scores"), s.length("Scores"), s.base("Weights"), s.load("Stride"), x)
	}
	return s.judge(score, doubt, class)
}

func (s span) bias(neuron reg.Register) Mem {
	return Mem{Base: neuron, Index: s.body, Scale: 8, Disp: 64}
}

// mend takes the step on a dense row, unless the rival is in doubt.
func (s *sweeper) mend(x, class, rival reg.Register) {
	if !s.many {
		s.step(s.base("Weights"), nil, x, sign(class))
		return
	}
	TESTQ(rival, rival)
	JS(LabelRef(s.report))
	for i, neuron := range []reg.Register{rival, class} {
		w := s.load("Stride")
		IMULQ(neuron, w)
		LEAQ(Mem{Base: s.base("Weights"), Index: w, Scale: 8}, w)
		s.step(w, s.base("Envelope"), x, signs.Offset(8*i))
	}
}

// step is kernel.Step with no lag.
func (s *sweeper) step(w, envelope, x reg.Register, sign Mem) {
	step, bias := XMM(), XMM()
	VMOVSD(sign, bias)
	VMULSD(s.field("Step"), bias, step)
	VMULSD(s.field("BiasStep"), bias, bias)
	VADDSD(s.bias(w), bias, bias)
	VMOVSD(bias, s.bias(w))
	if envelope != nil {
		VANDPD(noSign, bias, bias)
		VMAXSD(s.bias(envelope), bias, bias)
		VMOVSD(bias, s.bias(envelope))
	}
	steps := s.splat(step)
	s.walk(func(i reg.Register, load loader) {
		if sum := s.addTo(s.at(w, i), steps, load(x)); envelope != nil {
			raise(s.at(envelope, i), sum, s.splat(noSign))
		}
	})
}

// judgeSparse is kernel.Gather and then kernel.Judge.
func (s *sweeper) judgeSparse(header, ahead Mem, class reg.Register) verdict {
	// Rows are read once an epoch, so they are kept from pushing the weights out of the cache.
	slots, values, width, i := word(ahead), word(ahead.Offset(24)), s.width(), counter()
	ADDQ(U8(8), width)
	loop(i, width, 8, func() {
		PREFETCHNTA(Mem{Base: slots, Index: i, Scale: 4})
		PREFETCHNTA(Mem{Base: values, Index: i, Scale: 8})
	})

	x := sparseRow{word(header), word(header.Offset(24)), word(header.Offset(8))}
	CMPQ(x.n, header.Offset(32))
	JNE(LabelRef(s.malformed))
	blocks := s.base("Weights")
	if s.many {
		doubt := s.scoreSparse(s.base("Scores"), s.length("Scores"), blocks, s.field("Stride"), x, func(vector, reg.Register) {})
		return s.judge(nil, doubt, class)
	}
	score, term, doubt := XMM(), XMM(), XMM()
	VXORPD(score, score, score)
	x.each(s.load("Stride"), func(block reg.GPVirtual, value Mem) {
		VMOVSD(Mem{Base: blocks, Index: block, Scale: 8}, term)
		VMULSD(value, term, term)
		VADDSD(term, score, score)
	})
	VADDSD(Mem{Base: blocks}, score, score)
	VSUBSD(score, score, doubt)
	VSUBSD(s.field("Threshold"), score, score)
	return s.judge(score, doubt, class)
}
