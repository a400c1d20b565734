package mix

import (
	"cmp"
	"fmt"
	"slices"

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

// uniteGaps gives the result every shard's gaps, each filled as the first shard that has it fills it.
func (m *mixer) uniteGaps() {
	var all, gaps gap.List
	for _, s := range m.shards {
		for _, g := range s.Gaps {
			if at := s.positions[g.At]; at != dropped {
				all = append(all, gap.Gap{Slot: at, Filling: g.Filling})
			}
		}
	}
	gaps.Add(all...)
	for _, g := range gaps {
		m.result.Gaps = append(m.result.Gaps, modelfile.Gap{At: g.Slot, Filling: g.Filling})
	}
}
