package feature

import (
	"context"
	"fmt"
	"slices"
	"unsafe"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// A SparseRow has the layout of [simd.Entries], with indices in place of slots.
type SparseRow interface {
	~struct {
		Indices []uint32
		Values  []float64
	}
}

// indexed encodes sparse rows.
type indexed[S SparseRow] struct {
	Plain
	table     indexTable
	committed int
}

// NewIndexed returns an encoder of sparse rows that knows no indices.
func NewIndexed[S SparseRow](limit Limit) EncoderOf[S] {
	return &indexed[S]{Plain: Plain{limit}, table: indexTable{limit: limit}}
}

func (e *indexed[S]) Len() int { return e.table.len() }

func (e *indexed[S]) Feature(slot int) (index int64, name string) {
	return int64(e.table.index(slot)), ""
}

func (e *indexed[S]) Give(index int, name string) (slot uint32, problem string) {
	slot, known := e.table.find(uint32(index))
	if !known {
		slot = e.table.add(uint32(index))
	}
	return slot, problemOfIndex(name, int(uint32(index)) == index)
}

func (e *indexed[S]) List(wanted func(int) bool) []uint32 {
	return SortedSlots(e.Len(), wanted, e.table.index)
}

func (e *indexed[S]) Gather(from []Listing, cost Cost) (Encoder, []Moves, error) {
	indices, moves := Unite(from, e.Most, func(i int) []uint32 { return Keys(from[i].Slots, from[i].Encoder.(*indexed[S]).table.index) }, nil)
	gathered := &indexed[S]{Plain: e.Plain, table: indexTable{limit: e.Most}}
	slots := gathered.table.fill(indices, cost)
	for _, m := range moves {
		m.Then(slots)
	}
	return gathered, moves, nil
}

func (e *indexed[S]) Save(to *Saved, listed []uint32) { to.Indices = Keys(listed, e.table.index) }

func (e *indexed[S]) Load(from *Saved, rest RestOfFile) (Moves, error) {
	indices := from.Indices
	from.Indices = nil
	return e.table.fill(indices, rest.Cost), checkKeys(indices, e.Most)
}

func (e *indexed[S]) Clone() Encoder {
	c := &indexed[S]{e.Plain, e.table, e.Len()}
	c.table.keys, c.table.buckets = slices.Clone(e.table.keys), slices.Clone(e.table.buckets)
	return c
}

func (e *indexed[S]) Commit() { e.committed = e.Len() }

func (e *indexed[S]) Undo() { e.table.truncate(e.committed) }

func (e *indexed[S]) Rows(x []S) Rows {
	return &indexedRows{table: &e.table, given: unsafe.Slice((*simd.Entries)(unsafe.Pointer(unsafe.SliceData(x))), len(x))}
}

type indexedRows struct {
	table    *indexTable
	given    []simd.Entries // with the caller's indices in place of slots
	admitted []simd.Entries // the given rows if every index is its own slot, or else the cache's
	cache    cache
}

func (s *indexedRows) Len() int { return len(s.given) }

func (s *indexedRows) Size() int {
	return TypicalSize(len(s.given), func(i int) int { return len(s.given[i].Slots) })
}

func (s *indexedRows) Admit(ctx context.Context, cost Cost) error {
	total := 0
	for i, x := range s.given {
		if len(x.Slots) != len(x.Values) {
			return s.Check(i)
		}
		total += len(x.Slots)
	}
	for _, index := range Commonest(ctx, s.table.limit.Spare(s.table.len(), s.Len(), total), s.Len(), s.countNew) {
		s.table.add(index)
	}
	greatest := s.greatest()
	s.table.extendDirect(greatest, total, cost, s.given)
	if greatest < s.table.direct {
		s.admitted = s.given
		return nil
	}

	// The cache stays within a quarter of the rows' own size: an entry takes 12
	// bytes there and 4 here. A row that does not fit, or that has an ignored
	// feature, is left short, and is looked up on each visit.
	c, room := &s.cache, min(total, total-total/4+1<<16)
	c.reset(len(s.given), room)
	watch := fault.NewWatch(ctx)
	for _, x := range s.given {
		if err := watch.After(len(x.Slots)); err != nil {
			return err
		}
		start := len(c.slots)
		s.table.prefetch(x.Slots)
		for _, index := range x.Slots {
			slot, ok := s.table.admit(index)
			if ok && len(c.slots) < room {
				c.slots = append(c.slots, slot)
			}
		}
		c.rows = append(c.rows, simd.Entries{Slots: c.slots[start:], Values: x.Values})
	}
	s.admitted = c.rows
	return nil
}

func (s *indexedRows) countNew(row int, c *Counter[uint32]) (size int, err error) {
	for _, index := range s.given[row].Slots {
		if _, known := s.table.find(index); !known {
			c.Add(index)
		}
	}
	return len(s.given[row].Slots), nil
}

func (s *indexedRows) greatest() uint32 {
	if len(s.given) == 1 {
		return greatestOf(s.given)
	}
	return slices.Max(parallel.Map(parallel.Over(s.Len(), s.Size()), func(lo, hi int) uint32 { return greatestOf(s.given[lo:hi]) }))
}

func greatestOf(rows []simd.Entries) (greatest uint32) {
	for i := range rows {
		for _, index := range rows[i].Slots {
			greatest = max(greatest, index)
		}
	}
	return greatest
}

func (s *indexedRows) Read(i int, r *Row) bool {
	if i < len(s.admitted) && len(s.admitted[i].Slots) == len(s.admitted[i].Values) {
		r.Slots, r.Values = s.admitted[i].Slots, s.admitted[i].Values
		return true
	}
	x := &s.given[i]
	if len(x.Slots) != len(x.Values) {
		return false
	}
	if s.table.direct > 0 && greatestOf(s.given[i:i+1]) < s.table.direct {
		r.Slots, r.Values = x.Slots, x.Values
		return true
	}
	r.Scratch.Slots, r.Scratch.Values = r.Scratch.Slots[:0], r.Scratch.Values[:0]
	s.table.prefetch(x.Slots)
	for j, index := range x.Slots {
		if slot, ok := s.table.find(index); ok {
			r.Scratch.Slots, r.Scratch.Values = append(r.Scratch.Slots, slot), append(r.Scratch.Values, x.Values[j])
		} else if !simd.IsFinite(x.Values[j]) {
			return false
		}
	}
	r.Entries = r.Scratch.Entries
	return true
}

func (s *indexedRows) Check(i int) error {
	x := s.given[i]
	if len(x.Slots) != len(x.Values) {
		return fault.Errorf("%w: row %d has %d indices and %d values", fault.ErrShape, fault.Row(i), len(x.Slots), len(x.Values))
	}
	return checkValues(i, x.Values, func(j int) uint32 { return x.Slots[j] })
}

func (s *indexedRows) Recheck() error {
	if inPlace := &s.admitted[0] == &s.given[0]; inPlace && s.greatest() >= s.table.direct {
		return fmt.Errorf("%w: the indices of a row were changed during training", fault.ErrShape)
	}
	return nil
}

func (s *indexedRows) Table() simd.Table { return simd.Table{Sparse: s.admitted, Width: s.Size()} }

func (s *indexedRows) AddTo(d Digest, i int) Digest {
	return d.withIndices(s.given[i].Slots).WithValues(s.given[i].Values)
}
