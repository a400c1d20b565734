package feature

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// Records encodes rows that map the names of columns to values.
//
// A row is first every quantity, with the usual value for one that is missing.
// Then come its indicators, each a 1: categories, names in bags, and one for each
// column that is missing. Both parts go by the order of the columns.
type Records[R ~map[string]any] struct{ schema }

// A Schema is an encoder of records, whatever their Go type.
type Schema interface {
	// Usual returns what stands in for a missing quantity, and 0 for any other feature.
	Usual(slot int) float64
	// SetUsual sets that for a quantity, and the width of the values around it.
	SetUsual(slot int, usual, width float64)
	// Confirmed lists the quantities whose first value was rounded, so as not to be saved,
	// and of which the rows that were last admitted have brought the other digits.
	Confirmed() []int
	// InBag reports whether a feature is a name in a bag.
	InBag(slot int) bool
}

var _ Schema = (*schema)(nil)

// A schema is the columns of records, and their features.
type schema struct {
	limit     Limit
	columns   []column
	folded    nameTable // the columns' names
	features  nameTable // keyed as by appendKey
	confirmed []int     // see [Schema]

	committed struct {
		columns  []column
		features int
	}
}

// A column is one key of the records.
type column struct {
	modelfile.Field        // less its values
	value, missing  uint32 // slots: of a quantity, and of being missing
}

// The parts of a column that a feature can be.
const (
	wholePart   = 'q'
	missingPart = 'm'
	valuePart   = 'v' // which the text of the value follows
)

func appendKey(key []byte, column int, part byte) []byte {
	return append(key, byte(column), byte(column>>8), part)
}

// view returns bytes as a string that must not be kept.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// NewRecords returns an encoder that knows no columns.
func NewRecords[R ~map[string]any](limit Limit) *Records[R] {
	return &Records[R]{schema{limit: limit, folded: newNameTable(), features: newNameTable()}}
}

// Len implements [Encoder].
func (s *schema) Len() int { return s.features.len() }

func (s *schema) parts(slot int) (column int, part byte, value string) {
	key := s.features.name(slot)
	return int(binary.LittleEndian.Uint16([]byte(key[:2]))), key[2], key[3:]
}

// Limit implements [Encoder].
func (s *schema) Limit() Limit { return s.limit }

// Feature implements [Encoder].
func (s *schema) Feature(slot int) (index int64, name string) {
	switch j, part, value := s.parts(slot); part {
	case missingPart:
		return -1, string(s.columns[j].Name) + " missing"
	case valuePart:
		return -1, string(s.columns[j].Name) + "=" + value
	default:
		return -1, string(s.columns[j].Name)
	}
}

// Usual implements [Schema].
func (s *schema) Usual(slot int) float64 {
	if j, part, _ := s.parts(slot); part == wholePart {
		return s.columns[j].Usual
	}
	return 0
}

// InBag implements [Schema].
func (s *schema) InBag(slot int) bool {
	j, part, _ := s.parts(slot)
	return part == valuePart && s.columns[j].Kind == modelfile.Bag
}

// addColumn adds a column that has no features until it is given a kind.
func (s *schema) addColumn(name string) int {
	s.folded.add(cell.Fold(name))
	s.columns = append(s.columns, column{Field: modelfile.Field{Name: modelfile.Text(strings.Clone(name)), Kind: modelfile.Ignored}})
	return len(s.columns) - 1
}

// setKind gives an ignored column its kind, and the features that all of that kind have.
func (s *schema) setKind(j int, kind string) {
	c := &s.columns[j]
	c.Kind = kind
	if kind == modelfile.Quantity {
		c.value = s.features.add(view(appendKey(nil, j, wholePart)))
	}
	if kind != modelfile.Ignored {
		c.missing = s.features.add(view(appendKey(nil, j, missingPart)))
	}
}

// appendCategory appends the text that a category is known by.
func appendCategory(key []byte, kind cell.Kind, number float64, text string) []byte {
	if kind == cell.Quantity {
		return strconv.AppendFloat(key, number+0, 'f', -1, 64)
	}
	return cell.AppendFolded(key, text)
}

// Save implements [Encoder].
func (s *schema) Save(f *modelfile.Features, used func(int) bool) (slots []uint32) {
	values := make([][]uint32, len(s.columns))
	keys, sorted := sortedFeatures(s.Len(), used, s.features.name)
	f.Fields = make([]modelfile.Field, len(s.columns))
	for j, c := range s.columns {
		f.Fields[j] = c.Field
	}
	for i, slot := range sorted {
		if j, part, _ := s.parts(int(slot)); part == valuePart {
			values[j], f.Fields[j].Values = append(values[j], slot), append(f.Fields[j].Values, modelfile.Text(keys[i][3:]))
		}
	}
	for j, c := range s.columns {
		if c.Kind == modelfile.Quantity {
			slots = append(slots, c.value)
		}
		if c.Kind != modelfile.Ignored {
			slots = append(append(slots, c.missing), values[j]...)
		}
	}
	return slots
}

// Load implements [Encoder].
func (s *schema) Load(f *modelfile.Features, _ int) func(int) int {
	for _, field := range f.Fields {
		j := s.addColumn(string(field.Name))
		s.setKind(j, field.Kind)
		s.columns[j].Median = field.Median
		for _, value := range field.Values {
			s.features.add(view(append(appendKey(nil, j, valuePart), value...)))
		}
	}
	return samePosition
}

// Clone implements [Encoder].
func (e *Records[R]) Clone() Encoder {
	c := &Records[R]{schema{limit: e.limit, columns: slices.Clone(e.columns), folded: e.folded.clone(), features: e.features.clone()}}
	c.Commit()
	return c
}

// Commit implements [Encoder].
func (s *schema) Commit() {
	s.committed.columns, s.committed.features = append(s.committed.columns[:0], s.columns...), s.Len()
}

// Undo implements [Encoder].
func (s *schema) Undo() {
	s.columns = append(s.columns[:0], s.committed.columns...)
	s.folded.truncate(len(s.columns))
	s.features.truncate(s.committed.features)
}

// Rows implements [EncoderOf].
func (e *Records[R]) Rows(x []R) Rows {
	return &recordRows{schema: &e.schema, x: unsafe.Slice((*record)(unsafe.Pointer(unsafe.SliceData(x))), len(x))}
}
