package rows

import "github.com/perceptron/perceptron/internal/kernel"

// Named is a set of rows that each list the names of the features present.
type Named struct {
	Schema *Schema
	X      [][]string
	cache  slotCache
}

// Len implements [Set].
func (n *Named) Len() int { return len(n.X) }

// Size implements [Set].
func (n *Named) Size() int { return typicalSize(len(n.X), func(i int) int { return len(n.X[i]) }) }

// Admit implements [Set].
func (n *Named) Admit(int) error {
	entries := 0
	for _, names := range n.X {
		entries += len(names)
	}
	n.cache.reset(len(n.X), entries)
	for _, names := range n.X {
		for _, name := range names {
			if slot, ok := n.Schema.names.admit(name, n.Schema.hasRoom()); ok {
				n.cache.slots = append(n.cache.slots, slot)
			}
		}
		n.cache.endRow()
	}
	return nil
}

// Read implements [Set].
func (n *Named) Read(i int, r *Row) bool {
	if n.cache.filled() {
		r.Slots = n.cache.row(i)
	} else {
		r.slots = r.slots[:0]
		for _, name := range n.X[i] {
			if slot, ok := n.Schema.names.slots[name]; ok {
				r.slots = append(r.slots, slot)
			}
		}
		r.Slots = r.slots
	}
	for len(r.ones) < len(r.Slots) {
		r.ones = append(r.ones, 1)
	}
	r.Values = r.ones[:len(r.Slots)]
	return true
}

// Check implements [Set]. Any list of names is a good row.
func (n *Named) Check(int) error { return nil }

// Prefetch implements [Set].
func (n *Named) Prefetch(near, far int) {
	if n.cache.filled() {
		kernel.Prefetch(n.cache.ends[far : far+2])
		kernel.Prefetch(n.cache.row(near))
	}
}
