package record

import (
	"math"
	"strconv"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
)

// A median follows the values of a quantity, so that one that is missing can be read as the usual one.
//
// A scaled model's scale follows the same values. This one is needed all the same: a model
// may be unscaled, and the scale is shown the rows only once they have been filled in.
type median struct {
	Usual float64 `json:"usual,omitempty"`
	Width float64 `json:"width,omitempty"`
	Count uint64  `json:"count,omitempty"`
}

// followMedians moves each quantity's usual value. It takes the rows in long
// strides, since sorted ones would look like a drift.
func (r *rows) followMedians(watch *fault.Watch) error {
	s, stride := r.schema, feature.GoldenStride(r.Len())
	s.confirmed = s.confirmed[:0]
	const enough = 4096 // values of a column
	at, whole := 0, 0
	for n := 0; n < r.Len() && whole < enough; n++ {
		values := r.encoded[at].Values[:len(s.quantities)]
		if simd.Finite(values) {
			whole++
		}
		for q, j := range s.quantities {
			s.follow(&s.columns[j], values[q])
		}
		at = int((int64(at) + int64(stride)) % int64(r.Len()))
		if err := watch.After(len(values)); err != nil {
			return err
		}
	}
	r.hideLoneValues()
	return nil
}

// follow takes a value into the usual one of a quantity. If that was rounded so as not to
// be saved, and the value brings its other digits, it lists the quantity as confirmed.
func (s *schema) follow(c *column, v float64) {
	if !(math.Abs(v) < 0x1p500) { // missing, or about to be refused
		return
	}
	c.Count++
	if c.Count == 1 {
		c.Usual = simd.PlainZero(v)
	}
	if c.Width == 0 && c.Count <= 3 && c.Usual != v && c.Usual == fewDigits(v) {
		c.Usual, s.confirmed = v, append(s.confirmed, int(c.slots[quantityPart]))
	}
	c.Usual, c.Width = simd.FollowMedian(c.Usual, c.Width, simd.PlainZero(v), simd.PaceAt(float64(c.Count)))
}

// hideLoneValues rounds the value of a new quantity that only a row or two have, as
// that would be saved as its usual value.
func (r *rows) hideLoneValues() {
	s := r.schema
	for q := s.committed.quantities; q < len(s.quantities); q++ {
		c := &s.columns[s.quantities[q]]
		if c.Count > 2 || c.Width > 0 {
			continue
		}
		value := c.Usual
		c.Usual = fewDigits(value)
		for _, row := range r.encoded {
			if row.Values[q] == value {
				row.Values[q] = c.Usual
			}
		}
	}
}

// fewDigits rounds to four decimal digits, which leaves a constant such as 0.1 or 2024 as it is.
func fewDigits(v float64) float64 {
	var room [16]byte
	rounded, _ := strconv.ParseFloat(view(strconv.AppendFloat(room[:0], v, 'e', 3, 64)), 64) // v is far from overflow
	return rounded
}

// AgreeWith brings the medians and a scale that has just observed so many rows into line, where they would differ
// most: on a first value that the median had rounded, and on a gap, which only the scale leaves out.
func (s *schema) AgreeWith(sc scale.Scale, gaps gap.List, rows int) {
	if rows == 1 {
		for _, slot := range s.confirmed { // of which the scale has taken the hidden digits for a spread
			sc.Restart(slot, s.Usual(slot, 0), 0)
		}
	}
	for _, g := range gaps { // which the median has taken for a value
		c, _, _ := s.at(g.Slot)
		c.Usual, c.Width = sc.Bulk(g.Slot)
	}
}
