package rows

import (
	"maps"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/kernel"
)

// A Schema is the features that a model has seen, each with a slot numbered
// from 0. A model has one kind of input, so only one of the kinds is in use.
type Schema struct {
	Width int // of dense rows
	Limit int // on the number of names or indices; 0 for none

	names   nameTable
	indices indexTable
}

// Features returns the number of slots.
func (s *Schema) Features() int { return s.Width + len(s.names.keys) + s.indices.len() }

func (s *Schema) hasRoom() bool { return s.Limit == 0 || s.Features() < s.Limit }

// Feature returns the column or index in a slot; for a name, -1 and the name.
func (s *Schema) Feature(slot int) (index int64, name string) {
	switch {
	case len(s.names.keys) > 0:
		return -1, s.names.keys[slot]
	case len(s.indices.keys) > 0 && slot >= int(s.indices.direct):
		return int64(s.indices.keys[slot-int(s.indices.direct)]), ""
	}
	return int64(slot), ""
}

// Truncate forgets all but the first n features.
func (s *Schema) Truncate(n int) {
	s.Width = min(s.Width, n)
	s.names.truncate(n)
	s.indices.truncate(n)
}

// LoadNames gives distinct names the slots of their positions, in an empty schema.
func LoadNames[T ~string](s *Schema, names []T) {
	s.names = nameTable{make(map[string]uint32, len(names)), make([]string, len(names))}
	for slot, name := range names {
		s.names.slots[string(name)], s.names.keys[slot] = uint32(slot), string(name)
	}
}

// LoadIndices adds distinct indices to an empty schema, and returns their slots.
// weights is the number of values stored for each feature.
func (s *Schema) LoadIndices(indices []uint32, weights int) []uint32 {
	if s.Limit == 0 {
		row := []kernel.Entries{{Slots: indices}}
		s.indices.extendDirect(greatestOf(row), len(indices), weights, row)
	}
	slots := make([]uint32, len(indices))
	for i, index := range indices {
		slots[i], _ = s.indices.admit(index, true)
	}
	return slots
}

// Clone returns a copy that shares nothing that changes.
func (s *Schema) Clone() Schema {
	c := *s
	c.names = nameTable{maps.Clone(s.names.slots), slices.Clone(s.names.keys)}
	c.indices.keys, c.indices.cells = slices.Clone(s.indices.keys), slices.Clone(s.indices.cells)
	return c
}

type nameTable struct {
	slots map[string]uint32
	keys  []string // by slot
}

// admit returns the slot of a name, first adding the name if it is new and
// there is room. It stores a copy, so as not to pin the caller's buffer.
func (t *nameTable) admit(name string, room bool) (slot uint32, ok bool) {
	if slot, ok = t.slots[name]; ok || !room {
		return slot, ok
	}
	if t.slots == nil {
		t.slots = make(map[string]uint32)
	}
	own := strings.Clone(name)
	slot = uint32(len(t.keys))
	t.slots[own], t.keys = slot, append(t.keys, own)
	return slot, true
}

func (t *nameTable) truncate(n int) {
	if n >= len(t.keys) {
		return
	}
	for _, name := range t.keys[n:] {
		delete(t.slots, name)
	}
	t.keys = slices.Delete(t.keys, n, len(t.keys))
}
