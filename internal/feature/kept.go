package feature

import (
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/code"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// Similar encodes a row as its similarity to each of some kept rows, which are its
// features. Another encoder, the base, first reads the row.
type Similar[X any] struct{ keeper }

// A keeper is the kept rows of a model.
type keeper struct {
	base  Encoder
	limit Limit
	kept
	lookout lookout
	row     Row // space for the lookout to read into

	committed        kept
	committedLookout lookout
}

// kept is rows under one book. A new book brings a new value, so that the old is there for an undo.
type kept struct {
	book   *code.Book // nil before the first Train
	codes  code.Tiles
	slotOf map[string]uint32 // the first that has a code
	slots  []uint32          // from 0 up, one for each code
}

func newKept(book *code.Book) kept {
	return kept{book: book, codes: code.NewTiles(book.Groups()), slotOf: make(map[string]uint32)}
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

// similarities sets r to the similarity of a code to each kept row.
func (k *kept) similarities(code []byte, r *Row) {
	groups, tiles := k.book.Groups(), k.codes.Count()
	r.tile = slices.Grow(r.tile[:0], groups*simd.GroupBytes)[:groups*simd.GroupBytes]
	for g := range groups {
		copy(r.tile[g*simd.GroupBytes:], code[8*g:][:8])
	}
	r.similarities = append(r.similarities[:0], make([]float64, tiles*simd.TileRows)...)
	near := simd.Near{Groups: groups, Reach: k.book.Reach, Others: r.tile, Terms: [][]simd.Term{{{Weight: 1}}}}
	for i := range tiles {
		near.Score(r.similarities[i*simd.TileRows:], k.codes.Tile(i))
	}
	r.Slots, r.Values = k.slots, r.similarities[:len(k.slots)]
}

// NewSimilar returns an encoder that keeps at most so many rows.
func NewSimilar[X any](base Encoder, limit Limit) *Similar[X] {
	return &Similar[X]{keeper{base: base, limit: limit}}
}

// Len implements [Encoder].
func (k *keeper) Len() int { return len(k.slots) }

// Limit implements [Encoder].
func (k *keeper) Limit() Limit { return k.limit }

// Feature implements [Encoder].
func (k *keeper) Feature(slot int) (index int64, name string) { return int64(slot), "" }

// Save implements [Encoder].
func (k *keeper) Save(f *modelfile.Features, wanted func(int) bool) (slots []uint32) {
	positions := make([]int, k.base.Len())
	for position, slot := range k.base.Save(f, func(int) bool { return true }) {
		positions[slot] = position
	}
	if k.book == nil {
		return nil
	}
	f.Kernel = &modelfile.Kernel{Reach: k.book.Reach, Fitted: k.book.Rows}
	for _, c := range k.book.Columns {
		f.Kernel.Codes = append(f.Kernel.Codes, modelfile.Code{At: positions[c.Slot], Knots: c.Knots})
	}
	order := UpTo(len(f.Kernel.Codes))
	slices.SortFunc(order, func(a, b uint32) int { return f.Kernel.Codes[a].At - f.Kernel.Codes[b].At })
	slices.SortFunc(f.Kernel.Codes, func(a, b modelfile.Code) int { return a.At - b.At })
	f.Kernel.Lookout = k.lookout.save(order, positions)
	var code []byte
	for _, slot := range k.slots {
		if wanted(int(slot)) {
			slots, code = append(slots, slot), k.codes.Append(code[:0], int(slot))
			for _, j := range order {
				f.Kernel.Rows = append(f.Kernel.Rows, code[j])
			}
		}
	}
	return slots
}

// Load implements [Encoder].
func (k *keeper) Load(f *modelfile.Features, cost int) func(int) int {
	slotAt := k.base.Load(f, cost)
	book := &code.Book{Reach: f.Kernel.Reach, Rows: f.Kernel.Fitted}
	for _, c := range f.Kernel.Codes {
		book.Columns = append(book.Columns, code.Column{Slot: slotAt(c.At), Knots: c.Knots})
	}
	k.kept = newKept(book)
	k.lookout.load(f.Kernel.Lookout)
	padded := make([]byte, 8*book.Groups())
	for row := range slices.Chunk(f.Kernel.Rows, len(book.Columns)) {
		copy(padded, row)
		k.add(padded)
	}
	return samePosition
}

// Clone implements [Encoder].
func (s *Similar[X]) Clone() Encoder {
	c := NewSimilar[X](s.base.Clone(), s.limit)
	c.kept = kept{s.book, s.codes.Clone(), maps.Clone(s.slotOf), slices.Clone(s.slots)}
	c.lookout.copyOf(&s.lookout)
	c.lookout.gathered = slices.Clone(c.lookout.gathered)
	c.Commit()
	return c
}

// Commit implements [Encoder].
func (k *keeper) Commit() {
	k.base.Commit()
	k.committed = k.kept
	k.committedLookout.copyOf(&k.lookout)
}

// Undo implements [Encoder].
func (k *keeper) Undo() {
	k.base.Undo()
	k.kept = k.committed
	k.lookout.copyOf(&k.committedLookout)
	maps.DeleteFunc(k.slotOf, func(_ string, slot uint32) bool { return int(slot) >= k.Len() })
}

// Rows implements [EncoderOf].
func (s *Similar[X]) Rows(x []X) Rows {
	return &CodedRows{Rows: s.base.(EncoderOf[X]).Rows(x), keeper: &s.keeper}
}
