package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	library "github.com/perceptron/perceptron/internal/simd"
)

func (s *sweeper) scaled(name string) Mem { return address(s.state.Field("Scaled").Field(name)) }
func (s *sweeper) smooth(name string) Mem { return address(s.state.Field("Smooth").Field(name)) }

func (s *sweeper) schedule(name string) Mem {
	return address(s.state.Field("Smooth").Field("Schedule").Field(name))
}

func (s *sweeper) standards() reg.Register {
	return Load(s.state.Field("Scaled").Field("By").Base(), GP64())
}

// scalar returns the result of an instruction on two numbers, the second of which is in a register.
func scalar(op func(a, b, result Op), a, b Op) reg.VecVirtual {
	result := XMM()
	op(a, b, result)
	return result
}

func add(a, b, result Op)      { VADDSD(a, b, result) }
func subtract(a, b, result Op) { VSUBSD(a, b, result) }
func multiply(a, b, result Op) { VMULSD(a, b, result) }

func fetch(m Mem) reg.VecVirtual {
	v := XMM()
	VMOVSD(m, v)
	return v
}

// time returns that of the current row.
func (s *sweeper) time() reg.VecVirtual {
	t := XMM()
	VXORPD(t, t, t)
	VCVTSI2SDQ(s.pos, t, t)
	return scalar(add, s.scaled("Time"), t)
}

// stepScaled is Sweep.stepScaled. along gives each vector of the direction, and then shift its shift.
func (s *sweeper) stepScaled(step reg.VecVirtual, along func(i reg.Register, load loader) vector, shift func() reg.VecVirtual) {
	t := s.time()
	next := scalar(add, number(1), t)
	age := scalar(multiply, s.scaled("Factor"), scalar(multiply, scalar(add, t, next), scalar(multiply, t, next)))
	w, lag := s.base("Weights"), s.load("Stride")
	LEAQ(Mem{Base: w, Index: lag, Scale: 4}, lag)
	steps, lagSteps := s.splat(step), s.splat(scalar(multiply, age, step))
	s.walk(func(i reg.Register, load loader) {
		d := along(i, load)
		s.addTo(s.at(w, i), steps, d)
		s.addTo(s.at(lag, i), lagSteps, d)
	})
	biasStep := scalar(multiply, scalar(subtract, shift(), fetch(s.scaled("BiasSquare"))), step)
	VMOVSD(scalar(add, s.bias(w), biasStep), s.bias(w))
	VMOVSD(scalar(add, s.bias(lag), scalar(multiply, age, biasStep)), s.bias(lag))
}

// stepThreshold takes a threshold neuron's scaled step, in one pass over x.
func (s *sweeper) stepThreshold(x reg.Register, sign Mem) {
	by, shifts := s.standards(), s.zero()
	s.stepScaled(scalar(multiply, s.field("Step"), fetch(sign)), func(_ reg.Register, load loader) vector {
		d := s.direct(load(x), by, shifts)
		nextBlock(by, standardFields)
		return d
	}, func() reg.VecVirtual {
		shift, _ := s.totals(shifts, shifts)
		return shift
	})
}

func (a isa) descend() {
	state, done := Dereference(Param("s")), label("done")
	for _, rows := range []rowKind{float64Rows, float32Rows} {
		CMPQ(address(state.Field("form")), U8(2*rows))
		unless(JNE, func() {
			s := sweeper{span: span{isa: a}, state: state, rows: rows, malformed: label("malformed")}
			s.pos, s.span = s.load("Pos"), a.span(s.width())
			loop(s.pos.(reg.GPVirtual), s.field("End"), 1, s.descendRow)
			Label(s.malformed)
			MOVQ(s.pos, s.field("Pos"))
			JMP(LabelRef(done))
		})
	}
	Label(done)
}

