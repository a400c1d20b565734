package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func top() {
	index, best, second := topTwo(base("scores"), address(Param("scores").Len()), integer("skip"))
	MOVQ(index, address(Return("index")))
	VMOVSD(best, address(Return("best")))
	VMOVSD(second, address(Return("second")))
}

// topTwo keeps the best and second best score of each lane, then merges the lanes.
func topTwo(scores reg.Register, n Mem, skipped reg.Register) (winner reg.GPVirtual, first, runnerUp reg.Register) {
	skip, limit, lanes, stride, lowest := YMM(), YMM(), YMM(), YMM(), YMM()
	skip1 := XMM()
	VMOVQ(skipped, skip1)
	VPBROADCASTQ(skip1, skip)
	VPBROADCASTQ(n, limit)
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
	winner = GP64()
	VMOVQ(index.AsX(), winner)
	return winner, best.AsX(), second.AsX()
}
