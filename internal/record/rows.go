package record

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

type record = map[string]any

// rows is the records of one call.
type rows struct {
	schema *schema
	x      []record
	held   []heldValue // by column; see [Hold]

	encoded []simd.Entries // once they are admitted
	slab    simd.Entries   // memory for those
	intake  intake
	row     feature.Row // room for one
}

func (r *rows) Len() int { return len(r.x) }

func (r *rows) Size() int {
	return max(len(r.schema.columns), feature.TypicalSize(len(r.encoded), func(i int) int { return len(r.encoded[i].Slots) }))
}

// Recheck has nothing to do, as admitted records are not read again.
func (r *rows) Recheck() error { return nil }

func (r *rows) Table() simd.Table { return simd.Table{Sparse: r.encoded, Width: r.Size()} }

func (r *rows) Read(i int, row *feature.Row) bool {
	if i < len(r.encoded) {
		row.Entries, row.Quantities = r.encoded[i], len(r.schema.quantities)
		return true
	}
	if r.encode(i, row, nil) != nil {
		return false
	}
	r.schema.fillIn(row.Values)
	return true
}

func (r *rows) Check(i int) error { return r.encode(i, new(feature.Row), nil) }

// fillIn replaces each of a row's quantities that is NaN with the usual value.
func (s *schema) fillIn(values []float64) {
	for q, j := range s.quantities {
		if math.IsNaN(values[q]) {
			values[q] = s.columns[j].Usual
		}
	}
}

// encode puts record i into row, with NaN for a missing quantity. Any intake is given the values that are new.
func (r *rows) encode(i int, row *feature.Row, in *intake) error {
	s, x, scratch := r.schema, r.x[i], &row.Scratch
	n := len(s.quantities)
	scratch.Slots, scratch.Values = slices.Grow(scratch.Slots[:0], n)[:n], slices.Grow(scratch.Values[:0], n)[:n]
	row.Quantities, row.Unknown = 0, 0
	known, learned := 0, false
	for j := range s.columns {
		c := &s.columns[j]
		var v heldValue
		if j < len(r.held) {
			v = r.held[j]
		} else if value, present := x[c.name]; present {
			v, known = heldValue{value, true}, known+1
		}
		learned = learned || v.present && !is[ignored](c.kind)
		if p := c.kind.encode(writer{s, j, row, in}, v.value); p != "" {
			return badValue(i, c, v.value, p)
		}
	}
	if known < len(x) && s.hasNearMiss(x, row) || !learned {
		return s.whyUnknown(x, i)
	}
	for range scratch.Slots[n:] {
		scratch.Values = append(scratch.Values, 1)
	}
	row.Entries = scratch.Entries
	return nil
}

func badValue(row int, c *column, v any, p problem) error {
	kind := fault.ErrShape
	if p == infinite {
		kind = fault.ErrNotFinite
	}
	return fault.Errorf("%w: row %d, column %.40q: the %T %.40q %s", kind, fault.Row(row), c.name, v, showValue(v), p)
}

// showValue returns enough of a value to find it by.
func showValue(v any) string {
	s, number, text := read(v)
	if s == aNumber {
		return string(appendCategory(nil, s, number, ""))
	}
	return cmp.Or(text, "…")
}

// lookUp returns the column whose name is the same as key once both are folded.
func (s *schema) lookUp(key string, r *feature.Row) (j int, found bool) {
	r.Scratch.Bytes = appendFolded(r.Scratch.Bytes[:0], key)
	slot, found := s.folded.Find(view(r.Scratch.Bytes))
	return int(slot), found
}

func (s *schema) hasNearMiss(x record, r *feature.Row) bool {
	for key := range x {
		if j, found := s.lookUp(key, r); found && s.columns[j].name != key {
			return true
		}
	}
	return false
}

// whyUnknown explains a record whose keys do not fit the columns.
func (s *schema) whyUnknown(x record, i int) error {
	keys := slices.Sorted(maps.Keys(x))
	for _, key := range keys {
		if j, found := s.lookUp(key, new(feature.Row)); found && s.columns[j].name != key {
			return fault.Errorf("%w: row %d has the key %.40q, which differs from the column %.40q only in case or space",
				fault.ErrShape, fault.Row(i), key, s.columns[j].name)
		}
	}
	var names []string
	for _, c := range s.columns {
		if !is[ignored](c.kind) {
			names = append(names, c.name)
		}
	}
	if len(names) == 0 {
		return fault.Errorf("%w: no column can be learned: each is always missing, or is text that almost never repeats; row %d has %s",
			fault.ErrShape, fault.Row(i), fault.List(keys))
	}
	return fault.Errorf("%w: row %d has none of the model's columns, %s; it has %s",
		fault.ErrShape, fault.Row(i), fault.List(names), fault.List(keys))
}