func (s *sweeper) descendRow() {
	ahead := s.lookAhead()
	header, _ := s.locate(s.pos)
	x, rest := s.denseRow(header, ahead)
	w, by, direction := s.base("Weights"), s.standards(), Load(s.state.Field("Scaled").Field("Direction").Base(), GP64())
	sums, shifts, squares := s.zero(), s.zero(), s.zero()
	s.walk(func(i reg.Register, load loader) {
		if rest.Base != nil {
			PREFETCHT0(Mem{Base: rest.Base, Index: i, Scale: 8})
		}
		v := load(x)
		each(VFMADD231PD, s.at(w, i), v, sums)
		d := s.direct(v, by, shifts)
		each(VMOVUPD, d, s.at(direction, i))
		each(VSUBPD, s.isa.field(by, centre), v, v)
		each(VFMADD231PD, d, v, squares)
		nextBlock(by, standardFields)
	})
	sum, _ := s.totals(sums, sums)
	shift, size := s.totals(shifts, squares)
	score := scalar(add, s.bias(w), sum)
	fault := scalar(subtract, score, score)
	VUCOMISD(fault, fault)
	JPS(LabelRef(s.malformed))

	rate, output := s.rate(scalar(add, s.scaled("BiasSquare"), size)), scalar(subtract, s.field("Threshold"), score)
	CMPQ(s.smooth("Steepness"), U8(0))
	unless(JEQ, func() { sigmoid(output, s.smooth("Steepness")) })
	miss := scalar(subtract, output, s.target())
	VMOVSD(score, s.smooth("Score"))
	VMOVSD(output, s.smooth("Output"))
	VMOVSD(scalar(add, s.smooth("SquaredError"), scalar(multiply, miss, miss)), s.smooth("SquaredError"))
	bits := GP64()
	VMOVQ(miss, bits)
	ADDQ(bits, bits) // drops the sign
	NEGQ(bits)       // carries unless it is 0
	ADCQ(U8(0), s.field("Steps"))
	s.stepScaled(scalar(multiply, rate, miss), func(i reg.Register, _ loader) vector { return s.apply(VMOVUPD, s.at(direction, i)) },
		func() reg.VecVirtual { return shift })
}

// rate is Schedule.Rate.
func (s *sweeper) rate(size reg.VecVirtual) reg.VecVirtual {
	rate := scalar(multiply, s.schedule("HalfLife"), fetch(s.schedule("First")))
	VDIVSD(scalar(add, s.schedule("HalfLife"), s.time()), rate, rate)
	VUCOMISD(s.schedule("MostGain"), scalar(multiply, size, rate))
	unless(JLS, func() { VDIVSD(size, fetch(s.schedule("MostGain")), rate) })
	return rate
}

// target returns the current row's, and prefetches a far one's.
func (s *sweeper) target() reg.VecVirtual {
	target, list, done := XMM(), s.state.Field("Smooth").Field("Targets"), label("done")
	CMPQ(address(list.Len()), U8(0))
	unless(JEQ, func() {
		targets, far := Load(list.Base(), GP64()), s.load("ahead")
		ADDQ(s.pos, far)
		CMPQ(far, s.length("Order"))
		CMOVQGE(s.pos, far)
		PREFETCHT0(Mem{Base: targets, Index: s.rowAt(far), Scale: 8})
		VMOVSD(Mem{Base: targets, Index: s.rowAt(s.pos), Scale: 8}, target)
		JMP(LabelRef(done))
	})
	class := GP64()
	MOVWQZX(Mem{Base: s.base("Classes"), Index: s.rowAt(s.pos), Scale: 2}, class)
	VXORPD(target, target, target)
	VCVTSI2SDQ(class, target, target)
	Label(done)
	return target
}

// sigmoid replaces z with simd.Sigmoid of z times the steepness. The next row
// waits for it, so it sums the series in pairs (Estrin's scheme).
func sigmoid(z reg.VecVirtual, steepness Mem) {
	x := scalar(multiply, scalar(multiply, signs, fetch(steepness)), z)
	VMINSD(number(library.Underflow), x, x)
	VMAXSD(number(-library.Underflow), x, x)
	twos := fetch(number(library.Rounder))
	VFMADD231SD(number(library.Log2E), x, twos)
	whole := scalar(subtract, number(library.Rounder), twos)
	VFNMADD231SD(number(library.Ln2High), whole, x)
	VFNMADD231SD(number(library.Ln2Low), whole, x)

	var terms []reg.VecVirtual
	series := library.ExpSeries()
	for i := len(series) - 1; i > 0; i -= 2 {
		pair := fetch(number(series[i]))
		VFMADD231SD(number(series[i-1]), x, pair)
		terms = append(terms, pair)
	}
	for len(terms) > 1 {
		VMULSD(x, x, x)
		var joined []reg.VecVirtual
		for i := 0; i < len(terms); i += 2 {
			if i+1 < len(terms) {
				VFMADD231SD(terms[i+1], x, terms[i])
			}
			joined = append(joined, terms[i])
		}
		terms = joined
	}
	VPSLLQ(U8(52), twos, twos)
	VPADDQ(twos, terms[0], x)
	VDIVSD(scalar(add, number(1), x), fetch(number(1)), z)
}
