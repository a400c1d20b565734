package rows

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

// entries has the fields of perceptron.Sparse.
type entries = struct {
	Indices []uint32
	Values  []float64
}

// Indexed is a set of sparse rows.
type Indexed[S ~entries] struct {
	Schema *Schema
	X      []S

	direct bool // every index is its own slot
	cache  slotCache
}

// Len implements [Set].
func (s *Indexed[S]) Len() int { return len(s.X) }

// Size implements [Set].
func (s *Indexed[S]) Size() int {
	return typicalSize(len(s.X), func(i int) int { return len(s.indices(i)) })
}

func (s *Indexed[S]) indices(i int) []uint32 { return entries(s.X[i]).Indices }

// Admit implements [Set].
func (s *Indexed[S]) Admit(weights int) error {
	total, greatest := 0, uint32(0)
	for i := range s.X {
		x := entries(s.X[i])
		if len(x.Indices) != len(x.Values) {
			return s.Check(i)
		}
		total += len(x.Indices)
		greatest = max(greatest, greatestOf(x.Indices))
	}
	table := &s.Schema.indices
	if s.Schema.Limit == 0 {
		table.extendDirect(greatest, total, weights, s.indices)
	}
	if s.direct = greatest < table.direct; s.direct {
		return nil
	}

	// The cache stays within a quarter of the rows' own size: an entry takes 12
	// bytes there and 4 here. Rows that do not fit are looked up on each visit.
	room := min(total, total-total/4+8*len(s.X)+1<<12)
	s.cache.reset(len(s.X), room)
	for i := range s.X {
		start := len(s.cache.slots)
		for _, index := range s.indices(i) {
			if slot, ok := table.admit(index, s.Schema.hasRoom()); ok && len(s.cache.slots) < room {
				s.cache.slots = append(s.cache.slots, slot)
			}
		}
		if len(s.cache.slots)-start < len(s.indices(i)) {
			s.cache.slots = s.cache.slots[:start]
		}
		s.cache.endRow()
	}
	return nil
}

func greatestOf(indices []uint32) (greatest uint32) {
	for _, index := range indices {
		greatest = max(greatest, index)
	}
	return greatest
}

// Read implements [Set].
func (s *Indexed[S]) Read(i int, r *Row) bool {
	x := entries(s.X[i])
	r.Slots, r.Values = x.Indices, x.Values
	if s.direct {
		return true
	}
	if s.cache.filled() {
		if r.Slots = s.cache.row(i); len(r.Slots) == len(x.Values) {
			return true
		}
	}
	if len(x.Indices) != len(x.Values) {
		return false
	}
	table := &s.Schema.indices
	if table.direct > 0 && greatestOf(x.Indices) < table.direct {
		r.Slots = x.Indices
		return true
	}
	r.slots, r.values = r.slots[:0], r.values[:0]
	for j, index := range x.Indices {
		if slot, ok := table.find(index); ok {
			r.slots, r.values = append(r.slots, slot), append(r.values, x.Values[j])
		} else if v := x.Values[j]; v-v != 0 {
			return false
		}
	}
	r.Slots, r.Values = r.slots, r.values
	return true
}

// Check implements [Set].
func (s *Indexed[S]) Check(i int) error {
	x := entries(s.X[i])
	if len(x.Indices) != len(x.Values) {
		return fmt.Errorf("%w: row %d has %d indices and %d values", fault.ErrShape, i, len(x.Indices), len(x.Values))
	}
	return checkValues(i, x.Values, func(j int) uint32 { return x.Indices[j] })
}

// Prefetch implements [Set].
func (s *Indexed[S]) Prefetch(near, far int) {
	kernel.Prefetch(s.X[far : far+1])
	kernel.Prefetch(entries(s.X[near]).Values)
	if s.direct || !s.cache.filled() {
		kernel.Prefetch(s.indices(near))
	} else {
		kernel.Prefetch(s.cache.ends[far : far+2])
		kernel.Prefetch(s.cache.row(near))
	}
}
