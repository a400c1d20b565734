// Package record is all that is particular to records, which map the names of columns to values.
//
// Each column has a kind, which says what features it has and how a value sets them: see kinds.go.
// An encoded row is first every quantity, with the usual value for one that is missing. Then come
// its indicators, each a 1: categories, names in bags, and one for each column that is missing.
// Both parts go by the order of the columns.
//
// [NewEncoder] and [NewScale] plug into a model, and each part saves, checks and merges its own state.
// Package table reads records from CSV files, by the rules for text that are here.
package record

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
)

// MaxColumns is the limit on the columns of records.
const MaxColumns = 10_000

// An encoder is the columns of records, and their features.
type encoder[R ~map[string]any] struct{ schema }

// A schema is an encoder, whatever the Go type of its records.
type schema struct {
	limit      feature.Limit
	columns    []column
	quantities []int             // the columns that have one
	folded     feature.NameTable // the columns' names
	features   feature.NameTable // their keys
	confirmed  []int             // see [schema.follow]

	committed struct {
		columns              []column
		quantities, features int
	}
}

// A column is one key of the records.
type column struct {
	name   string
	kind   kind
	slots  [valuePart]uint32 // by part, of those that its kind has
	median                   // of its quantity, if it has one
}

// A part is one of the features that a column can have.
type part byte

const (
	quantityPart part = iota
	missingPart
	valuePart // of which there is one for each category or name
)

// A feature's key is the number of its column, its part, and for a value its text. Keys sort into
// the order in which features are listed, saved and merged.
const keyPrefix = 3

func appendKey(key []byte, column int, p part) []byte {
	return append(key, byte(column>>8), byte(column), byte(p))
}

func splitKey(key string) (column int, p part, value string) {
	return int(key[0])<<8 | int(key[1]), part(key[2]), key[keyPrefix:]
}

// view returns bytes as a string that must not be kept.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// NewEncoder returns an encoder that knows no columns.
func NewEncoder[R ~map[string]any](limit feature.Limit) feature.EncoderOf[R] {
	return &encoder[R]{newSchema(limit)}
}

func newSchema(limit feature.Limit) schema {
	return schema{limit: limit, folded: feature.NewNameTable(), features: feature.NewNameTable()}
}

// addColumn adds a column, with the features that all of its kind have and one for each value.
func (s *schema) addColumn(c column, values []saved.Text) {
	j := len(s.columns)
	s.folded.Add(Fold(c.name))
	c.name = strings.Clone(c.name)
	s.columns = append(s.columns, c)
	s.setKind(j, c.kind)
	for _, value := range values {
		s.features.Add(view(append(appendKey(nil, j, valuePart), value...)))
	}
}

// setKind gives a column that has no features a kind, and the features that all of that kind have.
func (s *schema) setKind(j int, k kind) {
	s.columns[j].kind = k
	for _, p := range k.parts() {
		s.columns[j].slots[p] = s.features.Add(view(appendKey(nil, j, p)))
		if p == quantityPart {
			s.quantities = append(s.quantities, j)
		}
	}
}

func (s *schema) Len() int { return s.features.Len() }

func (s *schema) Limit() feature.Limit { return s.limit }

func (s *schema) at(slot int) (c *column, p part, value string) {
	j, p, value := splitKey(s.features.Name(slot))
	return &s.columns[j], p, value
}

func (s *schema) Feature(slot int) (index int64, name string) {
	switch c, p, value := s.at(slot); p {
	case missingPart:
		return -1, c.name + " missing"
	case valuePart:
		return -1, c.name + "=" + value
	default:
		return -1, c.name
	}
}

func (s *schema) Role(slot int) feature.Role {
	switch c, p, _ := s.at(slot); p {
	case missingPart:
		return feature.Indicator
	case valuePart:
		role, _ := c.kind.values()
		return role
	default:
		return feature.Quantity
	}
}

// Usual implements [feature.Encoder]. It is what stands in for a missing quantity, and 0 for any other feature.
func (s *schema) Usual(slot int, _ float64) float64 {
	if c, p, _ := s.at(slot); p == quantityPart {
		return c.Usual
	}
	return 0
}

// List implements [feature.Encoder]. Only values can be left out.
func (s *schema) List(wanted func(int) bool) []uint32 {
	return feature.SortedSlots(s.Len(), func(slot int) bool { return wanted(slot) || isNeeded(s.features.Name(slot)) }, s.features.Name)
}

func isNeeded(key string) bool {
	_, p, _ := splitKey(key)
	return p != valuePart
}

func (e *encoder[R]) Clone() feature.Encoder {
	c := &encoder[R]{schema{
		limit: e.limit, columns: slices.Clone(e.columns), quantities: slices.Clone(e.quantities), folded: e.folded.Clone(), features: e.features.Clone(),
	}}
	c.Commit()
	return c
}

func (s *schema) Commit() {
	c := &s.committed
	c.columns, c.quantities, c.features = append(c.columns[:0], s.columns...), len(s.quantities), s.Len()
}

func (s *schema) Undo() {
	c := &s.committed
	s.columns, s.quantities = append(s.columns[:0], c.columns...), s.quantities[:c.quantities]
	s.folded.Truncate(len(s.columns))
	s.features.Truncate(c.features)
}

func (e *encoder[R]) Rows(x []R) feature.Rows {
	return &rows{schema: &e.schema, x: unsafe.Slice((*record)(unsafe.Pointer(unsafe.SliceData(x))), len(x))}
}
