package feature

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// A NameTable gives names their slots. It is a hash table with linear probing
// that keeps a short name in its key, so that a look-up follows no pointer and
// the collector has little to trace.
type NameTable struct {
	keys    []nameKey // by slot
	long    []string  // the names that do not fit in a key
	buckets []bucket  // each holds a key's hash; a power of two, at most half full

	seed maphash.Seed // random, like salt, so that no input is always slow
	salt [2]uint64
}

// A nameKey is up to 15 bytes and then their number. For a longer name it is a
// hash, and longMark plus the name's place in NameTable.long.
type nameKey struct{ low, high uint64 }

const longMark = 16 << 56

// NewNameTable returns a table of no names.
func NewNameTable() NameTable {
	return NameTable{buckets: make([]bucket, 16), seed: maphash.MakeSeed(), salt: [2]uint64{rand.Uint64(), rand.Uint64() | 1<<63}}
}

// Len returns the number of slots.
func (t *NameTable) Len() int { return len(t.keys) }

func (t *NameTable) keyOf(name string) nameKey {
	n := uint(len(name))
	length := uint64(n) << 56
	switch {
	case n > 15:
		return nameKey{maphash.String(t.seed, name), longMark}
	case n >= 8:
		return nameKey{load64(name), load64(name[n-8:])>>(8*(16-n)) | length}
	case n >= 4:
		return nameKey{load32(name) | load32(name[n-4:])<<(8*(n-4)), length}
	case n > 0:
		return nameKey{uint64(name[0]) | uint64(name[n/2])<<(8*(n/2)) | uint64(name[n-1])<<(8*(n-1)), length}
	}
	return nameKey{}
}

func load32(s string) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
func load64(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func (t *NameTable) hash(k nameKey) uint32 {
	hi, lo := bits.Mul64(k.low^t.salt[0], min(k.high, longMark)^t.salt[1])
	return uint32((hi ^ lo) * 0x9e3779b97f4a7c15 >> 32)
}

// Name returns the name in a slot.
func (t *NameTable) Name(slot int) string {
	k := t.keys[slot]
	if k.high >= longMark {
		return t.long[k.high-longMark]
	}
	var text [16]byte
	binary.LittleEndian.PutUint64(text[:], k.low)
	binary.LittleEndian.PutUint64(text[8:], k.high)
	return string(text[:text[15]])
}

// Find returns the slot of a name, if it has one.
func (t *NameTable) Find(name string) (slot uint32, ok bool) {
	k := t.keyOf(name)
	return t.probe(name, k, t.hash(k))
}

// unknown stands for the slot of a name that has none.
const unknown = math.MaxUint32

// appendSlots appends the slot of each name, or unknown. It goes through a batch
// of names in stages, so that their visits to memory overlap.
func (t *NameTable) appendSlots(slots []uint32, names []string) []uint32 {
	var (
		keys   [16]nameKey
		hashes [len(keys)]uint32
		first  [len(keys)]uint32 // the slot in each one's first bucket, plus 1
	)
	for mask := uint32(len(t.buckets) - 1); len(names) > 0; {
		batch := names[:min(len(names), len(keys))]
		names = names[len(batch):]
		for i, name := range batch {
			keys[i] = t.keyOf(name)
			hashes[i] = t.hash(keys[i])
		}
		for i := range batch {
			first[i] = t.buckets[hashes[i]&mask].slotPlusOne
		}
		for i, name := range batch {
			slot := first[i] - 1
			if first[i] != 0 && (t.keys[slot] != keys[i] || keys[i].high == longMark) {
				slot, _ = t.probe(name, keys[i], hashes[i])
			}
			slots = append(slots, slot)
		}
	}
	return slots
}

func (t *NameTable) probe(name string, k nameKey, hash uint32) (slot uint32, ok bool) {
	mask := uint32(len(t.buckets) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		c := t.buckets[at]
		if c.slotPlusOne == 0 {
			return unknown, false
		}
		if c.key != hash {
			continue
		}
		known := t.keys[c.slotPlusOne-1]
		if k.high < longMark && known == k || known.high >= longMark && t.long[known.high-longMark] == name {
			return c.slotPlusOne - 1, true
		}
	}
}

// Add gives the next slot to a new name. It keeps a copy, so as not to pin the caller's buffer.
func (t *NameTable) Add(name string) (slot uint32) {
	k := t.keyOf(name)
	if k.high == longMark {
		k.high += uint64(len(t.long))
		t.long = append(t.long, strings.Clone(name))
	}
	return t.addKey(k)
}

// addNameless gives the next slot to a key that no name has.
func (t *NameTable) addNameless() (slot uint32) { return t.addKey(nameKey{low: uint64(t.Len()) + 1}) }

func (t *NameTable) isNameless(slot int) bool { return t.keys[slot].high == 0 && t.keys[slot].low != 0 }

func (t *NameTable) addKey(k nameKey) (slot uint32) {
	t.keys = append(t.keys, k)
	if 2*len(t.keys) > len(t.buckets) {
		t.rebuild(len(t.keys))
	} else {
		t.enter(len(t.keys) - 1)
	}
	return uint32(len(t.keys) - 1)
}

// bucketOf returns the first bucket on a slot's path that has the given content.
func (t *NameTable) bucketOf(slot int, slotPlusOne uint32) (c *bucket, hash uint32) {
	hash, mask := t.hash(t.keys[slot]), uint32(len(t.buckets)-1)
	at := hash & mask
	for t.buckets[at].slotPlusOne != slotPlusOne {
		at = (at + 1) & mask
	}
	return &t.buckets[at], hash
}

func (t *NameTable) enter(slot int) {
	c, hash := t.bucketOf(slot, 0)
	*c = bucket{hash, uint32(slot) + 1}
}

// reserve makes room for n more names.
func (t *NameTable) reserve(n int) {
	t.keys = slices.Grow(t.keys, n)
	t.rebuild(len(t.keys) + n)
}

func (t *NameTable) rebuild(n int) {
	t.buckets = make([]bucket, max(16, 2<<bits.Len(uint(n))))
	for slot := range t.keys {
		t.enter(slot)
	}
}

// Truncate keeps the first n names. It removes the newest first, which leaves every chain of probes as
// it was before they came. If they are most of the table, it starts afresh.
func (t *NameTable) Truncate(n int) {
	afresh, long := 2*n < len(t.keys), len(t.long)
	for slot := len(t.keys) - 1; slot >= n; slot-- {
		if t.keys[slot].high >= longMark {
			long--
		}
		if !afresh {
			c, _ := t.bucketOf(slot, uint32(slot)+1)
			*c = bucket{}
		}
	}
	t.keys, t.long = t.keys[:n], slices.Delete(t.long, long, len(t.long))
	if afresh {
		t.keys, t.long = slices.Clone(t.keys), slices.Clone(t.long)
		t.rebuild(len(t.keys))
	}
}

// Clone returns a copy that shares nothing.
func (t *NameTable) Clone() NameTable {
	return NameTable{slices.Clone(t.keys), slices.Clone(t.long), slices.Clone(t.buckets), t.seed, t.salt}
}
