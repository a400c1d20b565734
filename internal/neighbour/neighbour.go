// Package neighbour is the kernel perceptron (Aizerman, Braverman and Rozonoer, 1964).
//
// It keeps the rows on which it takes a step, and has a weight for each of those where other models
// have one for each feature. A row scores by its similarity to them. Rows are compared as codes, which
// have a byte for each column; a book says how to make those, and is renewed as the data changes.
//
// [Plug] makes a model's parts those of a kernel perceptron, and [Space] is how it learns and predicts.
package neighbour

import (
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// Plug changes the parts of a new model so that it keeps at most so many rows.
func Plug(p *model.Parts, mostRows int) {
	p.Encoder = &keeper{Plain: feature.Plain{Most: feature.Limit(mostRows)}, base: p.Encoder}
	p.Weights, p.Scale = weights.NewSparse(p.Weights.Planes()), unitScale{scale.NewUnscaled(scale.NoBias)}
}

// unitScale is the scale of rows that all have a size of 1, as each is fully similar to itself.
type unitScale struct{ *scale.Unscaled }

func (u unitScale) Observe(s *scale.Survey) error {
	u.AddUnits(s.Rows.Len())
	return nil
}

func (u unitScale) Moved(moves feature.Moves) scale.Scale {
	return unitScale{u.Unscaled.Moved(moves).(*scale.Unscaled)}
}

// A keeper is an encoder that has a feature for each kept row, whose value is the similarity to that. Another encoder, the base, reads the input.
type keeper struct {
	feature.Plain
	base feature.Encoder
	kept
	lookout lookout
	row     feature.Row // room for one

	committed        kept
	committedLookout lookout
}

func keeperOf(m *model.Model) *keeper { return m.Encoder.(*keeper) }

// kept is rows under one book. A new book brings a new value, so that the old is there for an undo.
type kept struct {
	book   *book // nil before the first Train
	codes  tiles
	slotOf map[string]uint32 // the first that has a code
	slots  []uint32          // from 0 up, one for each code
}

func newKept(b *book) kept {
	return kept{book: b, codes: newTiles(b.Groups()), slotOf: make(map[string]uint32)}
}

func (k *kept) add(code []byte) (slot uint32) {
	slot = uint32(k.codes.Len())
	k.codes.Resize(int(slot) + 1)
	k.codes.Set(int(slot), code)
	if _, taken := k.slotOf[string(code)]; !taken {
		k.slotOf[string(code)] = slot
	}
	k.slots = append(k.slots, slot)
	return slot
}

// similarities sets r to the similarity of a code to each kept row. The code may be in r's memory.
func (k *kept) similarities(code []byte, r *feature.Row) {
	groups, count, scratch := k.book.Groups(), k.codes.Count(), &r.Scratch
	scratch.Bytes = slices.Grow(scratch.Bytes[:0], len(code)+groups*simd.GroupBytes)
	tile := scratch.Bytes[len(code):cap(scratch.Bytes)]
	for g := range groups {
		copy(tile[g*simd.GroupBytes:], code[8*g:][:8])
	}
	scratch.Values = append(scratch.Values[:0], make([]float64, count*simd.TileRows)...)
	near := simd.Near{Groups: groups, Reach: k.book.Reach, Others: tile, Terms: [][]simd.Term{{{Weight: 1}}}}
	for i := range count {
		near.Score(scratch.Values[i*simd.TileRows:], k.codes.Tile(i))
	}
	r.Slots, r.Values = k.slots, scratch.Values[:len(k.slots)]
}

func (k *keeper) Len() int { return len(k.slots) }

func (k *keeper) Feature(slot int) (index int64, name string) { return int64(slot), "" }

// List implements [feature.Encoder]. Rows are listed in the order that they were kept in.
func (k *keeper) List(wanted func(int) bool) []uint32 {
	return slices.DeleteFunc(slices.Clone(k.slots), func(slot uint32) bool { return !wanted(int(slot)) })
}

// Gather implements [feature.Encoder] for a listing of its own, as kernel perceptrons are never merged. The lookout starts afresh.
func (k *keeper) Gather(from []feature.Listing, _ feature.Cost) (feature.Encoder, []feature.Moves, error) {
	gathered := &keeper{Plain: k.Plain, base: k.base.Clone(), kept: newKept(k.book)}
	for _, slot := range from[0].Slots {
		gathered.add(k.codes.Append(nil, int(slot)))
	}
	return gathered, []feature.Moves{from[0].Positions()}, nil
}

func (k *keeper) Clone() feature.Encoder {
	c := &keeper{Plain: k.Plain, base: k.base.Clone(), kept: kept{k.book, k.codes.Clone(), maps.Clone(k.slotOf), slices.Clone(k.slots)}}
	c.lookout.copyOf(&k.lookout)
	c.lookout.gathered = slices.Clone(c.lookout.gathered)
	c.Commit()
	return c
}

func (k *keeper) Commit() {
	k.base.Commit()
	k.committed = k.kept
	k.committedLookout.copyOf(&k.lookout)
}

func (k *keeper) Undo() {
	k.base.Undo()
	k.kept = k.committed
	k.lookout.copyOf(&k.committedLookout)
	maps.DeleteFunc(k.slotOf, func(_ string, slot uint32) bool { return int(slot) >= k.Len() })
}
