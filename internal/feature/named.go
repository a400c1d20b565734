package feature

import (
	"maps"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// Named encodes rows that list the names of the features present.
type Named struct {
	limit     Limit
	slots     map[string]uint32
	names     []string // by slot
	committed int
}

// NewNamed returns an encoder that knows no names.
func NewNamed(limit Limit) *Named { return &Named{limit: limit, slots: make(map[string]uint32)} }

// Len implements [Encoder].
func (n *Named) Len() int { return len(n.names) }

// Feature implements [Encoder].
func (n *Named) Feature(slot int) (index int64, name string) { return -1, n.names[slot] }

// admit returns the slot of a name, first adding the name if it is new and
// there is room. It stores a copy, so as not to pin the caller's buffer.
func (n *Named) admit(name string) (slot uint32, ok bool) {
	slot, ok = n.slots[name]
	if ok || !n.limit.allows(len(n.names)+1) {
		return slot, ok
	}
	own := strings.Clone(name)
	slot = uint32(len(n.names))
	n.slots[own], n.names = slot, append(n.names, own)
	return slot, true
}

// Save implements [Encoder].
func (n *Named) Save(f *modelfile.Features, used func(int) bool) (slots []uint32) {
	f.Names, slots = sortedFeatures(n.Len(), n.limit, used, func(slot int) modelfile.Text { return modelfile.Text(n.names[slot]) })
	return slots
}

// Load implements [Encoder].
func (n *Named) Load(f *modelfile.Features, _ int) func(int) int {
	n.slots, n.names = make(map[string]uint32, len(f.Names)), make([]string, len(f.Names))
	for slot, name := range f.Names {
		n.slots[string(name)], n.names[slot] = uint32(slot), string(name)
	}
	return samePosition
}

// Clone implements [Encoder].
func (n *Named) Clone() Encoder {
	return &Named{n.limit, maps.Clone(n.slots), slices.Clone(n.names), n.Len()}
}

// Commit implements [Encoder].
func (n *Named) Commit() { n.committed = n.Len() }

// Undo implements [Encoder].
func (n *Named) Undo() {
	for _, name := range n.names[n.committed:] {
		delete(n.slots, name)
	}
	n.names = slices.Delete(n.names, n.committed, len(n.names))
}

// Rows implements [EncoderOf].
func (n *Named) Rows(x [][]string) Rows { return &namedRows{encoder: n, x: x} }

type namedRows struct {
	encoder *Named
	x       [][]string
	cache   cache
	ones    []float64
}

func (n *namedRows) Len() int { return len(n.x) }

func (n *namedRows) Size() int { return typicalSize(len(n.x), func(i int) int { return len(n.x[i]) }) }

func (n *namedRows) Admit(int) error {
	entries := 0
	for _, names := range n.x {
		entries += len(names)
	}
	c := &n.cache
	c.reset(len(n.x), entries)
	for _, names := range n.x {
		start := len(c.slots)
		for _, name := range names {
			slot, ok := n.encoder.admit(name)
			if ok {
				c.slots = append(c.slots, slot)
			}
		}
		n.ones = ones(n.ones, len(names))
		c.rows = append(c.rows, kernel.Entries{Slots: c.slots[start:], Values: n.ones[:len(c.slots)-start]})
	}
	return nil
}

func (n *namedRows) Read(i int, r *Row) bool {
	if i < len(n.cache.rows) {
		r.Slots, r.Values = n.cache.rows[i].Slots, n.cache.rows[i].Values
		return true
	}
	r.slots = r.slots[:0]
	for _, name := range n.x[i] {
		if slot, ok := n.encoder.slots[name]; ok {
			r.slots = append(r.slots, slot)
		}
	}
	r.ones = ones(r.ones, len(r.slots))
	r.Slots, r.Values = r.slots, r.ones[:len(r.slots)]
	return true
}

// Check finds no fault, as any list of names is a good row.
func (n *namedRows) Check(int) error { return nil }

// Recheck has nothing to do, as admitted names are not read again.
func (n *namedRows) Recheck() error { return nil }

func (n *namedRows) Table() kernel.Table { return kernel.Table{Sparse: n.cache.rows, Width: n.Size()} }

// ones returns a slice of at least n ones, in place of a shorter one.
func ones(have []float64, n int) []float64 {
	for len(have) < n {
		have = append(have, 1)
	}
	return have
}
