package rows

import "github.com/perceptron/perceptron/internal/kernel"

// Named is a set of rows that each list the names of the features present.
type Named struct {
	Schema *Schema
	X      [][]string
	cache  cache
	ones   []float64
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
	c := &n.cache
	c.reset(len(n.X), entries)
	for _, names := range n.X {
		start := len(c.slots)
		for _, name := range names {
			if slot, ok := n.Schema.names.admit(name, n.Schema.hasRoom()); ok {
				c.slots = append(c.slots, slot)
			}
		}
		n.ones = ones(n.ones, len(names))
		c.rows = append(c.rows, kernel.Entries{Slots: c.slots[start:], Values: n.ones[:len(c.slots)-start]})
	}
	return nil
}

// Read implements [Set].
func (n *Named) Read(i int, r *Row) bool {
	if i < len(n.cache.rows) {
		r.Slots, r.Values = n.cache.rows[i].Slots, n.cache.rows[i].Values
		return true
	}
	r.slots = r.slots[:0]
	for _, name := range n.X[i] {
		if slot, ok := n.Schema.names.slots[name]; ok {
			r.slots = append(r.slots, slot)
		}
	}
	r.ones = ones(r.ones, len(r.slots))
	r.Slots, r.Values = r.slots, r.ones[:len(r.slots)]
	return true
}

// Check implements [Set]. Any list of names is a good row.
func (n *Named) Check(int) error { return nil }

// Recheck implements [Set]. Admitted names are not read again.
func (n *Named) Recheck() error { return nil }

// Table implements [Set].
func (n *Named) Table() kernel.Table { return kernel.Table{Sparse: n.cache.rows, Width: n.Size()} }
