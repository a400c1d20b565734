package feature

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

type record = map[string]any

type recordRows struct {
	schema *schema
	x      []record
	held   []heldValue // by column; see [Hold]

	cache      cache
	slab       simd.Entries // memory for the cache's rows
	quantities int          // in each of them
	census     census
	row        Row
}

type heldValue struct {
	value   any
	present bool
}

// Hold makes a copy of x the one record of rows. A map is slow to copy, so only
// the keys that are not columns go into one.
func Hold(rows Rows, x record) {
	r, known := recordsIn(rows), 0
	for j := range r.schema.columns {
		v, present := x[string(r.schema.columns[j].Name)]
		r.held = append(r.held, heldValue{v, present})
		if present {
			known++
		}
	}
	if known == len(x) {
		return
	}
	if r.x[0] == nil {
		r.x[0] = make(record)
	}
	for key, v := range x {
		if !r.isColumn(key) {
			r.x[0][key] = v
		}
	}
}

func recordsIn(rows Rows) *recordRows {
	if coded, ok := rows.(*CodedRows); ok {
		rows = coded.Rows
	}
	return rows.(*recordRows)
}

// Release lets go of the record that rows holds.
func Release(rows Rows) {
	r := recordsIn(rows)
	clear(r.x[0])
	r.held = slices.Delete(r.held, 0, len(r.held))
}

func (r *recordRows) Len() int { return len(r.x) }

func (r *recordRows) Size() int {
	return max(len(r.schema.columns), typicalSize(len(r.cache.rows), func(i int) int { return len(r.cache.rows[i].Slots) }))
}

// Recheck has nothing to do, as admitted records are not read again.
func (r *recordRows) Recheck() error { return nil }

func (r *recordRows) Table() simd.Table { return simd.Table{Sparse: r.cache.rows, Width: r.Size()} }

func (r *recordRows) Read(i int, row *Row) bool {
	if i < len(r.cache.rows) {
		row.Slots, row.Values, row.Quantities = r.cache.rows[i].Slots, r.cache.rows[i].Values, r.quantities
		return true
	}
	if r.encode(i, row, nil) != nil {
		return false
	}
	r.schema.fillIn(row.Values[:row.Quantities])
	return true
}

func (r *recordRows) Check(i int) error { return r.encode(i, new(Row), nil) }

// fillIn replaces each quantity that is NaN with the usual value.
func (s *schema) fillIn(quantities []float64) {
	for j, q := 0, 0; q < len(quantities); j++ {
		if c := &s.columns[j]; c.Kind == modelfile.Quantity {
			if math.IsNaN(quantities[q]) {
				quantities[q] = c.Usual
			}
			q++
		}
	}
}

// encode puts record i into row, with NaN for a missing quantity.
// It adds the new values of any column that open says is open to them.
func (r *recordRows) encode(i int, row *Row, open []bool) error {
	s, x := r.schema, r.x[i]
	row.slots, row.values, row.indicators = row.slots[:0], row.values[:0], row.indicators[:0]
	row.metUnknown = false
	known, learned := 0, false
	for j := range s.columns {
		c := &s.columns[j]
		var v heldValue
		if j < len(r.held) {
			v = r.held[j]
		} else if value, present := x[string(c.Name)]; present {
			v, known = heldValue{value, true}, known+1
		}
		if c.Kind == modelfile.Ignored {
			continue
		}
		learned = learned || v.present
		if err := s.encodeValue(j, v.value, row, open != nil && open[j]); err != "" {
			return badValue(i, c, v.value, err)
		}
	}
	if known < len(x) && s.hasNearMiss(x, row) || !learned {
		return s.whyUnknown(x, i)
	}
	row.Quantities = len(row.values)
	row.slots = append(row.slots, row.indicators...)
	for range row.indicators {
		row.values = append(row.values, 1)
	}
	row.Slots, row.Values = row.slots, row.values
	return nil
}

// A problem is what is wrong with a value, if anything.
type problem string

const (
	infinite    problem = "is infinite"
	notANumber  problem = "is not a number, as the column's other values are"
	notOneValue problem = "is a list, but the column holds single values"
	notNames    problem = "is not a list of strings, as the column's other values are"
	unsupported problem = "is not a number, a string, a bool or a list of strings"
)

