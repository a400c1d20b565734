// Package mix owns iterative parameter mixing (McDonald, Hall and Mann, 2010): the
// joining of shards, which are copies of one base model that have each trained on.
//
// It works on models as files, where a feature's position does not depend on when it
// came. It takes the shards in an order of its own, so that every sum has the same
// bits however they were given. The first in that order, the lead, has the most steps.
package mix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/perceptron/perceptron/internal/modelfile"
)

// A Model is the base or a shard.
type Model struct {
	modelfile.File
	Classes []uint16 // the number that each of its classes has in the result

	positions []int   // that each of its features has in the result, or dropped
	say       float64 // how much its weights count, from 0 to 1
}

// A mixer makes one result.
type mixer struct {
	base   *Model
	shards []*Model
	result *modelfile.File
}

// Mix fills in the features, neurons and training of a result that has so many
// classes and, unless limit is 0, at most so many features.
func Mix(result *modelfile.File, base *Model, shards []*Model, classes, limit int, say Say) error {
	m := mixer{base, slices.SortedFunc(slices.Values(shards), compare), result}
	if err := cmp.Or(m.checkDealing(classes), m.uniteFeatures(limit)); err != nil {
		return err
	}
	for _, s := range m.shards {
		s.say = say(m.ownSteps(s) / m.ownSteps(m.shards[0]))
	}
	m.mixTraining()
	m.mixCensus(classes)
	m.uniteGaps()
	return m.mixNeurons(classes)
}

// A Say gives how much a shard's weights count, from its steps as a part of the most that any took.
type Say func(part float64) float64

// EqualSay lets every shard count the same.
func EqualSay(float64) float64 { return 1 }

// SayBySize does so for shards of at least half the most steps. Smaller ones have learned less, and count in proportion.
func SayBySize(part float64) float64 { return min(2*part, 1) }

func (m *mixer) ownSteps(s *Model) float64 {
	return float64(max(s.Training.Steps-m.base.Training.Steps, 1))
}

func (m *mixer) all() []*Model { return append([]*Model{m.base}, m.shards...) }

// compare orders shards by all that they hold, and looks first where they are likely to differ.
func compare(a, b *Model) int {
	order := cmp.Or(cmp.Compare(b.Training.Steps, a.Training.Steps), slices.Compare(b.Classes, a.Classes),
		slices.CompareFunc(a.Neurons, b.Neurons, func(a, b modelfile.Neuron) int { return slices.Compare(a.Weights, b.Weights) }))
	if order != 0 {
		return order
	}
	first, _ := json.Marshal(a.File) // which fails only on numbers that no model holds
	second, _ := json.Marshal(b.File)
	return bytes.Compare(first, second)
}

// A mean is a weighted mean. Of equal values, it is that value exactly.
type mean struct{ value, weight float64 }

// add takes in a value. One of no weight stands only until another comes.
func (m *mean) add(value, weight float64) {
	if m.weight == 0 {
		*m = mean{value, weight}
		return
	}
	m.weight += weight
	m.value += float64((value - m.value) * (weight / m.weight))
}

// own returns the part of a shard's total that the base did not have.
func own[T uint64 | float64](shard, base T) T { return shard - min(base, shard) }

// orZero returns what p points to, if anything.
func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }
