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

// DropUsurpers forgets the gaps of any column that has had two or more of them, and nothing
// else, in the rows up to a model's nth. It calls restart with the bulk that they make.
func (l *List) DropUsurpers(n uint64, restart func(slot int, middle, width float64)) {
	for i := 0; i < len(*l); i++ {
		g := (*l)[i]
		if g.RunStart == 0 || g.RunEnd+1 < n || g.RunEnd+1 < g.RunStart+longRun {
			continue
		}
		low, high := g.Value, g.Value
		for _, other := range l.of(g.Slot) {
			if other.RunEnd > g.RunEnd-longRun {
				low, high = min(low, other.Value), max(high, other.Value)
			}
		}
		if low < high && high-low < 0x1p500 && max(-low, high) < 0x1p500 {
			restart(g.Slot, low+(high-low)/2, high-low)
			*l, i = slices.DeleteFunc(slices.Clone(*l), func(other Gap) bool { return other.Slot == g.Slot }), -1
		}
	}
}
