package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A sweeper emits one form of the sweep: a kind of row, for one neuron or many.
type sweeper struct {
	span
	state             gotypes.Component
	rows              rowKind
	many              bool
	pos               reg.Register
	malformed, report string // labels
}

type rowKind int

// In the order of Sweep.form.
const (
	float64Rows rowKind = iota
	float32Rows
	sparseRows
)

// A verdict is simd.Verdict in registers.
type verdict struct {
	rival       reg.GPVirtual
	lead, doubt reg.VecVirtual
}

func (a isa) sweep() {
	state, done := Dereference(Param("s")), label("done")
	for form := range 6 {
		CMPQ(address(state.Field("form")), U8(form))
		unless(JNE, func() {
			s := sweeper{span: span{isa: a}, state: state, rows: rowKind(form / 2), many: form%2 == 1}
			s.emit()
			JMP(LabelRef(done))
		})
	}
	Label(done)
}

func (s *sweeper) field(name string) Mem         { return address(s.state.Field(name)) }
func (s *sweeper) load(name string) reg.Register { return word(s.field(name)) }
func (s *sweeper) base(name string) reg.Register { return Load(s.state.Field(name).Base(), GP64()) }
func (s *sweeper) length(name string) Mem        { return address(s.state.Field(name).Len()) }
func (s *sweeper) width() reg.Register {
	return Load(s.state.Field("table").Field("Width"), GP64())
}

func (s *sweeper) emit() {
	next, behind, stop := label("next"), label("behind"), label("stop")
	s.malformed, s.report = label("malformed"), label("report")
	s.pos = s.load("Pos")
	if s.rows != sparseRows {
		s.span = s.isa.span(s.width())
	}
	advance := func() {
		INCQ(s.pos)
		CMPQ(s.pos, s.field("End"))
		JL(LabelRef(next))
		JMP(LabelRef(stop))
	}
	CMPQ(s.pos, s.field("End"))
	JGE(LabelRef(stop))

	Label(next)
	ahead := s.lookAhead()
	header, target := s.locate(s.pos)
	class := GP64()
	MOVWQZX(target, class)
	var v verdict
	var step func(neuron reg.Register, sign Mem)
	if s.rows == sparseRows {
		v = s.judgeSparse(header, ahead, class)
		step = s.stepSparse
	} else {
		x, rest := s.denseRow(header, ahead)
		v = s.judgeDense(x, rest, class)
		step = func(neuron reg.Register, sign Mem) { s.stepAnyDense(x, neuron, sign) }
	}

	// The first branch is the one that cannot be predicted, so it waits for as little as it can.
	VUCOMISD(s.field("Margin"), v.lead)
	JLS(LabelRef(behind))
	gap := XMM()
	VSUBSD(s.field("Margin"), v.lead, gap)
	s.reportUnlessOver(gap, v.doubt)
	advance()

	Label(behind)
	CMPQ(s.field("Step"), U8(0))
	JEQ(LabelRef(s.report))
	s.reportUnlessOver(scalar(subtract, v.lead, fetch(s.field("Margin"))), v.doubt)
	VANDPD(noSign, v.lead, gap)
	s.reportUnlessOver(gap, v.doubt)
	TESTQ(v.rival, v.rival)
	JS(LabelRef(s.report))
	wrong := GP64()
	VMOVQ(v.lead, wrong)
	SHRQ(U8(63), wrong)
	ADDQ(wrong, s.field("Mistakes"))
	if s.many {
		step(v.rival, signs)
		step(class, signs.Offset(8))
	} else {
		step(nil, sign(class))
	}
	INCQ(s.field("Steps"))
	advance()

	out := s.state.Field("Verdict")
	Label(s.report)
	MOVQ(v.rival, address(out.Field("Rival")))
	VMOVSD(v.lead, address(out.Field("Lead")))
	VMOVSD(v.doubt, address(out.Field("Doubt")))
	JMP(LabelRef(stop))

	Label(s.malformed)
	unknown := GP64()
	MOVQ(infinity, unknown)
	MOVQ(unknown, address(out.Field("Doubt")))
	Label(stop)
	MOVQ(s.pos, s.field("Pos"))
}

// reportUnlessOver stops the sweep unless gap > doubt, and so on NaN.
func (s *sweeper) reportUnlessOver(gap, doubt reg.Register) {
	VUCOMISD(doubt, gap)
	JLS(LabelRef(s.report))
}

func (s *sweeper) rowAt(place reg.Register) reg.Register {
	row := GP64()
	MOVL(Mem{Base: s.base("Order"), Index: place, Scale: 4}, row.As32())
	return row
}

// locate returns the header and the class of the row at a place in the order.
func (s *sweeper) locate(place reg.Register) (header, class Mem) {
	row, at := s.rowAt(place), GP64()
	LEAQ(Mem{Base: row, Index: row, Scale: 2}, at)
	if s.rows == sparseRows { // two slices
		ADDQ(at, at)
	}
	LEAQ(Mem{Base: s.load("headers"), Index: at, Scale: 8}, at)
	return Mem{Base: at}, Mem{Base: s.base("Classes"), Index: row, Scale: 2}
}

// lookAhead prefetches the header and the class of a far row, and returns the
// header of a nearer one.
func (s *sweeper) lookAhead() Mem {
	near, far := GP64(), GP64()
	MOVQ(s.field("ahead"), near)
	LEAQ(Mem{Base: s.pos, Index: near, Scale: 2}, far)
	ADDQ(s.pos, near)
	CMPQ(far, s.length("Order"))
	CMOVQGE(s.pos, far)
	CMPQ(near, s.length("Order"))
	CMOVQGE(s.pos, near)
	header, class := s.locate(far)
	PREFETCHT0(header)
	if s.rows == sparseRows {
		PREFETCHT0(header.Offset(32))
	} else {
		PREFETCHT0(header.Offset(8))
	}
	PREFETCHT0(class)
	header, _ = s.locate(near)
	return header
}

// judge is simd.Judge. For one neuron, score is its score less the threshold.
func (s *sweeper) judge(score, doubt reg.VecVirtual, class reg.Register) verdict {
	if !s.many {
		rival := GP64()
		MOVQ(class, rival)
		XORQ(U8(1), rival)
		VMULSD(sign(class), score, score)
		return verdict{rival, score, doubt}
	}
	scores, lead, apart, none := s.base("Scores"), XMM(), XMM(), GP64()
	rival, best, second := topTwo(scores, s.length("Scores"), class)
	VMOVSD(Mem{Base: scores, Index: class, Scale: 8}, lead)
	VSUBSD(best, lead, lead)
	VADDSD(doubt, doubt, doubt)
	VSUBSD(second, best, apart)
	MOVQ(I32(-1), none)
	VUCOMISD(doubt, apart)
	CMOVQLS(none, rival)
	return verdict{rival, lead, doubt}
}

// stepBias adds ±BiasStep to a bias, and returns ±Step and the new bias.
func (s *sweeper) stepBias(at, sign Mem) (step, bias reg.VecVirtual) {
	step, bias = XMM(), XMM()
	VMOVSD(sign, bias)
	VMULSD(s.field("Step"), bias, step)
	VMULSD(s.field("BiasStep"), bias, bias)
	VADDSD(at, bias, bias)
	VMOVSD(bias, at)
	return step, bias
}

// sign is -1 for class 0 and 1 for class 1.
func sign(class reg.Register) Mem {
	table := GP64()
	LEAQ(signs, table)
	return Mem{Base: table, Index: class, Scale: 8}
}
