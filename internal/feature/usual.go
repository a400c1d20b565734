package feature

import (
	"math"
	"strconv"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// followMedians moves each quantity's usual value. It takes the rows in long
// strides, since sorted ones would look like a drift.
func (r *recordRows) followMedians(watch *fault.Watch) error {
	rows := r.cache.rows
	r.schema.confirmed = r.schema.confirmed[:0]
	stride := goldenStride(len(rows))
	const enough = 4096 // values of a column
	at, whole := 0, 0
	for n := 0; n < len(rows) && whole < enough; n++ {
		values := rows[at].Values[:r.quantities]
		if simd.Finite(values) {
			whole++
		}
		for j := 0; len(values) > 0; j++ {
			if c := &r.schema.columns[j]; c.Kind == modelfile.Quantity {
				r.schema.follow(c, values[0])
				values = values[1:]
			}
		}
		at = int((int64(at) + int64(stride)) % int64(len(rows)))
		if err := watch.After(r.quantities); err != nil {
			return err
		}
	}
	r.hideLoneValues()
	return nil
}

// follow takes a value into the usual one of a quantity.
func (s *schema) follow(c *column, v float64) {
	if !(math.Abs(v) < 0x1p500) { // missing, or about to be refused
		return
	}
	c.Count++
	if c.Count == 1 {
		c.Usual = v + 0
	}
	if c.Width == 0 && c.Count <= 3 && c.Usual != v && c.Usual == fewDigits(v) {
		c.Usual, s.confirmed = v, append(s.confirmed, int(c.value))
	}
	c.Usual, c.Width = simd.FollowMedian(c.Usual, c.Width, v+0, simd.PaceAt(float64(c.Count)))
}

// hideLoneValues rounds the value of a new quantity that only a row or two have, as
// that would be saved as its usual value.
func (r *recordRows) hideLoneValues() {
	s := r.schema
	old := len(s.committed.columns)
	quantity := r.quantities
	for j := len(s.columns) - 1; j >= old; j-- {
		c := &s.columns[j]
		if c.Kind != modelfile.Quantity {
			continue
		}
		quantity--
		if c.Count > 2 || c.Width > 0 {
			continue
		}
		value := c.Usual
		c.Usual = fewDigits(value)
		for _, row := range r.cache.rows {
			if row.Values[quantity] == value {
				row.Values[quantity] = c.Usual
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

// SetUsual implements [Schema].
func (s *schema) SetUsual(slot int, usual, width float64) {
	j, _, _ := s.parts(slot)
	s.columns[j].Usual, s.columns[j].Width = usual, width
}

// Confirmed implements [Schema].
func (s *schema) Confirmed() []int { return s.confirmed }
