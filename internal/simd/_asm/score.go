package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// products emits the sum and the mass of w·x. w is read like x unless it is
// padded. If ahead is not nil, the same part of that row is prefetched.
func (s span) products(w, x, ahead reg.Register, padded bool, abs vector) (sum, mass reg.VecVirtual) {
	product := func(i reg.Register, load loader, offset int) vector {
		if ahead != nil {
			PREFETCHT0(Mem{Base: ahead, Index: i, Scale: 8, Disp: offset})
		}
		v, weights := load(x), s.memory(Mem{Base: w, Index: i, Scale: 8, Disp: offset})
		if !padded {
			weights = load(w)
		}
		each(VMULPD, weights, v, v)
		return v
	}
	sums := product(s.body, s.tail(), 0)
	masses := s.apply(VANDPD, abs, sums)
	take := func(p, magnitude vector) {
		each(VADDPD, p, sums, sums)
		each(VADDPD, magnitude, masses, masses)
	}

	// Adding products in pairs first halves the chain of dependent additions.
	i, pairs := counter(), GP64()
	LEAQ(Mem{Base: s.body, Disp: -8}, pairs)
	loop(i, pairs, 16, func() {
		var p [2]vector
		for k := range p {
			p[k] = product(i, func(base reg.Register) vector {
				return s.apply(VMOVUPD, s.memory(Mem{Base: base, Index: i, Scale: 8, Disp: 64 * k}))
			}, 64*k)
		}
		both := s.apply(VADDPD, p[0], p[1])
		for _, v := range p {
			each(VANDPD, abs, v, v)
		}
		each(VADDPD, p[0], p[1], p[1])
		take(both, p[1])
	})
	s.whole(i, func(i reg.Register, load loader) {
		p := product(i, load, 0)
		take(p, s.apply(VANDPD, abs, p))
	})
	return s.totals(sums, masses)
}

func (a isa) dot() {
	sum, mass := a.span(length("x")).products(base("w"), base("x"), base("ahead"), false, a.splat(noSign))
	VMOVSD(sum, address(Return("sum")))
	VMOVSD(mass, address(Return("mass")))
}

func (a isa) dots() {
	s, x := a.span(length("x")), base("x")
	_, mass := s.products(base("envelope"), x, nil, true, a.splat(noSign))
	VMOVSD(mass, address(Return("mass")))
	s.scoreAll(base("scores"), length("scores"), base("neurons"), integer("stride"), x)
}

// scoreAll scores x under n neurons, four at a time. It overwrites neurons and
// stride.
func (s span) scoreAll(scores reg.Register, n Op, neurons, stride, x reg.Register) {
	SHLQ(U8(3), stride)
	k, third := counter(), GP64()
	loop(k, n, 4, func() {
		var sums [4]vector
		// weights is neuron j's vector that w points to in neuron 0.
		weights := func(w reg.Register, j int) Mem {
			return [...]Mem{
				{Base: w}, {Base: w, Index: stride, Scale: 1}, {Base: w, Index: stride, Scale: 2}, {Base: w, Index: third, Scale: 1},
			}[j]
		}
		LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, third)
		w := GP64()
		LEAQ(s.bias(neurons), w)
		for j := range sums {
			// A sum starts as the bias in one lane and zeros in the others.
			sums[j] = s.zero()
			VMOVSD(weights(w, j), sums[j][0].(reg.VecVirtual).AsX())
		}
		s.walk(func(i reg.Register, load loader) {
			v := load(x)
			LEAQ(Mem{Base: neurons, Index: i, Scale: 8}, w)
			for j := range sums {
				each(VFMADD231PD, s.memory(weights(w, j)), v, sums[j])
			}
		})
		VMOVUPD(s.totals4(sums), Mem{Base: scores, Index: k, Scale: 8})
		LEAQ(Mem{Base: neurons, Index: stride, Scale: 4}, neurons)
	})
}

// totals4 returns the sums of the lanes of four vectors, side by side.
func (a isa) totals4(v [4]vector) reg.VecVirtual {
	var pairs [2]reg.VecVirtual
	for i := range pairs {
		p := a.apply(VUNPCKLPD, v[2*i+1], v[2*i])
		each(VUNPCKHPD, v[2*i+1], v[2*i], v[2*i])
		each(VADDPD, v[2*i], p, p)
		pairs[i] = a.fold(VADDPD, p)
	}
	crossed, straight := YMM(), YMM()
	VPERM2F128(U8(0x21), pairs[1], pairs[0], crossed)
	VBLENDPD(U8(0b1100), pairs[1], pairs[0], straight)
	VADDPD(crossed, straight, straight)
	return straight
}
