package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a isa) sweep() {
	state := Dereference(Param("s"))
	field := func(name string) Mem { return address(state.Field(name)) }
	w, n := Load(state.Field("Weights").Base(), GP64()), address(state.Field("Weights").Len())
	rows, order := Load(state.Field("Rows").Base(), GP64()), Load(state.Field("Order").Base(), GP64())
	pos := Load(state.Field("Pos"), GP64())
	s, abs := a.span(Load(state.Field("Weights").Len(), GP64())), a.splat(noSign)
	last := Load(state.Field("Order").Len(), GP64())
	DECQ(last)

	// offset is the bias less the threshold, and floor is their mass.
	offset, floor, biasAt := XMM(), XMM(), GP64()
	MOVQ(field("Bias"), biasAt)
	readBias := func() {
		bias, threshold := XMM(), XMM()
		VMOVSD(Mem{Base: biasAt}, bias)
		VMOVSD(field("Threshold"), threshold)
		VSUBSD(threshold, bias, offset)
		VANDPD(noSign, bias, bias)
		VANDPD(noSign, threshold, threshold)
		VADDSD(threshold, bias, floor)
	}
	// header returns the slice header and the number of the row at a place in the order.
	header := func(place reg.Register) (Mem, reg.GPVirtual) {
		row, thrice := GP64(), GP64()
		MOVL(Mem{Base: order, Index: place, Scale: 4}, row.As32())
		LEAQ(Mem{Base: row, Index: row, Scale: 2}, thrice)
		return Mem{Base: rows, Index: thrice, Scale: 8}, row
	}
	further := func(from reg.Register) reg.GPVirtual {
		place := GP64()
		MOVQ(field("ahead"), place)
		ADDQ(from, place)
		CMPQ(place, last)
		CMOVQGT(last, place)
		return place
	}
	fires := func(row reg.Register) Mem {
		return Mem{Base: Load(state.Field("Fires").Base(), GP64()), Index: row, Scale: 2}
	}

	next, behind, ragged, report, stop := label("next"), label("behind"), label("ragged"), label("report"), label("stop")
	readBias()
	Label(next)
	CMPQ(pos, field("End"))
	JGE(LabelRef(stop))

	Comment("Prefetch a far row's header and target, and the end of a near row.")
	near := further(pos)
	farHeader, farRow := header(further(near))
	PREFETCHT0(farHeader)
	PREFETCHT0(fires(farRow))
	nearHeader, _ := header(near)
	ahead := GP64()
	MOVQ(nearHeader, ahead)
	ADDQ(field("skew"), ahead)
	width := GP64()
	MOVQ(n, width)
	PREFETCHT0(Mem{Base: ahead, Index: width, Scale: 8, Disp: -1})

	thisHeader, row := header(pos)
	CMPQ(width, thisHeader.Offset(8))
	JNE(LabelRef(ragged))
	x, target, table, sign := GP64(), GP64(), GP64(), XMM()
	MOVQ(thisHeader, x)
	MOVWQZX(fires(row), target)
	LEAQ(signs, table)
	VMOVSD(Mem{Base: table, Index: target, Scale: 8}, sign)

	lead, doubt := s.products(w, x, ahead, true, abs)
	VADDSD(offset, lead, lead)
	VMULSD(sign, lead, lead)
	VADDSD(floor, doubt, doubt)
	VMULSD(four, doubt, doubt)
	VMULSD(field("slack"), doubt, doubt)
	VADDSD(tiny, doubt, doubt)
	gap := XMM()
	VSUBSD(field("Margin"), lead, gap)
	VUCOMISD(doubt, gap)
	JLS(LabelRef(behind)) // also taken on NaN
	INCQ(pos)
	JMP(LabelRef(next))

	Label(behind)
	CMPQ(field("Step"), U8(0))
	JEQ(LabelRef(report))
	VMULSD(signs, lead, gap)
	VUCOMISD(doubt, gap)
	JLS(LabelRef(report))
	step := XMM()
	VMULSD(field("Step"), sign, step)
	steps := a.splat(step)
	s.walk(func(i reg.Register, load loader) { a.addTo(a.at(w, i), steps, load(x)) })
	VMULSD(field("BiasStep"), sign, sign)
	VADDSD(Mem{Base: biasAt}, sign, sign)
	VMOVSD(sign, Mem{Base: biasAt})
	readBias()
	INCQ(field("Mended"))
	INCQ(pos)
	JMP(LabelRef(next))

	Label(ragged)
	VMOVSD(infinity, doubt)
	VMOVSD(infinity, lead)
	Label(report)
	VMOVSD(lead, field("Lead"))
	VMOVSD(doubt, field("Doubt"))
	Label(stop)
	MOVQ(pos, field("Pos"))
}
