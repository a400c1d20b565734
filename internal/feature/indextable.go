package feature

import (
	"math/bits"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/simd"
)

// An indexTable gives sparse indices their slots. While indices are packed
// closely, each is its own slot and rows are used as they stand. The rest go
// through a hash table with linear probing, several times as fast as a map.
type indexTable struct {
	limit   Limit
	direct  uint32   // indices below this are their own slots
	keys    []uint32 // the other indices, by slot less direct
	buckets []bucket // a power of two, at most half full
	factor  uint64   // of the hash: random, so that no input is always slow
}

type bucket struct{ key, slotPlusOne uint32 }

func (t *indexTable) len() int { return int(t.direct) + len(t.keys) }

func (t *indexTable) index(slot int) uint32 {
	if slot < int(t.direct) {
		return uint32(slot)
	}
	return t.keys[slot-int(t.direct)]
}

// extendDirect makes every index up to greatest its own slot, if the unused
// slots that this leaves cost no more than 64 bytes for each new feature.
// The rows have total entries.
func (t *indexTable) extendDirect(greatest uint32, total int, cost Cost, rows []simd.Entries) {
	if t.limit > 0 || len(t.keys) > 0 || greatest < t.direct || int64(greatest)*int64(cost) >= 1<<26 {
		return
	}
	span := int64(greatest-t.direct) + 1
	needed := (span*int64(cost) + int64(cost) + 7) / int64(cost+8)
	if needed > int64(total) {
		return
	}
	seen := make([]uint64, (span+63)/64)
	for i := 0; i < len(rows) && needed > 0; i++ {
		for _, index := range rows[i].Slots {
			if at := index - t.direct; index >= t.direct {
				needed -= int64(^seen[at/64] >> (at % 64) & 1)
				seen[at/64] |= 1 << (at % 64)
			}
		}
	}
	if needed <= 0 {
		t.direct = greatest + 1
	}
}

func (t *indexTable) home(index uint32) int {
	hi, lo := bits.Mul64(uint64(index)^t.factor, 0x9e3779b97f4a7c15)
	return int((hi^lo)*t.factor>>32) & (len(t.buckets) - 1)
}

// probe returns the bucket that holds index, or the empty one where it belongs.
func (t *indexTable) probe(index uint32) *bucket {
	for at := t.home(index); ; at = (at + 1) & (len(t.buckets) - 1) {
		if c := &t.buckets[at]; c.key == index || c.slotPlusOne == 0 {
			return c
		}
	}
}

// prefetch starts loading the buckets of many indices at once, if the table is
// too large for the cache. Probes would otherwise wait for them one by one.
func (t *indexTable) prefetch(indices []uint32) {
	if len(t.buckets) > 1<<17 {
		for _, index := range indices {
			simd.Prefetch(t.buckets[t.home(index):][:1])
		}
	}
}

func (t *indexTable) find(index uint32) (slot uint32, ok bool) {
	if index < t.direct || len(t.keys) == 0 {
		return index, index < t.direct
	}
	c := t.probe(index)
	return c.slotPlusOne - 1, c.slotPlusOne != 0
}

// admit returns the slot of an index, first adding it if it is new and there is room.
func (t *indexTable) admit(index uint32) (slot uint32, ok bool) {
	slot, ok = t.find(index)
	if ok || !t.limit.Allows(t.len()+1) {
		return slot, ok
	}
	return t.add(index), true
}

// fill gives slots to the first indices of a table, and returns them.
func (t *indexTable) fill(indices []uint32, cost Cost) Moves {
	row := []simd.Entries{{Slots: indices}}
	t.extendDirect(greatestOf(row), len(indices), cost, row)
	slots := make(Moves, len(indices))
	for i, index := range indices {
		slot, _ := t.admit(index)
		slots[i] = int32(slot)
	}
	return slots
}

// add gives the next slot to a new index.
func (t *indexTable) add(index uint32) (slot uint32) {
	if 2*len(t.keys) >= len(t.buckets) {
		t.buckets, t.factor = make([]bucket, max(16, 2*len(t.buckets))), rand.Uint64()|1
		for i, key := range t.keys {
			if i%64 == 0 {
				t.prefetch(t.keys[i:min(i+64, len(t.keys))])
			}
			*t.probe(key) = bucket{key, t.direct + uint32(i) + 1}
		}
	}
	t.keys = append(t.keys, index)
	*t.probe(index) = bucket{index, uint32(t.len())}
	return uint32(t.len() - 1)
}

// truncate removes the newest indices first, which leaves every chain of
// probes as it was before they came.
func (t *indexTable) truncate(n int) {
	for last := len(t.keys) - 1; last >= 0 && t.len() > n; last-- {
		*t.probe(t.keys[last]) = bucket{}
		t.keys = t.keys[:last]
	}
	if n < int(t.direct) {
		t.direct = uint32(n)
	}
}
