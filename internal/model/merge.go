package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// Merging is iterative parameter mixing (McDonald, Hall and Mann, 2010): the joining of
// shards, which are copies of one base model that have each trained on.
//
// It takes the shards in an order of its own, and their features in the encoder's, so that every
// sum has the same bits however they were given. The first shard in that order has the most steps.

// A Shard is a model that takes part in a merge, as the base does too.
type Shard struct {
	*Model
	Classes []uint16 // the number that each of its classes has in the result

	listed listing
	moves  feature.Moves // to the slots of the result
	say    float64       // how much its weights count, from 0 to 1
}

// Merge makes a new model, which has every class, the mixture of a base, which comes first, and its shards.
// A shard that has taken under the part fullSay of the most steps has learned less, and counts in proportion.
func (m *Model) Merge(all []*Shard, fullSay float64) error {
	base, shards := all[0], all[1:]
	parallel.Over(len(all), 256*min(shards[0].Encoder.Len(), 1<<16)).Each(func(lo, hi int) {
		for _, s := range all[lo:hi] {
			s.listed = s.list()
		}
	})
	slices.SortFunc(shards, compareShards)
	ownSteps := func(s *Shard) float64 { return float64(max(s.Clock.Steps-base.Clock.Steps, 1)) }
	for _, s := range shards {
		s.say = min(ownSteps(s)/ownSteps(shards[0])/fullSay, 1)
	}
	if err := cmp.Or(m.mergeCensus(base, shards), m.mergeFeatures(all)); err != nil {
		return err
	}
	m.mergePast(base, shards)
	sources := make([]scale.Source, len(all))
	var gaps gap.List
	for i, s := range all {
		sources[i] = scale.Source{Scale: s.Scale, Moves: s.moves}
		if s != base {
			gaps = append(gaps, s.Gaps.Moved(s.moves)...)
		}
	}
	m.Gaps.Add(gaps...) // each filled as the first shard that has it fills it
	var centres []float64
	m.Scale, centres = base.Scale.Merge(sources, m.Encoder)
	if err := m.mergeWeights(all, centres); err != nil {
		return err
	}
	m.Commit()
	return nil
}

// compareShards orders shards by all that they hold, and looks first where they are likely to differ.
func compareShards(a, b *Shard) int {
	byWeight := func(x, y listedCell) int { return cmp.Compare(x.In(a.Clock.Shown()), y.In(b.Clock.Shown())) }
	order := cmp.Or(cmp.Compare(b.Clock.Steps, a.Clock.Steps), slices.Compare(b.Classes, a.Classes),
		slices.CompareFunc(a.listed.neurons, b.listed.neurons, func(x, y []listedCell) int { return slices.CompareFunc(x, y, byWeight) }))
	if order != 0 {
		return order
	}
	return bytes.Compare(a.state(), b.state())
}

// state returns all that a model holds, as bytes.
func (m *Model) state() []byte {
	var all struct {
		Saved
		Training Training `json:"training"`
	}
	all.Saved, all.Training = m.Save()
	text, _ := json.Marshal(all) // which fails only on numbers that no model holds
	return text
}

func (m *Model) mergeFeatures(all []*Shard) error {
	listings := make([]feature.Listing, len(all))
	for i, s := range all {
		listings[i] = s.listed.Listing
		listings[i].OwnRows = s.Census.total(lifelong) - all[0].Census.total(lifelong)
		if s.Census.classes() == 0 { // as it was saved before models counted them
			listings[i].OwnRows = math.Inf(1)
		}
	}
	gathered, moves, err := m.Encoder.Gather(listings, m.slotCost())
	if err != nil {
		return err
	}
	m.Encoder = gathered
	for i, s := range all {
		s.moves = moves[i]
	}
	return CheckShape(weights.Shape{Neurons: m.Readout.Neurons(), Features: gathered.Len()})
}

// mergePast gives the model the base's steps plus each shard's own. Its time is the
// first shard's, since the shards ran side by side.
func (m *Model) mergePast(base *Shard, shards []*Shard) {
	var narrowLead scale.Mean
	var digest feature.Digest // a sum, which does not depend on the order of the shards
	m.Clock.Steps = base.Clock.Steps
	for _, s := range shards {
		m.Clock.Steps += s.Clock.Steps - base.Clock.Steps
		m.Given, m.Pruned = m.Given || s.Given, m.Pruned || s.Pruned
		narrowLead.Add(s.NarrowLead, s.say)
		digest += s.Lineage.Digest().With(s.Clock.Steps)
	}
	m.Clock.setBack, m.Clock.factor = m.Clock.Steps-uint64(shards[0].Clock.Time()), shards[0].Clock.factor
	m.NarrowLead, m.Calibration, m.Lineage = narrowLead.Value, base.Calibration.Outdated(), base.Lineage.Clone()
	m.Lineage.Add(ByEdit, digest)
}
