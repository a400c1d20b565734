package rows

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/parallel"
)

// indexed is a set of sparse rows.
type indexed struct {
	schema   *Schema
	given    []kernel.Entries // with the caller's indices in place of slots
	admitted []kernel.Entries // the given rows if every index is its own slot, or else the cache's
	cache    cache
}

// Indexed returns a set of sparse rows. S has the layout of [kernel.Entries].
func Indexed[S ~struct {
	Indices []uint32
	Values  []float64
}](schema *Schema, x []S) Set {
	return &indexed{schema: schema, given: unsafe.Slice((*kernel.Entries)(unsafe.Pointer(unsafe.SliceData(x))), len(x))}
}

func (s *indexed) Len() int { return len(s.given) }

func (s *indexed) Size() int {
	return typicalSize(len(s.given), func(i int) int { return len(s.given[i].Slots) })
}

func (s *indexed) Admit(weights int) error {
	total := 0
	for i, x := range s.given {
		if len(x.Slots) != len(x.Values) {
			return s.Check(i)
		}
		total += len(x.Slots)
	}
	table, greatest := &s.schema.indices, s.greatest()
	if s.schema.Limit == 0 {
		table.extendDirect(greatest, total, weights, s.given)
	}
	if s.admitted = s.given; greatest < table.direct {
		return nil
	}

	// The cache stays within a quarter of the rows' own size: an entry takes 12
	// bytes there and 4 here. A row that does not fit, or that has an ignored
	// feature, is left short, and is looked up on each visit.
	c, room := &s.cache, min(total, total-total/4+1<<16)
	c.reset(len(s.given), room)
	for _, x := range s.given {
		start := len(c.slots)
		table.prefetch(x.Slots)
		for _, index := range x.Slots {
			if slot, ok := table.admit(index, s.schema.hasRoom()); ok && len(c.slots) < room {
				c.slots = append(c.slots, slot)
			}
		}
		c.rows = append(c.rows, kernel.Entries{Slots: c.slots[start:], Values: x.Values})
	}
	s.admitted = c.rows
	return nil
}

func (s *indexed) greatest() uint32 {
	if len(s.given) == 1 {
		return greatestOf(s.given)
	}
	return slices.Max(parallel.Map(parallel.Over(s.Len(), s.Size()), func(lo, hi int) uint32 { return greatestOf(s.given[lo:hi]) }))
}

func greatestOf(rows []kernel.Entries) (greatest uint32) {
	for i := range rows {
		for _, index := range rows[i].Slots {
			greatest = max(greatest, index)
		}
	}
	return greatest
}

func (s *indexed) Read(i int, r *Row) bool {
	if i < len(s.admitted) {
		if r.Slots, r.Values = s.admitted[i].Slots, s.admitted[i].Values; len(r.Slots) == len(r.Values) {
			return true
		}
	}
	x, table := &s.given[i], &s.schema.indices
	if len(x.Slots) != len(x.Values) {
		return false
	}
	if table.direct > 0 && greatestOf(s.given[i:i+1]) < table.direct {
		r.Slots, r.Values = x.Slots, x.Values
		return true
	}
	r.slots, r.values = r.slots[:0], r.values[:0]
	table.prefetch(x.Slots)
	for j, index := range x.Slots {
		if slot, ok := table.find(index); ok {
			r.slots, r.values = append(r.slots, slot), append(r.values, x.Values[j])
		} else if v := x.Values[j]; !kernel.IsFinite(v) {
			return false
		}
	}
	r.Slots, r.Values = r.slots, r.values
	return true
}

func (s *indexed) Check(i int) error {
	x := s.given[i]
	if len(x.Slots) != len(x.Values) {
		return fmt.Errorf("%w: row %d has %d indices and %d values", fault.ErrShape, i, len(x.Slots), len(x.Values))
	}
	return checkValues(i, x.Values, func(j int) uint32 { return x.Slots[j] })
}

func (s *indexed) Recheck() error {
	if inPlace := &s.admitted[0] == &s.given[0]; inPlace && s.greatest() >= s.schema.indices.direct {
		return fmt.Errorf("%w: the indices of a row were changed during training", fault.ErrShape)
	}
	return nil
}

func (s *indexed) Table() kernel.Table { return kernel.Table{Sparse: s.admitted, Width: s.Size()} }
