package feature

import (
	"context"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// Named encodes rows that list the names of the features present.
type Named struct {
	limit     Limit
	table     nameTable
	committed int
	nameless  int // slots that do not count towards the limit
}

// NewNamed returns an encoder that knows no names.
func NewNamed(limit Limit) *Named { return &Named{limit: limit, table: newNameTable()} }

// Len implements [Encoder].
func (n *Named) Len() int { return n.table.len() }

// Limit implements [Encoder].
func (n *Named) Limit() Limit { return n.limit }

// Feature implements [Encoder].
func (n *Named) Feature(slot int) (index int64, name string) { return -1, n.table.name(slot) }

func (n *Named) names() int { return n.Len() - n.nameless }

// admit returns the slot of a name, first adding the name if it is new and there is room.
func (n *Named) admit(name string) (slot uint32, ok bool) {
	slot, ok = n.table.find(name)
	if ok || !n.limit.Allows(n.names()+1) {
		return slot, ok
	}
	return n.table.add(name), true
}

// Save implements [Encoder].
func (n *Named) Save(f *modelfile.Features, used func(int) bool) (slots []uint32) {
	f.Names, slots = sortedFeatures(n.Len(), used, func(slot int) modelfile.Text { return modelfile.Text(n.table.name(slot)) })
	return slots
}

// Load implements [Encoder].
func (n *Named) Load(f *modelfile.Features, _ int) func(int) int {
	n.table.reserve(len(f.Names))
	for _, name := range f.Names {
		n.table.add(string(name))
	}
	return samePosition
}

// Clone implements [Encoder].
func (n *Named) Clone() Encoder { return n.clone() }

func (n *Named) clone() *Named { return &Named{n.limit, n.table.clone(), n.Len(), n.nameless} }

// Commit implements [Encoder].
func (n *Named) Commit() { n.committed = n.Len() }

// Undo implements [Encoder].
func (n *Named) Undo() { n.table.truncate(n.committed) }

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

func (n *namedRows) Admit(ctx context.Context, _ int) error {
	entries := 0
	for _, names := range n.x {
		entries += len(names)
	}
	if n.encoder.limit.needsTally(n.encoder.names(), len(n.x), entries) {
		n.admitCommonest(ctx)
	}
	c := &n.cache
	c.reset(len(n.x), entries)
	watch := fault.NewWatch(ctx)
	for _, names := range n.x {
		if err := watch.After(len(names)); err != nil {
			return err
		}
		start := len(c.slots)
		found := n.encoder.table.appendSlots(c.slots, names)[start:]
		for i, slot := range found {
			ok := slot != unknown
			if !ok {
				slot, ok = n.encoder.admit(names[i])
			}
			if ok {
				c.slots = append(c.slots, slot)
			}
		}
		n.ones = ones(n.ones, len(names))
		c.rows = append(c.rows, simd.Entries{Slots: c.slots[start:], Values: n.ones[:len(c.slots)-start]})
	}
	return nil
}

func (n *namedRows) admitCommonest(ctx context.Context) {
	var t tally[string]
	watch := fault.NewWatch(ctx)
	for _, names := range n.x {
		for _, name := range names {
			if _, known := n.encoder.table.find(name); !known {
				t.add(name)
			}
		}
		if watch.After(len(names)) != nil {
			return
		}
	}
	for _, name := range t.commonest(int(n.encoder.limit) - n.encoder.names()) {
		n.encoder.table.add(name)
	}
}

func (n *namedRows) Read(i int, r *Row) bool {
	if i < len(n.cache.rows) {
		r.Slots, r.Values = n.cache.rows[i].Slots, n.cache.rows[i].Values
		return true
	}
	r.slots = n.encoder.table.appendSlots(r.slots[:0], n.x[i])
	known := 0
	for _, slot := range r.slots {
		r.slots[known] = slot
		if slot != unknown {
			known++
		}
	}
	r.slots = r.slots[:known]
	r.ones = ones(r.ones, len(r.slots))
	r.Slots, r.Values = r.slots, r.ones[:len(r.slots)]
	return true
}

// Check finds no fault, as any list of names is a good row.
func (n *namedRows) Check(int) error { return nil }

// Recheck has nothing to do, as admitted names are not read again.
func (n *namedRows) Recheck() error { return nil }

func (n *namedRows) Table() simd.Table { return simd.Table{Sparse: n.cache.rows, Width: n.Size()} }

// ones returns a slice of at least n ones, in place of a shorter one.
func ones(have []float64, n int) []float64 {
	for len(have) < n {
		have = append(have, 1)
	}
	return have
}
