// Package code owns the bytes by which a kernel perceptron compares rows.
//
// A row's code has a byte for each column. The distance between two codes is the
// sum of their bytes' absolute differences: a whole number, so it is exact in any
// order. A column's levels are how many of a byte's values it spreads over, and
// so how much it counts. A [Book] says how to code rows, and [Tiles] holds codes
// as the kernel reads them.
package code

import (
	"bytes"
	"slices"

	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Column codes one feature, by straight lines between knots, and as the nearest knot beyond them.
type Column struct {
	Slot int
	modelfile.Knots
}

// Code returns the byte for a value.
func (c *Column) Code(v float64) byte { return byte(c.level(v) + 0.5) }

func (c *Column) level(v float64) float64 {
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
func (c *Column) Value(code byte) float64 {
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

// A Book is the codes of a model. It never changes.
type Book struct {
	Columns []Column // by rising slot
	Reach   float64  // as in [simd.Near]
	Rows    int      // that it was made from
}

// Groups returns the length of a code, in groups of eight bytes.
func (b *Book) Groups() int { return max(1, (len(b.Columns)+7)/8) }

// Code sets a code, which has a book's whole groups, to that of a row.
func (b *Book) Code(code []byte, x *simd.Entries) {
	if x.Slots == nil {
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
func (b *Book) Find(slot int) (column int, found bool) {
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

// A Translator turns the codes of one book into about those of another. It has an entry for each column of that.
type Translator []translation

type translation struct {
	from  int       // the column of the old code
	codes [256]byte // by the byte there
}

// From returns a translator from an older book, which may be nil. usual gives the value of a feature that it lacks.
func (b *Book) From(old *Book, usual func(slot int) float64) Translator {
	if old == nil {
		return nil
	}
	t := make(Translator, len(b.Columns))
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
func (t Translator) Translate(code, old []byte) {
	for j := range t {
		code[j] = t[j].codes[old[t[j].from]]
	}
}

// Tiles is a list of codes.
type Tiles struct {
	data         []byte
	groups, rows int
}

// NewTiles returns an empty list of codes that have so many groups.
func NewTiles(groups int) Tiles { return Tiles{groups: groups} }

// Len returns the number of codes.
func (t *Tiles) Len() int { return t.rows }

// Count returns the number of tiles.
func (t *Tiles) Count() int { return (t.rows + simd.TileRows - 1) / simd.TileRows }

// Tile returns the data from tile i on.
func (t *Tiles) Tile(i int) []byte { return t.data[i*t.groups*simd.GroupBytes:] }

// From returns the data from the start of a code on.
func (t *Tiles) From(row int) []byte { return t.Tile(row / simd.TileRows)[row%simd.TileRows*8:] }

// Resize keeps the first n codes, or makes room for n.
func (t *Tiles) Resize(n int) {
	t.rows = n
	size := t.Count() * t.groups * simd.GroupBytes
	t.data = slices.Grow(t.data, max(0, size-len(t.data)))[:size]
}

// Set replaces a code.
func (t *Tiles) Set(row int, code []byte) {
	data := t.From(row)
	for g := range t.groups {
		*(*[8]byte)(data[g*simd.GroupBytes:]) = [8]byte(code[8*g:])
	}
}

// Append appends a row's code to dst.
func (t *Tiles) Append(dst []byte, row int) []byte {
	data := t.From(row)
	for g := range t.groups {
		dst = append(dst, data[g*simd.GroupBytes:][:8]...)
	}
	return dst
}

// Clone returns a copy that shares nothing.
func (t *Tiles) Clone() Tiles { return Tiles{slices.Clone(t.data), t.groups, t.rows} }
