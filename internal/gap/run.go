package gap

import "slices"

// When a column of a few different values changes its unit, each of the new ones looks like
// a gap. What tells them from gaps is that the column has nothing else, row after row.

// longRun is how many rows that takes.
const longRun = 64

// noteRun notes that the rows numbered from first to last had nothing in a slot but its
// gaps, which are the list, and that the given one was among them.
func (l List) noteRun(at int, first, last uint64) {
	start := first
	for _, g := range l {
		if g.RunEnd+1 >= first && g.RunStart > 0 {
			start = min(start, g.RunStart)
		}
	}
	l[at].RunStart, l[at].RunEnd = start, last
}

// A Spread is the middle of some values, and their width.
type Spread struct{ Middle, Width float64 }

// DropUsurpers forgets the gaps of any column that has had two or more of them, and nothing
// else, in the rows up to a model's nth. It returns the spread that they make, by slot.
func (l *List) DropUsurpers(n uint64) (spreads map[int]Spread) {
	for _, g := range *l {
		if g.RunStart == 0 || g.RunEnd+1 < n || g.RunEnd+1 < g.RunStart+longRun {
			continue
		}
		low, high := g.Value, g.Value
		for _, other := range l.of(g.Slot) {
			if other.RunEnd > g.RunEnd-longRun {
				low, high = min(low, other.Value), max(high, other.Value)
			}
		}
		if low < high && max(-low, high) < 0x1p499 {
			if spreads == nil {
				spreads = make(map[int]Spread)
			}
			spreads[g.Slot] = Spread{low + float64((high-low)/2), high - low}
		}
	}
	if spreads != nil {
		*l = slices.DeleteFunc(slices.Clone(*l), func(g Gap) bool { return spreads[g.Slot].Width > 0 })
	}
	return spreads
}
