package record

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
)

// A kind is what a column holds. A column is listed, saved and merged by the features that its kind
// gives it. Only the rules on ids, which turn a category into an ignored column and back, name a kind.
type kind interface {
	// String returns its name in a saved model.
	String() string
	// parts lists the features that every column of the kind has, in their order.
	parts() []part
	// values returns the role of the features that a column has for its values, if it has any.
	values() (role feature.Role, hasAny bool)
	// encode puts a record's value into the features of a column.
	encode(to writer, v any) problem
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

func (quantity) encode(to writer, v any) problem {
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

func (category) encode(to writer, v any) problem {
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

func (bag) encode(to writer, v any) problem {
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
func (ignored) encode(writer, any) problem   { return "" }

func is[K kind](k kind) bool {
	_, ok := k.(K)
	return ok
}

// A writer sets the features of one column, in a row that is being encoded.
type writer struct {
	schema *schema
	column int
	row    *feature.Row
	intake *intake // nil unless new values are to be learned
}

// setQuantity sets the column's quantity, which is NaN if it is missing.
func (w writer) setQuantity(number float64) {
	r := w.row
	r.Scratch.Slots[r.Quantities], r.Scratch.Values[r.Quantities] = w.schema.columns[w.column].slots[quantityPart], number
	r.Quantities++
}

// valueKey returns the start of the key of any of the column's values, in the row's memory.
func (w writer) valueKey() []byte { return appendKey(w.row.Scratch.Bytes[:0], w.column, valuePart) }

// indicate adds the feature that has a key, unless that is unknown and must stay so.
func (w writer) indicate(key []byte) {
	r := w.row
	r.Scratch.Bytes = key
	slot, known := w.schema.features.Find(view(key))
	if !known && w.intake != nil {
		slot, known = w.intake.take(w.schema, w.column, key)
	}
	if known {
		r.Scratch.Slots = append(r.Scratch.Slots, slot)
	} else {
		r.Unknown++
	}
}

// other deals with a value that is not of the column's kind. It is no problem if it is missing.
func (w writer) other(s valueType, number float64, wrongType problem) problem {
	switch {
	case s == unreadable:
		return unsupported
	case math.IsInf(number, 0):
		return infinite
	case s != noValue:
		return wrongType
	}
	w.row.Scratch.Slots = append(w.row.Scratch.Slots, w.schema.columns[w.column].slots[missingPart])
	return ""
}
