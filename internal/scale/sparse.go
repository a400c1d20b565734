package scale

import (
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/journal"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// sparse scales each feature of sparse rows by the size of its non-zero values.
// How far it trusts a feature's own values depends on how many it has seen:
//
//   - One that is in nearly every row is a column of a table, and is centred too.
//   - One that is in many rows is divided by its own magnitude.
//   - A rarer one is divided by the common magnitude of all values, unless its own
//     is clearly another. So weights such as tf-idf keep their meaning.
//
// A feature whose values have all been 1 has no profile, and costs nothing.
type sparse struct {
	Unscaled                // of the standardised rows
	profiles                journal.Array
	common, committedCommon float64
	centred                 bool    // only a model with a bias can be
	rows                    float64 // observed so far, even in mid-call

	// For a long call, every feature's standard is worked out once. Most share the first.
	standards  []standard
	standardAt []uint32 // by slot; empty in a short call
}

// A profile is what is known of one feature.
type profile [fields]float64

const (
	count     = iota // of its non-zero values
	magnitude        // approaches their absolute values
	median           // as in [simd.Tracks], while the feature is in nearly every row
	width
	anchor
	suspect // see [gap.List.Sight]
	fields
)

// NewSparse returns the scale of no sparse rows.
func NewSparse(bias Bias) Scale {
	return &sparse{Unscaled: *NewUnscaled(bias), centred: bias(&Size{}) != 0}
}

// ones stands for the profile of a feature that has none.
func ones() profile { return profile{count: 8, magnitude: 1, median: 1, anchor: 1} }

func (s *sparse) profile(slot uint32) *profile {
	if at := int(slot) * fields; at < len(s.profiles.Data) && s.profiles.Data[at+count] > 0 {
		return (*profile)(s.profiles.Data[at:])
	}
	return nil
}

// place returns where a feature's profile belongs, in a scale that is being built.
func (s *sparse) place(slot int) *profile {
	s.profiles.Grow((slot + 1) * fields)
	return (*profile)(s.profiles.Data[slot*fields:])
}

// columnShare is the share of rows that a feature must be in to be centred.
const columnShare = 0.9

func (s *sparse) isColumn(r *profile) bool { return r[count] >= columnShare*s.rows }

// standard returns how to standardise a feature.
func (s *sparse) standard(r *profile) (centre, spread float64) {
	own := r[magnitude]
	switch {
	case s.isColumn(r) && r[width] > max(0x1p-36*own, 0x1p-500) && s.centred:
		return r[median], r[width]
	case r[count] >= s.rows/4, own > 4*s.common, 4*own < s.common && r[count] >= 8:
		return 0, own
	}
	return 0, s.common
}

func (s *sparse) Observe(survey *Survey) error {
	s.standards, s.standardAt = nil, nil
	if len(s.profiles.Data) == 0 && survey.onlyOnes() {
		s.common, s.rows = 1, s.rows+float64(survey.Rows.Len())
		return s.Unscaled.Observe(survey)
	}
	err := survey.each(func(x *feature.Row) bool {
		if squares, _ := simd.Measure(x.Values); !(squares <= mostSquares) {
			return false
		}
		s.rows++
		s.observeRow(x, survey)
		return true
	})
	if err != nil {
		return err
	}
	if features := survey.Weights.Shape().Features; survey.Rows.Len() > max(1, features/(survey.Rows.Size()+1)) {
		s.tabulate(features)
	}
	return s.Add(survey, s)
}

func (s *Survey) onlyOnes() bool {
	watch := fault.NewWatch(s.Context)
	for i := range s.Rows.Len() {
		if !s.Rows.Read(i, &s.Row) || watch.After(len(s.Row.Values)) != nil {
			return false
		}
		for _, v := range s.Row.Values {
			if v != 1 {
				return false
			}
		}
	}
	return true
}

func (s *sparse) observeRow(x *feature.Row, survey *Survey) {
	if len(x.Values) == 0 {
		return
	}
	// One value of each row is plenty.
	if v := x.Values[feature.Pick(uint32(int64(s.rows)), len(x.Values))]; v != 0 {
		s.common = simd.Approach(s.common, sizeOf(v), simd.PaceAt(s.rows))
	}
	gaps := x.Gaps
	for i, v := range x.Values {
		slot := x.Slots[i]
		r := s.profile(slot)
		switch {
		case len(gaps) > 0 && gaps[0] == i:
			gaps = gaps[1:]
			if r != nil { // the feature is there, but its value says nothing
				s.profiles.Keep(int(slot)*fields, fields)
				r[count]++
			}
		case r != nil && v != 0:
			s.profiles.Keep(int(slot)*fields, fields)
			s.follow(r, slot, v, survey)
		case v != 0 && v != 1:
			s.start(slot, v, survey)
		}
	}
}

// sizeOf returns |v| to a few digits, but enough for a gain to be finite.
func sizeOf(v float64) float64 { return simd.Blur(max(math.Abs(v), 0x1p-500)) }

// start gives a feature its profile, unless the value is known at first sight for a gap.
func (s *sparse) start(slot uint32, v float64, survey *Survey) {
	var sighting float64
	isWild := gap.IsVeryFar(v, 1) // if the feature is a flag
	isGap := isWild && survey.Rows.Gaps.Sight(&sighting, int(slot), v, 0, 1)
	if isGap {
		return
	}
	at := int(slot) * fields
	s.profiles.Grow(survey.Weights.Shape().Features * fields)
	s.profiles.Keep(at, fields)
	r := (*profile)(s.profiles.Data[at:])
	if !survey.Given && survey.Weights.Used(int(slot)) { // and so learned from values of 1
		*r = ones()
		_, r[anchor] = s.standard(r)
		r[suspect] = sighting
		if !isWild {
			s.follow(r, slot, v, survey)
		}
		return
	}
	*r = profile{count: 1, magnitude: sizeOf(v), median: simd.Blur(v)}
	_, r[anchor] = s.standard(r)
}

// follow takes a value into a profile, and shrinks the feature's weights if its spread has outgrown its anchor.
func (s *sparse) follow(r *profile, slot uint32, v float64, survey *Survey) {
	r[count]++
	pace, before := simd.PaceAt(r[count]), *r
	r[magnitude] = simd.Approach(r[magnitude], sizeOf(v), pace)
	if s.isColumn(r) {
		if r[width] == 0 && r[median] == simd.Blur(v) { // the first value was saved to a few digits, and this one bears it out
			r[median] = v
		}
		r[median], r[width] = simd.FollowMedian(r[median], r[width], simd.PlainZero(v), pace)
	}
	centre, spread := s.standard(r)
	if isFar(v-centre, spread, centre) {
		isGap := survey.Rows.Gaps.Sight(&r[suspect], int(slot), v, centre, spread)
		if isGap || gap.HasRepeated(r[suspect]) && gap.IsVeryFar(v-centre, spread) { // as a young profile moves fast
			r[magnitude], r[median], r[width] = before[magnitude], before[median], before[width]
			return
		}
	}
	if spread > mostGrowth*r[anchor] {
		if centre != 0 { // the weights were learned around the old one, which a wild value may have left far behind
			centre = before[median]
		}
		if survey.mayShrink(r[count]) {
			weights.Shrink(survey.Weights, int(slot), Shrinkage(r[anchor], spread), centre)
		}
		r[anchor] = spread
	}
	if r[count] < Settled { // what is learned under the least spread is what may need shrinking
		r[anchor] = min(r[anchor], spread)
	}
	r[anchor] += float64((spread - r[anchor]) * anchorPace)
}

// isFar reports whether a value's offset is beyond the fences. Those of a feature that
// is not centred are wider, as the count of a word is often many times its usual one.
func isFar(offset, spread, centre float64) bool {
	fence := spread * simd.Fence
	return math.Abs(offset) > fence && (centre != 0 || math.Abs(offset) > 4*fence)
}

func (s *sparse) Bulk(slot int) (middle, width float64) { return s.Standard(slot) }

func (s *sparse) Restart(slot int, middle, reach float64) {
	if r := s.profile(uint32(slot)); r != nil {
		s.profiles.Keep(slot*fields, fields)
		r[magnitude], r[median], r[width] = sizeOf(math.Abs(middle)+reach), middle, reach
		_, r[anchor] = s.standard(r)
		s.standards, s.standardAt = nil, nil
	}
}

func (s *sparse) Describes(slot int) bool { return s.profile(uint32(slot)) != nil }

func (s *sparse) Moved(moves feature.Moves) Scale {
	moved := &sparse{Unscaled: s.copy(), common: s.common, committedCommon: s.common, centred: s.centred, rows: s.rows}
	if moves == nil {
		moved.profiles = s.profiles.Clone()
	} else {
		moved.profiles = s.profiles.Moved(fields, moves.Of)
	}
	return moved
}

func (s *sparse) Commit() {
	s.Unscaled.Commit()
	s.profiles.Commit()
	s.profiles.Trim()
	s.committedCommon = s.common
}

func (s *sparse) Undo() {
	s.Unscaled.Undo()
	s.profiles.Undo()
	s.standards, s.standardAt = nil, nil
	s.common, s.rows = s.committedCommon, float64(s.total.Rows)
}
