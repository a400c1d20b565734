package record

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
)

// A kind is what a column holds. Its saved form and its merge follow from the features that
// it has, so a new kind needs only a type, a place in kinds, and a case in [sight.kind].
type kind interface {
	// String returns its name in a saved model.
	String() string
	// parts lists the features that every column of the kind has, in their order.
	parts() []part
	// values returns the role of the features that a column has for its values, if it has any.
	values() (role feature.Role, hasAny bool)
	// encode puts a record's value into the features of a column.
	encode(to features, v any) problem
}

var kinds = [...]kind{quantity{}, category{}, bag{}, ignored{}}

// A problem is what is wrong with a value, if anything.
type problem string

const (
	infinite    problem = "is infinite"
	unsupported problem = "is not a number, a string, a bool or a list of strings"
)

// A quantity is a column of numbers.
type quantity struct{}

func (quantity) String() string               { return "quantity" }
func (quantity) parts() []part                { return []part{quantityPart, missingPart} }
func (quantity) values() (feature.Role, bool) { return 0, false }

func (quantity) encode(to features, v any) problem {
	s, number, text := read(v)
	if s == aText {
		s, number = readQuantity(text)
	}
	switch {
	case s == aNumber && !math.IsInf(number, 0):
		to.setQuantity(number)
		return ""
	case s == noValue:
		to.setQuantity(math.NaN())
	}
	return to.other(s, number, "is not a number, as the column's other values are")
}

// A category is a column whose rows each have one of some values.
type category struct{}

func (category) String() string               { return "category" }
func (category) parts() []part                { return []part{missingPart} }
func (category) values() (feature.Role, bool) { return feature.Indicator, true }

func (category) encode(to features, v any) problem {
	s, number, text := read(v)
	if s != aText && (s != aNumber || math.IsInf(number, 0)) {
		return to.other(s, number, "is a list, but the column holds single values")
	}
	to.indicate(appendCategory(to.valueKey(), s, number, text))
	return ""
}

// A bag is a column whose rows each have any number of names.
type bag struct{}

func (bag) String() string               { return "bag" }
func (bag) parts() []part                { return []part{missingPart} }
func (bag) values() (feature.Role, bool) { return feature.Word, true }

func (bag) encode(to features, v any) problem {
	switch s, number, text := read(v); s {
	case aText:
		to.indicate(append(to.valueKey(), text...))
	case aList:
		eachName(v, func(name string) { to.indicate(append(to.valueKey(), name...)) })
	default:
		return to.other(s, number, "is not a list of strings, as the column's other values are")
	}
	return ""
}

// An ignored column holds ids. It has no features, and a later call may find that it is a category after all.
type ignored struct{}

func (ignored) String() string               { return "ignored" }
func (ignored) parts() []part                { return nil }
func (ignored) values() (feature.Role, bool) { return 0, false }
func (ignored) encode(features, any) problem { return "" }

func is[K kind](k kind) bool {
	_, ok := k.(K)
	return ok
}

// features is those of one column, in a row that is being encoded.
type features struct {
	schema *schema
	column int
	row    *feature.Row
	intake *intake // nil unless new values are to be learned
}

// setQuantity sets the column's quantity, which is NaN if it is missing.
func (f features) setQuantity(number float64) {
	r := f.row
	r.Room.Slots[r.Quantities], r.Room.Values[r.Quantities] = f.schema.columns[f.column].slots[quantityPart], number
	r.Quantities++
}

// valueKey returns the start of the key of any of the column's values, in the row's memory.
func (f features) valueKey() []byte { return appendKey(f.row.Room.Bytes[:0], f.column, valuePart) }

// indicate adds the feature that has a key, unless that is unknown and must stay so.
func (f features) indicate(key []byte) {
	r := f.row
	r.Room.Bytes = key
	slot, known := f.schema.features.Find(view(key))
	if !known && f.intake != nil {
		slot, known = f.intake.take(f.schema, f.column, key)
	}
	if known {
		r.Room.Slots = append(r.Room.Slots, slot)
	} else {
		r.Unknown++
	}
}

// other deals with a value that is not of the column's kind. It is no problem if it is missing.
func (f features) other(s sort, number float64, wrongSort problem) problem {
	switch {
	case s == unreadable:
		return unsupported
	case math.IsInf(number, 0):
		return infinite
	case s != noValue:
		return wrongSort
	}
	f.row.Room.Slots = append(f.row.Room.Slots, f.schema.columns[f.column].slots[missingPart])
	return ""
}
