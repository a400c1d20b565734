package feature

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// Named encodes rows that list the names of the features present.
type Named struct {
	Plain
	table     NameTable
	committed int
	nameless  []uint32 // slots that are not names, and do not count towards the limit
}

// NewNamed returns an encoder that knows no names.
func NewNamed(limit Limit) *Named { return &Named{Plain: Plain{limit}, table: NewNameTable()} }

// Len implements [Encoder].
func (n *Named) Len() int { return n.table.Len() }

// Feature implements [Encoder].
func (n *Named) Feature(slot int) (index int64, name string) { return -1, n.table.Name(slot) }

// Nameless returns the slots of the features that no row lists, such as a Tagger's links. The slice is the encoder's own.
func (n *Named) Nameless() []uint32 { return n.nameless }

// AdmitNameless gives slots to such features, until there are so many.
func (n *Named) AdmitNameless(count int) {
	for len(n.nameless) < count {
		n.nameless = append(n.nameless, n.table.addNameless())
	}
}

func (n *Named) names() int { return n.Len() - len(n.nameless) }

// admit returns the slot of a name, first adding the name if it is new and there is room.
func (n *Named) admit(name string) (slot uint32, ok bool) {
	slot, ok = n.table.Find(name)
	if ok || !n.Most.Allows(n.names()+1) {
		return slot, ok
	}
	return n.table.Add(name), true
}

// Give implements [Giver].
func (n *Named) Give(index int, name string) (slot uint32, problem string) {
	if name == "" && index != -1 {
		return 0, "has no Name; for the empty name, set Index to -1"
	}
	if slot, known := n.table.Find(name); known {
		return slot, ""
	}
	return n.table.Add(name), ""
}

// List implements [Encoder]. The nameless features come first, and cannot be left out.
func (n *Named) List(wanted func(int) bool) []uint32 {
	isWantedName := func(slot int) bool { return !n.table.isNameless(slot) && wanted(slot) }
	return slices.Insert(SortedSlots(n.Len(), isWantedName, n.table.Name), 0, n.nameless...)
}

// Gather implements [Encoder]. The others must have as many nameless features as this one.
func (n *Named) Gather(from []Listing, _ Cost) (Encoder, []Moves, error) {
	nameless, named := len(n.nameless), slices.Clone(from)
	for i := range named {
		named[i].Slots = named[i].Slots[nameless:]
	}
	names, moves := Unite(named, n.Most, func(i int) []saved.Text { return Keys(named[i].Slots, named[i].Encoder.(*Named).text) }, nil)
	gathered := NewNamed(n.Most)
	gathered.fill(nameless, names)
	for i, m := range moves {
		for _, slot := range named[i].Slots {
			if m[slot] != Dropped {
				m[slot] += int32(nameless)
			}
		}
		for k, slot := range from[i].Slots[:nameless] {
			m[slot] = int32(k)
		}
	}
	return gathered, moves, nil
}

func (n *Named) text(slot int) saved.Text { return saved.Text(n.table.Name(slot)) }

// fill gives slots to the first features of an encoder, in their order.
func (n *Named) fill(nameless int, names []saved.Text) {
	n.AdmitNameless(nameless)
	n.table.reserve(len(names))
	for _, name := range names {
		n.table.Add(string(name))
	}
}

// Save implements [Encoder].
func (n *Named) Save(to *Saved, listed []uint32) {
	to.Links, to.Names = len(n.nameless), Keys(listed[len(n.nameless):], n.text)
}

// Load implements [Encoder]. The model's readout must have checked the number of links.
func (n *Named) Load(from *Saved, _ RestOfFile) (Moves, error) {
	if err := checkKeys(from.Names, n.Most); err != nil {
		return nil, err
	}
	n.fill(from.Links, from.Names)
	from.Links, from.Names = 0, nil
	return nil, nil
}

// Clone implements [Encoder].
func (n *Named) Clone() Encoder {
	return &Named{n.Plain, n.table.Clone(), n.Len(), slices.Clone(n.nameless)}
}

// Commit implements [Encoder].
func (n *Named) Commit() { n.committed = n.Len() }

// Undo implements [Encoder].
func (n *Named) Undo() {
	n.table.Truncate(n.committed)
	n.nameless = slices.DeleteFunc(n.nameless, func(slot uint32) bool { return int(slot) >= n.committed })
}

// Rows implements [EncoderOf].
func (n *Named) Rows(x [][]string) Rows { return &namedRows{encoder: n, x: x} }

type namedRows struct {
	encoder *Named
	x       [][]string
	cache   cache
	ones    []float64
}

// Reuse is [Named.Rows] in the memory of rows that it has returned before, unless they are nil.
func (n *Named) Reuse(old Rows, x [][]string) Rows {
	rows, ok := old.(*namedRows)
	if !ok {
		return n.Rows(x)
	}
	rows.x, rows.cache.rows = x, rows.cache.rows[:0]
	return rows
}

func (n *namedRows) Len() int { return len(n.x) }

func (n *namedRows) Size() int { return TypicalSize(len(n.x), func(i int) int { return len(n.x[i]) }) }

func (n *namedRows) Admit(ctx context.Context, _ Cost) error {
	entries := 0
	for _, names := range n.x {
		entries += len(names)
	}
	for _, name := range Commonest(ctx, n.encoder.Most.Spare(n.encoder.names(), n.Len(), entries), n.Len(), n.countNew) {
		n.encoder.table.Add(name)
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

func (n *namedRows) countNew(row int, c *Counter[string]) (size int, err error) {
	for _, name := range n.x[row] {
		if _, known := n.encoder.table.Find(name); !known {
			c.Add(name)
		}
	}
	return len(n.x[row]), nil
}

func (n *namedRows) Read(i int, r *Row) bool {
	if i < len(n.cache.rows) {
		r.Slots, r.Values = n.cache.rows[i].Slots, n.cache.rows[i].Values
		return true
	}
	r.Scratch.Slots = n.encoder.table.appendSlots(r.Scratch.Slots[:0], n.x[i])
	known := 0
	for _, slot := range r.Scratch.Slots {
		r.Scratch.Slots[known] = slot
		if slot != unknown {
			known++
		}
	}
	r.Scratch.Slots = r.Scratch.Slots[:known]
	r.ones = ones(r.ones, len(r.Scratch.Slots))
	r.Slots, r.Values = r.Scratch.Slots, r.ones[:len(r.Scratch.Slots)]
	return true
}

// Check finds no fault, as any list of names is a good row.
func (n *namedRows) Check(int) error { return nil }

// Recheck has nothing to do, as admitted names are not read again.
func (n *namedRows) Recheck() error { return nil }

func (n *namedRows) Table() simd.Table { return simd.Table{Sparse: n.cache.rows, Width: n.Size()} }

func (n *namedRows) AddTo(d Digest, i int) Digest { return d.WithTexts(n.x[i]...) }

// ones returns a slice of at least n ones, in place of a shorter one.
func ones(have []float64, n int) []float64 {
	for len(have) < n {
		have = append(have, 1)
	}
	return have
}
