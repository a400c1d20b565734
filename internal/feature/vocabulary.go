package feature

import (
	"cmp"
	"slices"
)

// A Limit caps the features of a vocabulary. 0 is no limit.
type Limit int

// Allows reports whether so many features are within the limit.
func (l Limit) Allows(features int) bool { return l == 0 || features <= int(l) }

// sortedFeatures returns the keys of the features to save, and their slots.
// They are sorted, so that the bytes do not depend on the order of arrival.
func sortedFeatures[K cmp.Ordered](n int, used func(slot int) bool, key func(slot int) K) (keys []K, slots []uint32) {
	type pair struct {
		key  K
		slot uint32
	}
	pairs := make([]pair, 0, n)
	for slot := range n {
		if used(slot) {
			pairs = append(pairs, pair{key(slot), uint32(slot)})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		if a.key < b.key { // keys are distinct
			return -1
		}
		return 1
	})
	keys, slots = make([]K, len(pairs)), make([]uint32, len(pairs))
	for i, p := range pairs {
		keys[i], slots[i] = p.key, p.slot
	}
	return keys, slots
}

func samePosition(position int) int { return position }
