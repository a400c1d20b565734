package feature

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/parallel"
)

// Moves gives the new place of each feature, by its old one. A place is a slot, or a
// position in a file. With nil, no feature moves.
type Moves []int32

// Dropped is the new place of a feature that has none.
const Dropped = -2

// Of returns the new place for an old one.
func (m Moves) Of(old int) int {
	if m == nil {
		return old
	}
	return int(m[old])
}

// Count returns how many old places there are, for moves that lead to the slots of an encoder.
func (m Moves) Count(to Encoder) int {
	if m == nil {
		return to.Len()
	}
	return len(m)
}

// Then follows the moves with others, in place.
func (m Moves) Then(next Moves) Moves {
	for old, place := range m {
		if place != Dropped {
			m[old] = int32(next.Of(int(place)))
		}
	}
	return m
}

// A Listing is some of the slots of an encoder, as its List gave them.
type Listing struct {
	Encoder Encoder
	Slots   []uint32
	OwnRows float64 // of a shard: how many rows it has learned since it was copied, or +Inf if that is not known
}

// Positions returns the place of each slot in the listing.
func (l Listing) Positions() Moves {
	moves := slices.Repeat(Moves{Dropped}, l.Encoder.Len())
	for position, slot := range l.Slots {
		moves[slot] = int32(position)
	}
	return moves
}

// All wants every slot.
func All(int) bool { return true }

// SortedSlots returns the wanted ones among n slots, in the order of their keys.
func SortedSlots[K cmp.Ordered](n int, wanted func(slot int) bool, key func(slot int) K) []uint32 {
	type pair struct {
		key  K
		slot uint32
	}
	pairs := make([]pair, 0, n)
	for slot := range n {
		if wanted(slot) {
			pairs = append(pairs, pair{key(slot), uint32(slot)})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		if a.key < b.key { // keys are distinct
			return -1
		}
		return 1
	})
	slots := make([]uint32, len(pairs))
	for i, p := range pairs {
		slots[i] = p.slot
	}
	return slots
}

// Keys returns the key of each listed slot.
func Keys[K any](slots []uint32, key func(slot int) K) []K {
	keys := make([]K, len(slots))
	for i, slot := range slots {
		keys[i] = key(int(slot))
	}
	return keys
}

// Unite returns the keys of some listings, sorted, and for each listing where its slots are among
// those. keysOf returns the keys of one. Past a limit it keeps those of the first and
// the needed ones, and then those that most listings have.
func Unite[K cmp.Ordered](from []Listing, limit Limit, keysOf func(listing int) []K, needed func(K) bool) ([]K, []Moves) {
	lists, moves := make([][]K, len(from)), make([]Moves, len(from))
	eachListing := parallel.Over(len(from), 16*min(len(from[len(from)-1].Slots), 1<<16))
	eachListing.Each(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			lists[i] = keysOf(i)
		}
	})
	shared := slices.Sorted(slices.Values(lists[min(1, len(from)-1)])) // a shard's keys are most of any other's
	all := slices.Clone(shared)
	for _, keys := range lists {
		for i, place := range locate(keys, shared) {
			if place == Dropped {
				all = append(all, keys[i])
			}
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if !limit.Allows(len(all)) {
		all = mostShared(all, lists, int(limit), needed)
	}
	eachListing.Each(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			moves[i] = from[i].Positions().Then(locate(lists[i], all))
		}
	})
	return all, moves
}

func mostShared[K cmp.Ordered](all []K, lists [][]K, limit int, needed func(K) bool) (kept []K) {
	votes, ranked := make([]int, len(all)), UpTo(len(all))
	for i, keys := range lists {
		for _, place := range locate(keys, all) {
			votes[place]++
			if i == 0 || needed != nil && needed(all[place]) {
				votes[place] += len(lists)
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b uint32) int { return votes[b] - votes[a] })
	for rank, place := range ranked {
		if rank < limit || votes[place] > len(lists) {
			kept = append(kept, all[place])
		}
	}
	slices.Sort(kept)
	return kept
}

// locate returns the place of each key in a sorted list. It is quickest if they come in its order.
func locate[K cmp.Ordered](keys, in []K) Moves {
	places, next := make(Moves, len(keys)), 0
	for i, key := range keys {
		found := next < len(in) && in[next] == key
		if !found {
			next, found = slices.BinarySearch(in, key)
		}
		places[i] = Dropped
		if found {
			places[i] = int32(next)
			next++
		}
	}
	return places
}
