package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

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

// judgeDense is simd.Estimate and then simd.Judge.
func (s *sweeper) judgeDense(x reg.Register, ahead Mem, class reg.Register) verdict {
	bound := "Weights"
	if s.many {
		bound = "Envelope"
	}
	w := s.base(bound)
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
	VMULSD(number(4), doubt, doubt)
	VMULSD(s.field("slack"), doubt, doubt)
	VADDSD(number(0x1p-1022), doubt, doubt)
	if s.many {
		s.scoreAll(s.base("Scores"), s.length("Scores"), s.base("Weights"), s.load("Stride"), x)
	}
	return s.judge(score, doubt, class)
}

func (s span) bias(neuron reg.Register) Mem {
	return Mem{Base: neuron, Index: s.body, Scale: 8, Disp: 64}
}

// stepAnyDense takes the scaled step if there is one, and otherwise the plain one.
func (s *sweeper) stepAnyDense(x, neuron reg.Register, sign Mem) {
	done := label("done")
	if !s.many {
		CMPQ(address(s.state.Field("Scaled").Field("By").Len()), U8(0))
		unless(JEQ, func() {
			s.stepThreshold(x, sign)
			JMP(LabelRef(done))
		})
	}
	s.stepDense(x, neuron, sign)
	Label(done)
}

// stepDense is simd.Step with no lag.
func (s *sweeper) stepDense(x, neuron reg.Register, sign Mem) {
	w := s.base("Weights")
	var envelope reg.Register
	if s.many {
		IMULQ(s.field("Stride"), neuron)
		LEAQ(Mem{Base: w, Index: neuron, Scale: 8}, w)
	}
	step, bias := s.stepBias(s.bias(w), sign)
	if s.many {
		envelope = s.base("Envelope")
		VANDPD(noSign, bias, bias)
		VMAXSD(s.bias(envelope), bias, bias)
		VMOVSD(bias, s.bias(envelope))
	}
	steps := s.splat(step)
	s.walk(func(i reg.Register, load loader) {
		if sum := s.addTo(s.at(w, i), steps, load(x)); s.many {
			raise(s.at(envelope, i), sum, s.splat(noSign))
		}
	})
}
