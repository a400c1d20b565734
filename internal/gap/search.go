package gap

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/journal"
	"github.com/perceptron/perceptron/internal/modelfile"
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
	o.Grow(max(len(o.Data), features*len(ends{})))
	for j, v := range x.Values {
		slot := x.Slot(j)
		e, blurred := o.at(slot), simd.Blur(simd.Within(v, 0, 0x1p499))+0
		if isIndicator(x, j) && e[seenAt] == 0 {
			continue
		}
		o.Keep(slot*len(ends{}), len(ends{}))
		if isIndicator(x, j) {
			e.addIndicator(v + 0)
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

// Save lists the ends of the given slots, which are in a file's order.
func (o *Opening) Save(slots []uint32) (saved []modelfile.Ends) {
	for position := 0; position < len(slots) && len(o.Data) > 0; position++ {
		if slot := int(slots[position]); slot*len(ends{}) < len(o.Data) && o.at(slot)[seenAt] > 0 {
			saved = append(saved, modelfile.Ends{At: position, Numbers: o.at(slot)[:]})
		}
	}
	return saved
}

// Load is the inverse of [Opening.Save], into an empty opening.
func (o *Opening) Load(saved []modelfile.Ends, slotAt func(position int) int) {
	for _, e := range saved {
		slot := slotAt(e.At)
		o.Grow(max(len(o.Data), (slot+1)*len(ends{})))
		*o.at(slot) = ends(e.Numbers)
	}
}
