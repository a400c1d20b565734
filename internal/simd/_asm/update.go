package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// addTo adds u·v to the vector in memory at dst, rounding the products first,
// and returns the result.
func (a isa) addTo(dst, u, v vector) vector {
	sum := a.apply(VMULPD, u, v)
	each(VADDPD, dst, sum, sum)
	each(VMOVUPD, sum, dst)
	return sum
}

func (a isa) add() {
	w, lag, envelope, x := base("w"), base("lag"), base("envelope"), base("x")
	hasLag, hasEnvelope := length("lag"), length("envelope")
	step, lagStep, abs := a.splat(float("step")), a.splat(float("lagStep")), a.splat(noSign)
	a.span(length("x")).walk(func(i reg.Register, load loader) {
		v := load(x)
		sum := a.addTo(a.at(w, i), step, v)
		ifNotZero(hasLag, func() { a.addTo(a.at(lag, i), lagStep, v) })
		ifNotZero(hasEnvelope, func() { raise(a.at(envelope, i), sum, abs) })
	})
}

// raise lifts the vector in memory at envelope to the magnitudes of w, which it overwrites.
func raise(envelope, w, abs vector) {
	each(VANDPD, abs, w, w)
	each(VMAXPD, envelope, w, w)
	each(VMOVUPD, w, envelope)
}
