package neighbour

import (
	"slices"

	"github.com/perceptron/perceptron/internal/simd"
)

// tiles is a list of codes, laid out as [simd.Near] reads them.
type tiles struct {
	data         []byte
	groups, rows int
}

// newTiles returns an empty list of codes that have so many groups.
func newTiles(groups int) tiles { return tiles{groups: groups} }

// Len returns the number of codes.
func (t *tiles) Len() int { return t.rows }

// Count returns the number of tiles.
func (t *tiles) Count() int { return (t.rows + simd.TileRows - 1) / simd.TileRows }

// Tile returns the data from tile i on.
func (t *tiles) Tile(i int) []byte { return t.data[i*t.groups*simd.GroupBytes:] }

// From returns the data from the start of a code on.
func (t *tiles) From(row int) []byte { return t.Tile(row / simd.TileRows)[row%simd.TileRows*8:] }

// Resize keeps the first n codes, or makes room for n.
func (t *tiles) Resize(n int) {
	t.rows = n
	size := t.Count() * t.groups * simd.GroupBytes
	t.data = slices.Grow(t.data, max(0, size-len(t.data)))[:size]
}

// Set replaces a code.
func (t *tiles) Set(row int, code []byte) {
	data := t.From(row)
	for g := range t.groups {
		*(*[8]byte)(data[g*simd.GroupBytes:]) = [8]byte(code[8*g:])
	}
}

// Append appends a row's code to dst.
func (t *tiles) Append(dst []byte, row int) []byte {
	data := t.From(row)
	for g := range t.groups {
		dst = append(dst, data[g*simd.GroupBytes:][:8]...)
	}
	return dst
}

// Clone returns a copy that shares nothing.
func (t *tiles) Clone() tiles { return tiles{slices.Clone(t.data), t.groups, t.rows} }