func badValue(row int, c *column, v any, p problem) error {
	kind := fault.ErrShape
	if p == infinite {
		kind = fault.ErrNotFinite
	}
	return fault.Errorf("%w: row %d, column %.40q: the %T %.40q %s", kind, fault.Row(row), c.Name, v, showValue(v), p)
}

// showValue returns enough of a value to find it by.
func showValue(v any) string {
	kind, number, text := cell.Read(v)
	if kind == cell.Quantity {
		return string(appendCategory(nil, kind, number, ""))
	}
	return cmp.Or(text, "…")
}

func (s *schema) encodeValue(j int, v any, r *Row, open bool) problem {
	c := &s.columns[j]
	kind, number, text := cell.Read(v)
	if c.Kind == modelfile.Quantity && kind == cell.Text {
		kind, number = readQuantity(text)
	}
	switch {
	case kind == cell.Unsupported:
		return unsupported
	case math.IsInf(number, 0):
		return infinite
	case kind == cell.Missing:
		r.indicators, number = append(r.indicators, c.missing), math.NaN()
	case c.Kind == modelfile.Quantity && kind != cell.Quantity:
		return notANumber
	case c.Kind == modelfile.Category && kind == cell.Names:
		return notOneValue
	case c.Kind == modelfile.Category:
		r.key = appendCategory(appendKey(r.key[:0], j, valuePart), kind, number, text)
		s.indicate(r, open)
	case c.Kind == modelfile.Bag && kind == cell.Quantity:
		return notNames
	case c.Kind == modelfile.Bag && kind == cell.Text:
		s.indicateName(j, text, r, open)
	case c.Kind == modelfile.Bag:
		cell.EachName(v, func(name string) { s.indicateName(j, name, r, open) })
	}
	if c.Kind == modelfile.Quantity {
		r.slots, r.values = append(r.slots, c.value), append(r.values, number)
	}
	return ""
}

// readQuantity reads a string in a column of numbers.
func readQuantity(text string) (cell.Kind, float64) {
	if number, ok := cell.Number(text); ok {
		return cell.Quantity, number
	}
	if cell.MarksMissing(text) {
		return cell.Missing, 0
	}
	return cell.Text, 0
}

func (s *schema) indicateName(j int, name string, r *Row, open bool) {
	r.key = append(appendKey(r.key[:0], j, valuePart), name...)
	s.indicate(r, open)
}

// indicate adds to r the feature whose key it holds, unless that is unknown and must stay so.
func (s *schema) indicate(r *Row, open bool) {
	switch slot, known := s.features.find(view(r.key)); {
	case known:
		r.indicators = append(r.indicators, slot)
	case open && r.unknown != nil:
		r.unknown.add(string(r.key))
	case open && s.limit.Allows(s.Len()+1):
		r.indicators = append(r.indicators, s.features.add(view(r.key)))
	default:
		r.metUnknown = true
	}
}

// lookUp returns the column whose name is the same as key once both are folded.
func (s *schema) lookUp(key string, r *Row) (j int, found bool) {
	r.key = cell.AppendFolded(r.key[:0], key)
	slot, found := s.folded.find(view(r.key))
	return int(slot), found
}

func (s *schema) hasNearMiss(x record, r *Row) bool {
	for key := range x {
		if j, found := s.lookUp(key, r); found && string(s.columns[j].Name) != key {
			return true
		}
	}
	return false
}

// whyUnknown explains a record whose keys do not fit the columns.
func (s *schema) whyUnknown(x record, i int) error {
	keys := slices.Sorted(maps.Keys(x))
	for _, key := range keys {
		if j, found := s.lookUp(key, new(Row)); found && string(s.columns[j].Name) != key {
			return fault.Errorf("%w: row %d has the key %.40q, which differs from the column %.40q only in case or space",
				fault.ErrShape, fault.Row(i), key, s.columns[j].Name)
		}
	}
	var names []string
	for _, c := range s.columns {
		if c.Kind != modelfile.Ignored {
			names = append(names, string(c.Name))
		}
	}
	if len(names) == 0 {
		return fault.Errorf("%w: no column can be learned: each is always missing, or is text that almost never repeats; row %d has %s",
			fault.ErrShape, fault.Row(i), fault.List(keys))
	}
	return fault.Errorf("%w: row %d has none of the model's columns, %s; it has %s",
		fault.ErrShape, fault.Row(i), fault.List(names), fault.List(keys))
}
