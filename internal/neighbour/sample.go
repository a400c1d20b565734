package neighbour

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
)

const (
	sampleSize     = 4096 // rows
	mostIndicators = 256  // of records: the commonest
)

// A rowSource is rows as an encoder's base reads them, and their classes.
type rowSource struct {
	rows    int
	read    func(i int, r *feature.Row) (ok bool)
	classes []uint16
}

var errBadRow = errors.New("a row is malformed or not finite")

// sample returns at most so many rows from all over a source, and how many of their columns are quantities.
func (k *keeper) sample(from rowSource, most int) (s sample, quantities int, err error) {
	var r feature.Row
	rows := feature.SpreadOut(from.rows, min(from.rows, most, max(256, 1<<22/k.base.Len())))
	counts := make([]int, k.base.Len()) // of each indicator; a quantity outranks them all
	for _, i := range rows {
		if !from.read(i, &r) {
			return s, 0, errBadRow
		}
		for at := range r.Values {
			if slot := r.Slot(at); r.Slots != nil && at >= r.Quantities {
				counts[slot] = min(counts[slot], math.MaxInt32-1) + 1
			} else if counts[slot] == 0 {
				counts[slot], quantities = math.MaxInt32, quantities+1
			}
		}
		s.Classes = append(s.Classes, from.classes[i])
	}
	s.Slots = k.commonest(counts, quantities+mostIndicators)
	places := make([]int, len(counts)) // each slot's column, plus 1
	for j, slot := range s.Slots {
		places[slot], s.Values = j+1, append(s.Values, make([]float64, len(rows)))
	}
	for n, i := range rows {
		from.read(i, &r)
		for at, v := range r.Values {
			if j := places[r.Slot(at)]; j > 0 {
				s.Values[j-1][n] = v
			}
		}
	}
	return s, quantities, nil
}

// commonest returns at most so many of the base's slots that have a count, and at least one.
// They are in the base's order, which does not depend on the slots, and so are ties.
func (k *keeper) commonest(counts []int, most int) (slots []int) {
	order := k.base.List(feature.All)
	ranked := slices.SortedStableFunc(slices.Values(order), func(a, b uint32) int { return cmp.Compare(counts[b], counts[a]) })
	chosen := make([]bool, len(counts))
	for rank, slot := range ranked[:min(len(ranked), most)] {
		chosen[slot] = counts[slot] > 0 || rank == 0
	}
	for _, slot := range order {
		if chosen[slot] {
			slots = append(slots, int(slot))
		}
	}
	return slots
}
