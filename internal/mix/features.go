package mix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
)

// dropped is the position of a feature for which the result has no room.
const dropped = -1

// uniteFeatures gives the result every model's features.
func (m *mixer) uniteFeatures(limit int) error {
	switch f := m.result; f.Input {
	case modelfile.Sparse:
		f.Indices = unite(m.all(), limit, func(s *Model) []uint32 { return s.Indices }, nil)
	case modelfile.Named:
		f.Names = unite(m.all(), limit, func(s *Model) []modelfile.Text { return s.Names }, nil)
	case modelfile.Record:
		return m.uniteFields(limit)
	default:
		return m.uniteColumns()
	}
	return nil
}

func (m *mixer) uniteColumns() error {
	for _, s := range m.all() {
		m.result.Columns = cmp.Or(m.result.Columns, s.Columns)
		if s.Columns != 0 && s.Columns != m.result.Columns {
			return fmt.Errorf("%w: Merge: one model has %d columns and another %d", fault.ErrShape, m.result.Columns, s.Columns)
		}
		s.positions = make([]int, s.Columns)
		for j := range s.positions {
			s.positions[j] = j
		}
	}
	return nil
}

// unite returns the sorted keys of the models, the base first, and sets their positions.
// Past a limit it keeps the base's keys and the needed ones, and then those that most models have.
func unite[K cmp.Ordered](models []*Model, limit int, keysOf func(*Model) []K, needed func(K) bool) []K {
	lead := slices.Sorted(slices.Values(keysOf(models[1])))
	all := slices.Clone(lead)
	for _, s := range models {
		keys := keysOf(s)
		for i, position := range locate(keys, lead) {
			if position == dropped {
				all = append(all, keys[i])
			}
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if limit > 0 && len(all) > limit {
		all = commonest(all, models, limit, keysOf, needed)
	}
	parallel.Over(len(models), 16*min(len(all), 1<<16)).Each(func(lo, hi int) {
		for _, s := range models[lo:hi] {
			s.positions = locate(keysOf(s), all)
		}
	})
	return all
}

func commonest[K cmp.Ordered](all []K, models []*Model, limit int, keysOf func(*Model) []K, needed func(K) bool) []K {
	votes, ranked := make([]int, len(all)), locate(all, all)
	for i, s := range models {
		for _, position := range locate(keysOf(s), all) {
			votes[position]++
			if i == 0 || needed != nil && needed(all[position]) {
				votes[position] += len(models)
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return votes[b] - votes[a] })
	var kept []K
	for rank, position := range ranked {
		if rank < limit || votes[position] > len(models) {
			kept = append(kept, all[position])
		}
	}
	slices.Sort(kept)
	return kept
}

// locate returns the position of each key in a sorted list. It is quickest if they come in its order.
func locate[K cmp.Ordered](keys, in []K) []int {
	positions, next := make([]int, len(keys)), 0
	for i, key := range keys {
		found := next < len(in) && in[next] == key
		if !found {
			next, found = slices.BinarySearch(in, key)
		}
		positions[i] = dropped
		if found {
			positions[i] = next
			next++
		}
	}
	return positions
}

// The key of a field's feature is its number in two bytes, one of these, and any value.
const (
	quantityPart = iota
	missingPart
	valuePart
)

// uniteFields matches the fields of records by name. A field that a model ignores takes the kind that another gave it.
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
	for _, key := range unite(m.all(), limit, func(s *Model) []string { return keys[s] }, func(key string) bool { return key[2] != valuePart }) {
		if field := &m.result.Fields[int(key[0])<<8|int(key[1])]; key[2] == valuePart {
			field.Values = append(field.Values, modelfile.Text(key[3:]))
		}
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

// uniteGaps gives the result every shard's gaps, each filled as the first shard that has it fills it.
func (m *mixer) uniteGaps() {
	var gaps gap.List
	for _, s := range m.shards {
		for _, g := range s.Gaps {
			if at := s.positions[g.At]; at != dropped {
				gaps = gaps.With(gap.Gap{Slot: at, Filling: g.Filling})
			}
		}
	}
	for _, g := range gaps {
		m.result.Gaps = append(m.result.Gaps, modelfile.Gap{At: g.Slot, Filling: g.Filling})
	}
}
