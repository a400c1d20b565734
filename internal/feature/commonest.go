package feature

import (
	"cmp"
	"slices"
)

// A tally counts the new features of a call, so that a vocabulary with little
// room can keep the commonest.
type tally[K comparable] struct {
	places map[K]int
	keys   []K
	counts []int
}

// needsTally reports whether rows with so many entries might not all fit a
// vocabulary, though some would.
func (l Limit) needsTally(features, rows, entries int) bool {
	return rows > 1 && l.Allows(features+1) && !l.Allows(features+entries)
}

func (t *tally[K]) add(key K) {
	place, seen := t.places[key]
	if !seen {
		if t.places == nil {
			t.places = make(map[K]int)
		}
		place = len(t.keys)
		t.places[key], t.keys, t.counts = place, append(t.keys, key), append(t.counts, 0)
	}
	t.counts[place]++
}

// commonest returns at most n keys. Of those that are as common, the first to come win.
func (t *tally[K]) commonest(n int) []K {
	order := UpTo(len(t.keys))
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Or(cmp.Compare(t.counts[b], t.counts[a]), cmp.Compare(a, b)) })
	keys := make([]K, min(n, len(order)))
	for i := range keys {
		keys[i] = t.keys[order[i]]
	}
	return keys
}
