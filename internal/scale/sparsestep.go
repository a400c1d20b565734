package scale

import (
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

// A standard says how to standardise a feature.
type standard struct{ centre, spread, inverse float64 }

func (s *sparse) standardOf(slot uint32) standard {
	r, none := s.profile(slot), ones()
	if r == nil {
		r = &none
	}
	centre, spread := s.standard(r)
	return standard{centre, spread, 1 / spread}
}

// tabulate works out the standard of every feature.
func (s *sparse) tabulate(features int) {
	s.standards, s.standardAt = []standard{{0, s.common, 1 / s.common}}, make([]uint32, features)
	for slot := range s.standardAt {
		if own := s.standardOf(uint32(slot)); own != s.standards[0] {
			s.standardAt[slot], s.standards = uint32(len(s.standards)), append(s.standards, own)
		}
	}
}

// fenced clamps a standardised value. As few are wild, a branch is the quickest way.
func fenced(z float64) float64 {
	if z > simd.Fence {
		return simd.Fence
	}
	if z < -simd.Fence {
		return -simd.Fence
	}
	return z
}

func (s *sparse) Measure(x *feature.Row) (squares float64, nonZero int) {
	for i, v := range x.Values {
		if v != 0 {
			var by standard
			if slot := x.Slots[i]; int(slot) < len(s.standardAt) {
				by = s.standards[s.standardAt[slot]]
			} else {
				by = s.standardOf(slot)
			}
			z := fenced((v - by.centre) / by.spread)
			squares, nonZero = squares+float64(z*z), nonZero+1
		}
	}
	return squares, nonZero
}

func (s *sparse) Direct(x *feature.Row, d *Direction) {
	if len(s.profiles.Data) == 0 {
		s.Unscaled.Direct(x, d)
		return
	}
	values := slices.Grow(d.Scratch.Values[:0], len(x.Values))[:len(x.Values)]
	standards, at, slots := s.standards, s.standardAt, x.Slots
	if at == nil { // so make a table for this row alone
		d.standards = d.standards[:0]
		for _, slot := range x.Slots {
			d.standards = append(d.standards, s.standardOf(slot))
		}
		for len(d.places) < len(slots) {
			d.places = append(d.places, uint32(len(d.places)))
		}
		standards, at, slots = d.standards, d.places, d.places
	}
	d.Scratch.Slots, d.Scratch.Values, d.Along = x.Slots, values, &d.Scratch
	d.Shift, d.Squares = direct(values, x.Values, slots, at, standards)
}

// direct sets the values of a direction, and returns its shift and size.
func direct(values, x []float64, slots, at []uint32, standards []standard) (shift, squares float64) {
	values, slots = values[:len(x)], slots[:len(x)]
	for i, v := range x {
		values[i] = 0
		if v != 0 {
			by := &standards[at[slots[i]]]
			z := (v - by.centre) * by.inverse
			clamped := fenced(z)
			value := simd.Blur(clamped * by.inverse) // or a weight would be the value of the one row that has its feature
			values[i], shift, squares = value, shift+float64(value*by.centre), squares+float64(clamped*z)
		}
	}
	return shift, squares
}

func (s *sparse) SizeOf(d *Direction) float64 {
	if d.Along != &d.Scratch {
		return s.Unscaled.SizeOf(d)
	}
	return d.Squares
}

func (s *sparse) Standard(slot int) (centre, spread float64) {
	by := s.standardOf(uint32(slot))
	return by.centre, by.spread
}
