package record

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
)

// A field is a saved column. Its features are those of its kind, and then one for each of its values.
type field struct {
	Name   saved.Text  `json:"name"`
	Kind   string      `json:"kind"`
	Values saved.Texts `json:"values,omitempty"`
	median
}

// valuesAmong returns, for each of so many columns, the values that some keys have.
func valuesAmong(keys []string, columns int) []saved.Texts {
	values := make([]saved.Texts, columns)
	for _, key := range keys {
		if j, p, value := splitKey(key); p == valuePart {
			values[j] = append(values[j], saved.Text(value))
		}
	}
	return values
}

func (s *schema) Save(to *feature.Saved, listed []uint32) {
	var fields []field
	for j, values := range valuesAmong(feature.Keys(listed, s.features.Name), len(s.columns)) {
		c := &s.columns[j]
		fields = append(fields, field{saved.Text(c.name), c.kind.String(), values, c.median})
	}
	to.Fields = saved.List(fields)
}

func (s *schema) Load(from *feature.Saved, _ feature.RestOfFile) (feature.Moves, error) {
	fields, err := saved.Read[[]field](from.Fields)
	if err != nil {
		return nil, err
	}
	if len(fields) > MaxColumns {
		return nil, saved.Invalid("there are over %d fields", MaxColumns)
	}
	for _, f := range fields {
		if err := s.load(f); err != nil {
			return nil, err
		}
	}
	from.Fields = nil
	return nil, s.limit.CheckSaved(s.Len())
}

func (s *schema) load(f field) error {
	at := slices.IndexFunc(kinds[:], func(k kind) bool { return k.String() == f.Kind })
	if at < 0 {
		return saved.Invalid("field %.40q is of the unknown kind %.40q", f.Name, f.Kind)
	}
	_, isRepeated := s.folded.Find(Fold(string(f.Name)))
	switch _, hasValues := kinds[at].values(); {
	case isRepeated:
		return saved.Invalid("field %.40q is repeated", f.Name)
	case !saved.Rising(f.Values) || !hasValues && len(f.Values) > 0:
		return saved.Invalid("the values of field %.40q are out of order, repeated or out of place", f.Name)
	case math.Abs(f.Usual) > saved.Largest || f.Width < 0 || f.Width > saved.Largest || f.Count > saved.MostRows:
		return saved.Invalid("field %.40q cannot describe any values", f.Name)
	}
	s.addColumn(column{name: string(f.Name), kind: kinds[at], median: f.median}, f.Values)
	return nil
}
