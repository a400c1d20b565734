package model

import (
	"math/bits"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
)

// A model knows its own descendants by stamps.
//
// Merging a shard into a model throws away whatever the model has learned since the
// shard was copied from it. So each change to a model adds a stamp, which is a hash of
// that change and of the stamp before it. A copy inherits the stamps, and so a true
// shard has the model's latest stamp among its own.
//
// Stamps come from the changes alone, so a model and its copies stay equal for as long
// as they are given the same calls.

// A Cause is the call behind a change. Each has a chain of its own, so that a million
// changes of one cause do not crowd out the memory of another.
type Cause int

// The causes.
const (
	ByEdit Cause = iota // any change but the other two
	ByTrain
	ByUpdate
)

// A Lineage is the changes that have made a model. Its zero value is that of a new one.
type Lineage struct {
	Edits   chain `json:"edits,omitzero"`
	Trains  chain `json:"trains,omitzero"`
	Updates chain `json:"updates,omitzero"`
	// Unknown says that the model had learned something before it had any stamps.
	Unknown bool `json:"unknown,omitempty"`
}

func (l *Lineage) chains() [3]*chain {
	return [...]*chain{ByEdit: &l.Edits, ByTrain: &l.Trains, ByUpdate: &l.Updates}
}

// Add stamps a change.
func (l *Lineage) Add(cause Cause, digest feature.Digest) { l.chains()[cause].add(digest) }

// Digest sums up all the changes.
func (l *Lineage) Digest() (d feature.Digest) {
	for _, c := range l.chains() {
		d = d.With(uint64(c.stamp(c.Count)))
	}
	return d
}

// DescendsFrom reports whether l has all the changes of base, as far as its stamps can tell.
func (l *Lineage) DescendsFrom(base *Lineage) bool {
	for cause, c := range l.chains() {
		if !c.continues(base.chains()[cause]) {
			return false
		}
	}
	return l.Unknown == base.Unknown || !base.Unknown && base.Edits.Count+base.Trains.Count+base.Updates.Count == 0
}

// Clone returns a copy that shares nothing.
func (l *Lineage) Clone() *Lineage {
	clone := *l
	for _, c := range clone.chains() {
		c.Stamps = slices.Clone(c.Stamps)
	}
	return &clone
}

// valid reports whether a lineage that was read from a file is safe to use.
func (l *Lineage) valid() bool {
	for _, c := range l.chains() {
		if c.Count > saved.MostRows || len(c.Stamps) > 1+perLevel*64 || c.Count > 0 && len(c.Stamps) == 0 {
			return false
		}
	}
	return true
}

// A chain is stamps for changes that are numbered from 1. It keeps the first, the last
// eight, and ever fewer of those between: the latest four of each level, where a
// change's level is how many times its number can be halved.
type chain struct {
	Count  uint64   `json:"count"`
	Stamps []uint32 `json:"stamps"`
}

const perLevel = 4

// stampPlace returns where the stamp of change n is, while it is kept.
func stampPlace(n uint64) int {
	if n <= 1 {
		return 0
	}
	level := bits.TrailingZeros64(n)
	return 1 + level*perLevel + int(n>>(level+1)%perLevel)
}

func (c *chain) keeps(n uint64) bool {
	return n == 1 || (c.Count-n)>>(bits.TrailingZeros64(n)+1) < perLevel
}

func (c *chain) stamp(n uint64) uint32 {
	if at := stampPlace(n); at < len(c.Stamps) {
		return c.Stamps[at]
	}
	return 0
}

func (c *chain) add(change feature.Digest) {
	stamp := change.With(uint64(c.stamp(c.Count))).Short()
	c.Count++
	at := stampPlace(c.Count)
	for len(c.Stamps) <= at {
		c.Stamps = append(c.Stamps, 0)
	}
	c.Stamps[at] = stamp
}

// continues compares two chains at the latest of base's changes that both have kept.
func (c *chain) continues(base *chain) bool {
	if base.Count == 0 || c.Count < base.Count {
		return base.Count == 0
	}
	n := base.Count
	for !c.keeps(n) {
		n = max(n&(n-1), 1)
	}
	return c.stamp(n) == base.stamp(n)
}
