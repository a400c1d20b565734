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
	sum, mass := a.span(length("x")).products(base("w"), base("x"), nil, false, a.splat(noSign))
	VMOVSD(sum, address(Return("sum")))
	VMOVSD(mass, address(Return("mass")))
}

func (a isa) dots() {
	s, x := a.span(length("x")), base("x")
	_, mass := s.products(base("envelope"), x, nil, true, a.splat(noSign))
	VMOVSD(mass, address(Return("mass")))

	scores, stride := base("scores"), integer("stride")
	SHLQ(U8(3), stride)
	w := [4]reg.Register{base("neurons"), GP64(), GP64(), GP64()}
	k := counter()
	loop(k, length("scores"), len(w), func() {
		var sums [4]vector
		for j := range w {
			if j > 0 {
				LEAQ(Mem{Base: w[j-1], Index: stride, Scale: 1}, w[j])
			}
			// A sum starts as the bias in one lane and zeros in the others.
			sums[j] = a.zero()
			VMOVSD(Mem{Base: w[j], Index: s.body, Scale: 8, Disp: 64}, sums[j][0].(reg.VecVirtual).AsX())
		}
		s.walk(func(i reg.Register, load loader) {
			v := load(x)
			for j := range w {
				each(VFMADD231PD, a.at(w[j], i), v, sums[j])
			}
		})
		VMOVUPD(a.totals4(sums), Mem{Base: scores, Index: k, Scale: 8})
		LEAQ(Mem{Base: w[3], Index: stride, Scale: 1}, w[0])
	})
}

// totals4 returns the sums of the lanes of four vectors, side by side.
func (a isa) totals4(v [4]vector) reg.VecVirtual {
	var pairs [2]reg.VecVirtual
	for i := range pairs {
		p := a.apply(VUNPCKLPD, v[2*i+1], v[2*i])
		each(VUNPCKHPD, v[2*i+1], v[2*i], v[2*i])
		each(VADDPD, v[2*i], p, p)
		pairs[i] = a.fold2(p)
	}
	crossed, straight := YMM(), YMM()
	VPERM2F128(U8(0x21), pairs[1], pairs[0], crossed)
	VBLENDPD(U8(0b1100), pairs[1], pairs[0], straight)
	VADDPD(crossed, straight, straight)
	return straight
}

// top keeps the best and second best score of each lane, then merges the lanes.
func top() {
	scores, n := base("scores"), length("scores")
	skip, limit, lanes, stride, lowest := YMM(), YMM(), YMM(), YMM(), YMM()
	VPBROADCASTQ(address(Param("skip")), skip)
	VPBROADCASTQ(address(Param("scores").Len()), limit)
	VMOVDQU(laneNumbers, lanes)
	VPBROADCASTQ(laneNumbers.Offset(32), stride)
	VBROADCASTSD(infinity.Offset(8), lowest)
	best, second, index := YMM(), YMM(), YMM()
	VMOVAPD(lowest, best)
	VMOVAPD(lowest, second)
	VPXOR(index, index, index)

	challenge := func(score, at reg.VecVirtual) {
		loser, wins := YMM(), YMM()
		VMINPD(score, best, loser)
		VMAXPD(loser, second, second)
		VCMPPD(U8(0x1e), best, score, wins) // greater than
		VBLENDVPD(wins, at, index, index)
		VMAXPD(score, best, best)
	}
	k := counter()
	loop(k, n, 4, func() {
		skipped, counts, score := YMM(), YMM(), YMM()
		VPCMPEQQ(skip, lanes, skipped)
		VPCMPGTQ(lanes, limit, counts)
		VPANDN(counts, skipped, counts)
		VBLENDVPD(counts, Mem{Base: scores, Index: k, Scale: 8}, lowest, score)
		challenge(score, lanes)
		VPADDQ(stride, lanes, lanes)
	})
	for _, swap := range []func(from, to Op){
		func(from, to Op) { VPERM2F128(U8(1), from, from, to) },
		func(from, to Op) { VPERMILPD(U8(0b0101), from, to) },
	} {
		otherBest, otherSecond, otherIndex := YMM(), YMM(), YMM()
		swap(best, otherBest)
		swap(second, otherSecond)
		swap(index, otherIndex)
		VMAXPD(otherSecond, second, second)
		challenge(otherBest, otherIndex)
	}
	VMOVQ(index.AsX(), address(Return("index")))
	VMOVSD(best.AsX(), address(Return("best")))
	VMOVSD(second.AsX(), address(Return("second")))
}

// gather gives each neuron a lane, which then sums from left to right.
func (a isa) gather() {
	scores, blocks, slots, values := base("scores"), base("blocks"), base("slots"), base("values")
	stride, lag, entries := integer("stride"), integer("lag"), length("slots")
	share, faults := a.splat(float("share")), a.zero()
	k := counter()
	weights := func(at reg.Register) vector {
		ADDQ(k, at)
		w := a.apply(VMOVUPD, a.at(blocks, at))
		ifNotZero(lag, func() {
			ADDQ(lag, at)
			each(VSUBPD, a.apply(VMULPD, a.at(blocks, at), share), w, w)
		})
		return w
	}
	loop(k, length("scores"), 8, func() {
		sum, i := a.zero(), counter()
		loop(i, entries, 1, func() {
			at := GP64()
			MOVL(Mem{Base: slots, Index: i, Scale: 4}, at.As32())
			INCQ(at)
			IMULQ(stride, at)
			w := weights(at)
			each(VMULPD, a.splat(Mem{Base: values, Index: i, Scale: 8}), w, w)
			each(VADDPD, w, sum, sum)
		})
		each(VADDPD, weights(counter()), sum, sum)
		each(VMOVUPD, sum, a.at(scores, k))
		each(VADDPD, a.apply(VSUBPD, sum, sum), faults, faults)
	})
	total, _ := a.totals(faults, faults)
	VUCOMISD(total, total)
	SETPC(address(Return("finite")))
}
