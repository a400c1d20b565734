// Package gap finds the numbers that stand for "not known", such as -9999, and fills them in.
//
// A gap is a value that lies far outside the rest of its column and repeats exactly.
// Taken as a quantity it would widen the column, and decide the score of every row
// that holds it. So a scaled model keeps a list of its gaps, leaves them out of its
// statistics, and reads each as an ordinary value, its fill, both to learn and to predict.
//
// Gaps are found in two ways, and on less proof if they are all nines.
// [List.Sight] notices a far value that comes again and again in a column whose width is
// known. But a gap that is common from the start would never let the width be known. So
// [List.Search] also looks at the two ends of each column in a sample of a call's rows,
// and an [Opening] at those of a stream's first rows.
package gap

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Gap says to read Value, in the feature of a slot, as Fill, which lies Lean widths from
// the middle of its column. It is saved as it is, with a position for its slot.
type Gap struct {
	Slot  int     `json:"at"`
	Value float64 `json:"value"`
	Fill  float64 `json:"fill"`
	Lean  float64 `json:"lean,omitempty"`
	Urge
	// The numbers of the first and the last row of the latest run that had this gap, and nothing but gaps for its feature.
	RunStart uint64 `json:"run_start,omitempty"`
	RunEnd   uint64 `json:"run_end,omitempty"`
}

// mostGaps is the limit on the gaps of one feature.
const mostGaps = 4

// isReal reports whether the value has proved to be a quantity after all. It then stays
// in the list only so as not to be taken for a gap again.
func (g *Gap) isReal() bool { return g.Fill == g.Value }

// A List is gaps in the order of their slots and values. Every change but [List.Nudge]
// makes a new list, so that an old one can be kept for an undo.
type List []Gap

// of returns the gaps of a slot.
func (l List) of(slot int) List {
	start, _ := slices.BinarySearchFunc(l, slot, func(g Gap, slot int) int { return g.Slot - slot })
	end := start
	for end < len(l) && l[end].Slot == slot {
		end++
	}
	return l[start:end]
}

// Has reports whether a slot has any gap.
func (l List) Has(slot int) bool { return len(l) > 0 && len(l.of(slot)) > 0 }

// index returns the place of a value among the gaps of one slot, or -1.
func (l List) index(v float64) int {
	return slices.IndexFunc(l, func(g Gap) bool { return g.Value == v })
}

// Read returns what a value in a slot is read as, and whether it is a gap.
func (l List) Read(slot int, v float64) (value float64, isGap bool) {
	gaps := l.of(slot)
	if at := gaps.index(v); at >= 0 {
		return gaps[at].Fill, true
	}
	return v, false
}

// Fill replaces the gaps of a row that has just been read.
func (l List) Fill(x *feature.Row) {
	x.Gaps = x.Gaps[:0]
	if len(l) == 0 {
		return
	}
	if x.IsDense() {
		for _, g := range l {
			if x.Values[g.Slot] == g.Value && !g.isReal() {
				x.FillIn(g.Slot, g.Fill)
			}
		}
		return
	}
	for i, slot := range x.Slots {
		if fill, isGap := l.Read(int(slot), x.Values[i]); isGap && fill != x.Values[i] {
			x.FillIn(i, fill)
		}
	}
}

// Add puts gaps into the list, but for those that it has or that their slots have no room for.
func (l *List) Add(gaps ...Gap) {
	if len(gaps) == 0 {
		return
	}
	all, next := slices.Concat(*l, gaps), List{}
	slices.SortStableFunc(all, func(a, b Gap) int { return a.Slot - b.Slot })
	for _, g := range all {
		if _, has := next.Read(g.Slot, g.Value); !has && len(next.of(g.Slot)) < mostGaps {
			next = append(next, g)
		}
	}
	slices.SortStableFunc(next, compare)
	*l = next
}

func compare(a, b Gap) int { return cmp.Or(cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Value, b.Value)) }

func newGap(slot int, value, fill float64) Gap {
	return Gap{Slot: slot, Value: simd.PlainZero(value), Fill: fill}
}

// Sight notes a value that is beyond its column's fences, and reports whether it has
// made it a gap. That takes several far values in a row that are the same. suspect is the
// column's memory of its far values: a count, and a short hash that does not give the value away.
func (l *List) Sight(suspect *float64, slot int, v, middle, width float64) (isGap bool) {
	hash := (math.Float64bits(v) ^ math.Float64bits(v)>>32) * 0x9e3779b97f4a7c15 >> 48
	sightings := uint64(1)
	if known := uint64(*suspect); known/mostSightings == hash {
		sightings += known % mostSightings
	}
	needs := proofFor(v)
	if sightings < needs.sightings && (sightings < needs.sightingsFromAfar || !IsVeryFar(v-middle, width)) {
		*suspect = float64(hash*mostSightings + sightings)
		return false
	}
	l.Add(newGap(slot, v, middle))
	*suspect = 0
	return true
}

// IsVeryFar reports whether a value's offset from the middle of its column is more than a heavy tail would often give.
func IsVeryFar(offset, width float64) bool { return math.Abs(offset) > simd.Fence*simd.Fence*width }

// HasRepeated reports whether the value that [List.Sight] last noted in a suspect had come before.
func HasRepeated(suspect float64) bool { return uint64(suspect)%mostSightings > 1 }

// A Bulk gives the middle and the width of a slot's values, its gaps aside.
type Bulk func(slot int) (middle, width float64)

// Follow keeps each fill in its place in a column that moves, and forgets the gaps
// that their columns have grown to include, as after a change of unit.
func (l *List) Follow(bulk Bulk) {
	place := func(g Gap) (fill float64, isFar, hasMoved bool) {
		middle, width := bulk(g.Slot)
		fill = g.Fill // which, if it is far out, is more like a value of its own
		if math.Abs(g.Lean) <= mostLean {
			fill = middle + float64(g.Lean*width)
		}
		return fill, math.Abs(g.Value-middle) > simd.Fence/2*width, math.Abs(fill-g.Fill) > width/8
	}
	if !slices.ContainsFunc(*l, func(g Gap) bool { _, isFar, hasMoved := place(g); return hasMoved || !isFar }) {
		return
	}
	var next List
	for _, g := range *l {
		if fill, isFar, _ := place(g); isFar {
			g.Fill = fill
			next = append(next, g)
		}
	}
	*l = next
}

// Moved returns a copy of the list for features that have moved.
func (l List) Moved(moves feature.Moves) (moved List) {
	for _, g := range l {
		g.Slot = moves.Of(g.Slot)
		if g.Slot != feature.Dropped {
			moved = append(moved, g)
		}
	}
	slices.SortStableFunc(moved, compare)
	return moved
}

// Check verifies a list that was read from a file.
func (l List) Check(isQuantity func(position int) bool) error {
	for i, g := range l {
		switch {
		case !isQuantity(g.Slot):
			return saved.Invalid("gap %d is not at a quantity", i)
		case i > 0 && compare(l[i-1], g) >= 0, i >= mostGaps && l[i-mostGaps].Slot == g.Slot:
			return saved.Invalid("gap %d is out of order, or one too many for its feature", i)
		case math.Abs(g.Fill) > saved.Largest || math.Abs(g.Lean) > saved.Largest:
			return saved.Invalid("gap %d has a fill or a lean that is out of range", i)
		}
	}
	return nil
}
