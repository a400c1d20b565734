package main

import (
	"fmt"
	"log"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	library "github.com/perceptron/perceptron/internal/simd"
)

// An isa is an instruction set. Each routine is written once, over vectors of
// eight float64 values: one ZMM register with AVX-512, two YMM with AVX2.
type isa struct {
	parts int // registers to a vector
}

var (
	avx512 = isa{parts: 1}
	avx2   = isa{parts: 2}
)

// A vector is eight lanes, in registers or in memory.
type vector []Op

// An instruction is one of avo's, such as VADDPD.
type instruction func(...Op)

// each applies an instruction to every part of its operands.
func each(op instruction, operands ...vector) {
	for part := range operands[0] {
		var ops []Op
		for _, v := range operands {
			ops = append(ops, v[part])
		}
		op(ops...)
	}
}

func (a isa) register() reg.VecVirtual {
	if a == avx512 {
		return ZMM()
	}
	return YMM()
}

func (a isa) vector() vector {
	v := make(vector, a.parts)
	for part := range v {
		v[part] = a.register()
	}
	return v
}

// apply returns the result of an instruction in new registers.
func (a isa) apply(op instruction, operands ...vector) vector {
	result := a.vector()
	each(op, append(operands, result)...)
	return result
}

func (a isa) zero() vector {
	v := a.vector()
	each(VXORPD, v, v, v)
	return v
}

// splat returns a read-only vector with the same value in every lane.
func (a isa) splat(value Op) vector {
	r := a.register()
	VBROADCASTSD(value, r)
	return vector{r, r}[:a.parts]
}

// at is the vector in memory at base[i:], where i counts float64 values.
func (a isa) at(base, i reg.Register) vector {
	return a.memory(Mem{Base: base, Index: i, Scale: 8})
}

func (a isa) memory(m Mem) vector { return vector{m, m.Offset(32)}[:a.parts] }

// fold adds the upper half of v to its lower half.
func (a isa) fold(add instruction, v vector) reg.VecVirtual {
	y := YMM()
	if a == avx512 {
		VEXTRACTF64X4(U8(1), v[0], y)
		add(y, v[0].(reg.VecVirtual).AsY(), y)
	} else {
		add(v[1], v[0], y)
	}
	return y
}

// totals sums the lanes of u and of v, in the order of stripes.total.
func (a isa) totals(u, v vector) (sumU, sumV reg.VecVirtual) {
	pair := [2]reg.VecVirtual{XMM(), XMM()}
	for i, w := range []vector{u, v} {
		y := a.fold(VADDPD, w)
		VEXTRACTF128(U8(1), y, pair[i])
		VADDPD(pair[i], y.AsX(), pair[i])
	}
	sumU, sumV = XMM(), XMM()
	VUNPCKLPD(pair[1], pair[0], sumU)
	VUNPCKHPD(pair[1], pair[0], sumV)
	VADDPD(sumV, sumU, sumU)
	VUNPCKHPD(sumU, sumU, sumV)
	return sumU, sumV
}

// A span is a row's length split into whole vectors and a tail of 1 to 8
// values, which is read through a mask so as never to touch what follows.
type span struct {
	isa
	body reg.GPVirtual // values before the tail
	mask vector
}

func (a isa) span(n reg.Register) span {
	s := span{isa: a, body: GP64()}
	LEAQ(Mem{Base: n, Disp: -1}, s.body)
	ANDQ(I8(-8), s.body)
	short, table := GP64(), GP64() // short is minus the tail's length
	MOVQ(s.body, short)
	SUBQ(n, short)
	LEAQ(tailMasks, table)
	lanes := a.memory(Mem{Base: table, Index: short, Scale: 8, Disp: 64})
	s.mask = a.apply(VMOVUPD, lanes)
	if a == avx512 {
		k := K()
		VPMOVQ2M(s.mask[0], k)
		s.mask = vector{k}
	}
	return s
}

// A loader reads the current vector of an unpadded row into registers.
type loader func(base reg.Register) vector

// tail returns a loader for the tail, which fills the other lanes with zeros.
func (s span) tail() loader {
	return func(base reg.Register) vector {
		if s.isa == avx512 {
			return s.apply(func(o ...Op) { VMOVUPD_Z(o[0], o[1], o[2]) }, s.at(base, s.body), s.mask)
		}
		return s.apply(func(o ...Op) { VMASKMOVPD(o[0], o[1], o[2]) }, s.at(base, s.body), s.mask)
	}
}

// whole emits a loop over the whole vectors from i on.
func (s span) whole(i reg.GPVirtual, body func(i reg.Register, load loader)) {
	loop(i, s.body, 8, func() {
		body(i, func(base reg.Register) vector { return s.apply(VMOVUPD, s.at(base, i)) })
	})
}

// walk emits body for every vector of the row, from first to last.
func (s span) walk(body func(i reg.Register, load loader)) {
	s.whole(counter(), body)
	body(s.body, s.tail())
}

func counter() reg.GPVirtual {
	i := GP64()
	XORL(i.As32(), i.As32())
	return i
}

// loop emits: for ; i < end; i += step { body }.
func loop(i reg.GPVirtual, end Op, step int, body func()) {
	top, done := label("loop"), label("done")
	CMPQ(i, end)
	JGE(LabelRef(done))
	Label(top)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, end)
	JL(LabelRef(top))
	Label(done)
}

// unless emits body so that it is skipped when jump is taken.
func unless(jump func(Op), body func()) {
	skip := label("skip")
	jump(LabelRef(skip))
	body()
	Label(skip)
}

// ifNotZero emits: if r != 0 { body }.
func ifNotZero(r reg.Register, body func()) {
	TESTQ(r, r)
	unless(JZ, body)
}

var labels int

func label(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

func base(param string) reg.Register    { return Load(Param(param).Base(), GP64()) }
func length(param string) reg.Register  { return Load(Param(param).Len(), GP64()) }
func integer(param string) reg.Register { return Load(Param(param), GP64()) }

// word loads 64 bits.
func word(m Mem) reg.Register {
	r := GP64()
	MOVQ(m, r)
	return r
}

func float(param string) Mem { return address(Param(param)) }

// Read-only data.
var tailMasks, noSign, signs, laneNumbers, infinity, exponent Mem

func constants() {
	const ones = math.MaxUint64
	f := math.Float64bits
	tailMasks = table("tailMasks", ones, ones, ones, ones, ones, ones, ones, ones, 0, 0, 0, 0, 0, 0, 0, 0)
	noSign = table("noSign", math.MaxInt64, math.MaxInt64)
	signs = table("signs", f(-1), f(1))
	laneNumbers = table("laneNumbers", 0, 1, 2, 3, 4)
	infinity = table("infinity", f(math.Inf(1)), f(math.Inf(-1)))
	exponent = table("exponent", library.ExponentBits)
	series := library.ExpSeries()
	for i, value := range append(series[:13], 3, 4, 8, 0.125, 1.0/64, 0x1p-36, 0x1p-500, 0x1p-1022, 0x1p52,
		library.Underflow, -library.Underflow, library.Log2E, library.Rounder, library.Ln2High, library.Ln2Low, library.CoarseRounder) {
		numbers[value] = table(fmt.Sprint("number", i), f(value))
	}
}

// numbers holds every constant that the routines ask number for.
var numbers = map[float64]Mem{}

func number(value float64) Mem {
	if _, ok := numbers[value]; !ok {
		log.Fatalf("add %v to the list in constants", value)
	}
	return numbers[value]
}

func table(name string, values ...uint64) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i, v := range values {
		DATA(8*i, U64(v))
	}
	return m
}
