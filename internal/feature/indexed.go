package feature

import (
	"context"
	"fmt"
	"slices"
	"unsafe"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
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

// Indexed encodes sparse rows.
type Indexed[S SparseRow] struct {
	table     indexTable
	committed int
}

// NewIndexed returns an encoder that knows no indices.
func NewIndexed[S SparseRow](limit Limit) *Indexed[S] {
	return &Indexed[S]{table: indexTable{limit: limit}}
}

// Len implements [Encoder].
func (e *Indexed[S]) Len() int { return e.table.len() }

// Limit implements [Encoder].
func (e *Indexed[S]) Limit() Limit { return e.table.limit }

// Feature implements [Encoder].
func (e *Indexed[S]) Feature(slot int) (index int64, name string) {
	return int64(e.table.index(slot)), ""
}

// Save implements [Encoder].
func (e *Indexed[S]) Save(f *modelfile.Features, used func(int) bool) (slots []uint32) {
	f.Indices, slots = sortedFeatures(e.Len(), used, e.table.index)
	return slots
}

// Load implements [Encoder].
func (e *Indexed[S]) Load(f *modelfile.Features, cost int) func(int) int {
	row := []simd.Entries{{Slots: f.Indices}}
	e.table.extendDirect(greatestOf(row), len(f.Indices), cost, row)
	slots := make([]uint32, len(f.Indices))
	for i, index := range f.Indices {
		slots[i], _ = e.table.admit(index)
	}
	return func(position int) int { return int(slots[position]) }
}

// Clone implements [Encoder].
func (e *Indexed[S]) Clone() Encoder {
	c := &Indexed[S]{e.table, e.Len()}
	c.table.keys, c.table.buckets = slices.Clone(e.table.keys), slices.Clone(e.table.buckets)
	return c
}

// Commit implements [Encoder].
func (e *Indexed[S]) Commit() { e.committed = e.Len() }

// Undo implements [Encoder].
func (e *Indexed[S]) Undo() { e.table.truncate(e.committed) }

// Rows implements [EncoderOf].
func (e *Indexed[S]) Rows(x []S) Rows {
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
	return typicalSize(len(s.given), func(i int) int { return len(s.given[i].Slots) })
}

func (s *indexedRows) Admit(ctx context.Context, cost int) error {
	total := 0
	for i, x := range s.given {
		if len(x.Slots) != len(x.Values) {
			return s.Check(i)
		}
		total += len(x.Slots)
	}
	if s.table.limit.needsTally(s.table.len(), len(s.given), total) {
		s.admitCommonest(ctx)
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

func (s *indexedRows) admitCommonest(ctx context.Context) {
	var t tally[uint32]
	watch := fault.NewWatch(ctx)
	for _, x := range s.given {
		for _, index := range x.Slots {
			if _, known := s.table.find(index); !known {
				t.add(index)
			}
		}
		if watch.After(len(x.Slots)) != nil {
			return
		}
	}
	for _, index := range t.commonest(int(s.table.limit) - s.table.len()) {
		s.table.admit(index)
	}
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
	r.slots, r.values = r.slots[:0], r.values[:0]
	s.table.prefetch(x.Slots)
	for j, index := range x.Slots {
		if slot, ok := s.table.find(index); ok {
			r.slots, r.values = append(r.slots, slot), append(r.values, x.Values[j])
		} else if !simd.IsFinite(x.Values[j]) {
			return false
		}
	}
	r.Slots, r.Values = r.slots, r.values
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
