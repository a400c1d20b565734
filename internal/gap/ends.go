package gap

import (
	"math"
	"slices"
)

// An ends sums up a column by its four least and its four greatest distinct values.
// That is enough to tell a gap by, however common it is. It is laid out as a saved one.
type ends [suspectAt + 1]float64

const (
	endValues = 8
	// The places of what follows the values, which rise, and the count of each.
	seenAt    = 2 * endValues // how many values have been added
	suspectAt = seenAt + 1    // see [List.Sight]
)

// lists returns the distinct values, and how often each has come.
func (e *ends) lists() (values, counts []float64) {
	n := endValues
	for n > 0 && e[endValues+n-1] == 0 {
		n--
	}
	return e[:n], e[endValues:][:n]
}

func (e *ends) add(v float64) {
	e[seenAt]++
	if isFull := e[seenAt-1] > 0; !isFull || v <= e[endValues/2-1] || v >= e[endValues/2] { // which few values are
		e.insert(v)
	}
}

// addIndicator takes in a 0 or 1 of a sparse feature that has had another value. It is 0 wherever it is absent.
func (e *ends) addIndicator(v float64) {
	e.add(v)
	if values, _ := e.lists(); len(values) == 2 {
		e.add(1 - v)
	}
}

func (e *ends) insert(v float64) {
	values, counts := e.lists()
	at, found := slices.BinarySearch(values, v)
	if found {
		counts[at]++
		return
	}
	if len(values) == endValues { // so the innermost on that side makes way
		out := endValues/2 - 1
		if at > endValues/2 {
			out, at = out+1, at-1
		}
		values, counts = slices.Delete(values, out, out+1), slices.Delete(counts, out, out+1)
	}
	values, counts = values[:len(values)+1], counts[:len(counts)+1]
	copy(values[at+1:], values[at:])
	copy(counts[at+1:], counts[at:])
	values[at], counts[at] = v, 1
}

// judge reports whether a value is a gap: it repeats, and lies far from the others. It also returns their middle and width.
func (e *ends) judge(v float64, needs proof) (middle, width float64, isGap bool) {
	values, counts := e.lists()
	at, found := slices.BinarySearch(values, v)
	if !found || len(values) < 3 || counts[at] < needs.copies || e[seenAt]-counts[at] < needs.others {
		return 0, 0, false
	}
	// A value that most rows have is the column's usual one, as 0 is a pixel's,
	// unless many different values show the rest to be a column of their own.
	isFull := len(values) == endValues
	if counts[at] > needs.mostShare*e[seenAt] && (!isFull || v == 0) {
		return 0, 0, false
	}
	low, high, ranges := values[0], values[len(values)-1], needs.rangesOfFew
	switch {
	case isFull: // leave out a second gap, or a wild value
		low, high, ranges = values[2], values[endValues-3], needs.ranges
	case at == 0:
		low = values[1]
	case at == len(values)-1:
		high = values[at-1]
	}
	middle = float64(low/2) + float64(high/2)
	return middle, float64(high/2) - float64(low/2), math.Abs(v-middle) > ranges*(high-low)
}
