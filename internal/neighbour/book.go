package neighbour

import (
	"bytes"
	"slices"

	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// A row's code has a byte for each column. The distance between two codes is the
// sum of their bytes' absolute differences: a whole number, so it is exact in any
// order. A column's levels are how many of a byte's values it spreads over, and
// so how much it counts.

// knots is rising values, and the level of each, from 0 to 255.
type knots struct {
	Values saved.Numbers `json:"values"`
	Levels saved.Numbers `json:"levels"`
}

// A column codes one feature, by straight lines between knots, and as the nearest knot beyond them.
type column struct {
	Slot int `json:"at"` // in a file, a position
	knots
}

// Code returns the byte for a value.
func (c *column) Code(v float64) byte { return byte(c.level(v) + 0.5) }

func (c *column) level(v float64) float64 {
	values := c.Values
	if v <= values[0] {
		return c.Levels[0]
	}
	if v >= values[len(values)-1] {
		return c.Levels[len(values)-1]
	}
	return interpolate(values, c.Levels, v)
}

// Value returns a value that has about the given byte.
func (c *column) Value(code byte) float64 {
	if len(c.Levels) == 1 {
		return c.Values[0]
	}
	return interpolate(c.Levels, c.Values, simd.Clamp(float64(code), c.Levels[0], c.Levels[len(c.Levels)-1]))
}

// interpolate maps v, which is within from, a list of two or more that never falls, to the same place in to.
func interpolate(from, to []float64, v float64) float64 {
	i := 0
	for span := len(from) - 1; span > 1; span -= span / 2 {
		if from[i+span/2] <= v {
			i += span / 2
		}
	}
	part := (float64(v/2) - float64(from[i]/2)) / (float64(from[i+1]/2) - float64(from[i]/2)) // halved, so as not to overflow
	if !(part >= 0 && part <= 1) {
		return to[i]
	}
	return float64((1-part)*to[i]) + float64(part*to[i+1])
}

// A book is the codes of a model. It never changes.
type book struct {
	Columns []column // by rising slot
	Reach   float64  // as in [simd.Near]
	Rows    int      // that it was made from
}

// Groups returns the length of a code, in groups of eight bytes.
func (b *book) Groups() int { return max(1, (len(b.Columns)+7)/8) }

// Code sets a code, which has a book's whole groups, to that of a row.
func (b *book) Code(code []byte, x *simd.Entries) {
	if x.IsDense() {
		for j := range b.Columns {
			code[j] = b.Columns[j].Code(x.Values[b.Columns[j].Slot])
		}
		return
	}
	for j := range b.Columns {
		code[j] = b.Columns[j].Code(0)
	}
	for i, slot := range x.Slots {
		if j, found := b.Find(int(slot)); found {
			code[j] = b.Columns[j].Code(x.Values[i])
		}
	}
}

// Find returns the column that codes a slot.
func (b *book) Find(slot int) (column int, found bool) {
	low, high := 0, len(b.Columns)
	for low < high {
		if middle := (low + high) / 2; b.Columns[middle].Slot < slot {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(b.Columns) && b.Columns[low].Slot == slot
}

// A translator turns the codes of one book into about those of another. It has an entry for each column of that.
type translator []translation

type translation struct {
	from  int       // the column of the old code
	codes [256]byte // by the byte there
}

// From returns a translator from an older book, which may be nil. usual gives the value of a feature that it lacks.
func (b *book) From(old *book, usual func(slot int) float64) translator {
	if old == nil {
		return nil
	}
	t := make(translator, len(b.Columns))
	for j := range t {
		c := &b.Columns[j]
		k, found := old.Find(c.Slot)
		if !found {
			t[j].codes = [256]byte(bytes.Repeat([]byte{c.Code(usual(c.Slot))}, 256))
			continue
		}
		t[j].from = k
		same := slices.Equal(c.Values, old.Columns[k].Values) && slices.Equal(c.Levels, old.Columns[k].Levels)
		for code := range 256 {
			t[j].codes[code] = byte(code)
			if !same {
				t[j].codes[code] = c.Code(old.Columns[k].Value(byte(code)))
			}
		}
	}
	return t
}

// Translate sets a code from an old one.
func (t translator) Translate(code, old []byte) {
	for j := range t {
		code[j] = t[j].codes[old[t[j].from]]
	}
}
