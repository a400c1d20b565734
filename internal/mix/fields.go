package mix

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// The key of a field's feature is its number in two bytes, one of these, and any value.
const (
	quantityPart = iota
	missingPart
	valuePart
)

// uniteFields matches the fields of records by name. A field that a model ignores takes
// the kind that another gave it, unless it holds ids.
func (m *mixer) uniteFields(limit int) error {
	numbers, keys := make(map[string]int), make(map[*Model][]string)
	var medians []median
	for _, s := range m.all() {
		for _, field := range s.Fields {
			name := cell.Fold(string(field.Name))
			j, known := numbers[name]
			if !known {
				j, numbers[name] = len(numbers), len(numbers)
				m.result.Fields, medians = append(m.result.Fields, modelfile.Field{Name: field.Name, Kind: modelfile.Ignored}), append(medians, median{})
			}
			if len(numbers) > modelfile.MaxFields {
				return fmt.Errorf("%w: Merge: the shards have over %d columns between them", fault.ErrTooLarge, modelfile.MaxFields)
			}
			if field.Kind == modelfile.Ignored {
				continue
			}
			if kind := m.result.Fields[j].Kind; kind != modelfile.Ignored && kind != field.Kind {
				return fmt.Errorf("%w: Merge: column %.40q is a %s in one shard and a %s in another; train on a sample of all the rows before cloning",
					fault.ErrShape, field.Name, kind, field.Kind)
			}
			m.result.Fields[j].Kind, keys[s] = field.Kind, appendKeys(keys[s], j, field)
			medians[j].add(field.Median, s == m.base)
		}
	}
	for j := range medians {
		m.result.Fields[j].Median = medians[j].result()
	}
	for _, name := range m.idFields() {
		m.result.Fields[numbers[name]].Kind = modelfile.Ignored
	}
	fieldOf := func(key string) *modelfile.Field { return &m.result.Fields[int(key[0])<<8|int(key[1])] }
	learned := func(s *Model) []string {
		return slices.DeleteFunc(slices.Clone(keys[s]), func(key string) bool { return fieldOf(key).Kind == modelfile.Ignored })
	}
	united := unite(m.all(), limit, learned, func(key string) bool { return key[2] != valuePart })
	for _, key := range united {
		if field := fieldOf(key); key[2] == valuePart {
			field.Values = append(field.Values, modelfile.Text(key[3:]))
		}
	}
	for _, s := range m.all() {
		s.positions = locate(keys[s], united) // with the features of ids as dropped
	}
	if limit > 0 && m.result.Len() > limit {
		return fmt.Errorf("%w: Merge: the shards' columns need %d features, past WithMaxFeatures(%d)", fault.ErrTooLarge, m.result.Len(), limit)
	}
	return nil
}

func appendKeys(keys []string, j int, field modelfile.Field) []string {
	key := func(part byte) string { return string([]byte{byte(j >> 8), byte(j), part}) }
	if field.Kind == modelfile.Quantity {
		keys = append(keys, key(quantityPart))
	}
	keys = append(keys, key(missingPart))
	for _, value := range field.Values {
		keys = append(keys, key(valuePart)+string(value))
	}
	return keys
}

// A median mixes the usual values of one quantity.
type median struct {
	usual, width   mean
	inBase, gained uint64
}

func (m *median) add(of modelfile.Median, isBase bool) {
	if isBase {
		m.inBase = of.Count
	}
	gained := own(of.Count, m.inBase)
	m.gained += gained
	m.usual.add(of.Usual, float64(gained))
	m.width.add(of.Width, float64(gained))
}

func (m *median) result() modelfile.Median {
	return modelfile.Median{Usual: m.usual.value, Width: m.width.value, Count: m.inBase + m.gained}
}

// idFields returns the folded names of the columns that only shards too small to tell
// have taken for categories, and that hold ids: a larger shard has found that they do, or
// their values hardly repeat from one small shard to another.
func (m *mixer) idFields() (names []string) {
	type evidence struct {
		learned, ignored bool // by the base, or by a shard that could tell
		listed           int
		distinct         map[modelfile.Text]bool
	}
	columns := make(map[string]*evidence)
	for _, s := range m.all() {
		couldTell := sum(s.Training.ClassRows)-sum(m.base.Training.ClassRows) >= cell.FewestIDs || len(s.Training.ClassRows) == 0
		for _, field := range s.Fields {
			name := cell.Fold(string(field.Name))
			if columns[name] == nil {
				columns[name] = &evidence{distinct: make(map[modelfile.Text]bool)}
			}
			switch e := columns[name]; {
			case field.Kind == modelfile.Ignored:
				e.ignored = true
			case field.Kind != modelfile.Category || s == m.base || couldTell:
				e.learned = true
			default:
				e.listed += len(field.Values)
				for _, value := range field.Values {
					e.distinct[value] = true
				}
			}
		}
	}
	for name, e := range columns {
		if !e.learned && (e.ignored || cell.AreIDs(e.listed, len(e.distinct))) {
			names = append(names, name)
		}
	}
	return names
}
