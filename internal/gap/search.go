package gap

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/journal"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// Searched is how many rows it takes to show any gap that is common enough to hide its column's width.
const Searched = 128

// Search adds the gaps that a sample of admitted rows shows.
func (l *List) Search(rows feature.Rows) {
	if float64(rows.Len()) <= lightProof.others {
		return
	}
	var x feature.Row
	var columns []ends
	var slots []uint32             // of the columns, if the rows are not dense
	places := make(map[uint32]int) // and the inverse
	for _, i := range feature.SpreadOut(rows.Len(), min(rows.Len(), Searched, max(rows.Len()/32, Searched/2))) {
		if !rows.Read(i, &x) || !simd.Finite(x.Values) {
			return // and the scale says what is wrong
		}
		if x.Slots == nil {
			columns = append(columns, make([]ends, max(len(x.Values)-len(columns), 0))...)
			for j, v := range x.Values {
				columns[j].add(v)
			}
		}
		for j, slot := range x.Slots {
			place, seen := places[slot]
			switch {
			case !isIndicator(&x, j):
				if !seen {
					place, places[slot], slots, columns = len(slots), len(slots), append(slots, slot), append(columns, ends{})
				}
				columns[place].add(x.Values[j])
			case seen:
				columns[place].addIndicator(x.Values[j])
			}
		}
	}
	var found []Gap
	for j := range columns {
		values, _ := columns[j].lists()
		for _, v := range values {
			if middle, _, isGap := columns[j].judge(v, proofFor(v)); isGap {
				found = append(found, newGap((&simd.Entries{Slots: slots}).Slot(j), v, middle))
			}
		}
	}
	l.Add(found...)
}

// isIndicator reports whether an entry says no more than that its feature is present or absent.
func isIndicator(x *feature.Row, entry int) bool {
	return x.Slots != nil && entry >= x.Quantities && (x.Values[entry] == 0 || x.Values[entry] == 1)
}

// An Opening is [List.Search] for a model whose first rows come in small calls. It
// is saved until they have all come, and so holds their values only to a few digits.
type Opening struct{ journal.Array }

func (o *Opening) at(slot int) *ends { return (*ends)(o.Data[slot*len(ends{}):]) }

// Search takes in an observed row, for a model that has so many features.
// As a gap that it finds has widened its column, it calls restart with the column's true bulk.
func (o *Opening) Search(x *feature.Row, features int, gaps *List, restart func(slot int, middle, width float64)) {
	o.Grow(features * len(ends{}))
	for j, v := range x.Values {
		slot := x.Slot(j)
		e, blurred := o.at(slot), simd.PlainZero(simd.Blur(simd.Within(v, 0, 0x1p499)))
		if isIndicator(x, j) && e[seenAt] == 0 {
			continue
		}
		o.Keep(slot*len(ends{}), len(ends{}))
		if isIndicator(x, j) {
			e.addIndicator(simd.PlainZero(v))
			continue
		}
		e.add(blurred)
		_, known := gaps.Read(slot, v)
		middle, width, isGap := e.judge(blurred, proofFor(v))
		if isGap && !known && gaps.Sight(&e[suspectAt], slot, v, middle, 0) { // which tells a repeat from a value that rounds the same
			restart(slot, middle, width)
		}
	}
}

// Moved returns a committed copy for features that have moved.
func (o *Opening) Moved(moves feature.Moves) *Opening {
	return &Opening{o.Array.Moved(len(ends{}), moves.Of)}
}

// SavedEnds is what a model's first rows have shown of the feature at a position.
type SavedEnds struct {
	At      int           `json:"at"`
	Numbers saved.Numbers `json:"ends"`
}

// Save returns the ends of the listed slots.
func (o *Opening) Save(listed []uint32) (all []SavedEnds) {
	for position, slot := range listed {
		if int(slot) < len(o.Data)/len(ends{}) && o.at(int(slot))[seenAt] > 0 {
			all = append(all, SavedEnds{position, o.at(int(slot))[:]})
		}
	}
	return all
}

// Load checks what [Opening.Save] wrote, and takes it into an empty opening.
func (o *Opening) Load(all []SavedEnds, slots feature.Moves, isQuantity func(position int) bool) error {
	for _, e := range all {
		if !isQuantity(e.At) || len(e.Numbers) != len(ends{}) ||
			!saved.Within(-saved.Largest, saved.Largest, e.Numbers) || !saved.Within(0, 1<<32, e.Numbers[endValues:]) {
			return saved.Invalid(`"opening" cannot describe the feature at %d`, e.At)
		}
		o.Grow((slots.Of(e.At) + 1) * len(ends{}))
		*o.at(slots.Of(e.At)) = ends(e.Numbers)
	}
	return nil
}
