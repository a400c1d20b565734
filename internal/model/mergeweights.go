package model

import (
	"fmt"
	"iter"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A mixedWeight is a running value, and how far the average is behind it. Unlike a lag,
// that means the same under any clock.
type mixedWeight struct{ value, behind float64 }

func (w mixedWeight) plus(other mixedWeight, times float64) mixedWeight {
	return mixedWeight{w.value + float64(other.value*times), w.behind + float64(other.behind*times)}
}

// A ballot is what the models say of one weight.
type ballot struct {
	base          weights.Cell
	unchanged     float64    // how far behind it is, if no shard changes it
	value, behind scale.Mean // over the shards that changed it
	lastListed    *Shard
}

func (b *ballot) add(w mixedWeight, say float64) {
	b.value.Add(w.value, say)
	b.behind.Add(w.behind, say)
}

func (b *ballot) result() mixedWeight {
	if b.value.Weight == 0 {
		return mixedWeight{b.base.Value, b.unchanged}
	}
	return mixedWeight{b.value.Value, b.behind.Value}
}

// A mixer mixes one neuron after another, in time that follows the weights that they have.
type mixer struct {
	all     []*Shard  // the base first
	centres []float64 // by slot
	ballots []ballot  // likewise
	listed  []int     // the slots of the ballots in use

	shown weights.View // of the result
	cells []placedCell
}

func (m *Model) mergeWeights(all []*Shard, centres []float64) error {
	x := mixer{all: all, centres: centres, ballots: make([]ballot, len(centres)), shown: m.Clock.Shown()}
	for class := range m.Readout.Len() {
		if neuron, sign := m.NeuronOf(class); sign > 0 {
			x.finish(neuron, x.mix(uint16(class)))
		}
	}
	if slices.ContainsFunc(x.cells, func(c placedCell) bool { return !simd.IsFinite(c.In(x.shown)) }) {
		return fmt.Errorf("%w: Merge: the weights overflow", fault.ErrDiverged)
	}
	m.Weights = m.build(m.Encoder, x.cells, nil)
	return nil
}

// cells yields a class's bias at [weights.Bias], and then its weights at their slots in the result.
func (s *Shard) cells(class uint16) iter.Seq2[int, weights.Cell] {
	return func(yield func(int, weights.Cell) bool) {
		k := slices.Index(s.Classes, class)
		if k < 0 {
			return
		}
		neuron, sign := s.NeuronOf(k)
		signed := func(c weights.Cell) weights.Cell { return weights.Cell{Value: sign * c.Value, Lag: sign * c.Lag} }
		if !yield(weights.Bias, signed(s.Weights.Cell(neuron, weights.Bias))) {
			return
		}
		for _, c := range s.listed.neurons[neuron] {
			if slot := s.moves.Of(int(s.listed.Slots[c.position])); slot != feature.Dropped && !yield(slot, signed(c.Cell)) {
				return
			}
		}
	}
}

// biasBallots is what the models say of a bias, and of the score of a usual row.
type biasBallots struct{ bias, usual ballot }

// mix fills in the ballots of a class. Biases are mixed as the scores of a usual row: a
// bias makes up for its own shard's weights on centred features, and not for the mixed ones.
func (x *mixer) mix(class uint16) (of biasBallots) {
	x.listed = x.listed[:0]
	inBase := 0
	for i, s := range x.all {
		var score mixedWeight
		var biasChanged bool
		share := float64(s.Clock.Shown())
		for slot, c := range s.cells(class) {
			w, b, centre := mixedWeight{c.Value, float64(c.Lag * share)}, &of.bias, 1.0
			if slot != weights.Bias {
				b, centre = &x.ballots[slot], x.centres[slot]
				if b.lastListed == nil {
					x.listed = append(x.listed, slot)
				}
			}
			score, b.lastListed = score.plus(w, centre), s
			switch {
			case i == 0:
				b.base = c
			case c != b.base:
				b.add(w, s.say)
				biasChanged = biasChanged || slot == weights.Bias
			case i == 1:
				b.unchanged = w.behind
			}
		}
		if i == 0 {
			inBase = len(x.listed)
		}
		for _, slot := range x.listed[:inBase] {
			if b := &x.ballots[slot]; b.lastListed != s && b.base != (weights.Cell{}) { // so it has gone back to 0
				b.add(mixedWeight{}, s.say)
			}
		}
		if biasChanged {
			of.usual.add(score, s.say)
		}
	}
	return of
}

// finish gives a neuron the cells that the ballots come to, and clears them.
func (x *mixer) finish(neuron int, of biasBallots) {
	place := func(slot int, w mixedWeight) {
		c := weights.Cell{Value: simd.PlainZero(w.value)}
		if w.behind != 0 {
			c.Lag = w.behind / float64(x.shown)
		}
		x.cells = append(x.cells, placedCell{neuron, slot, c})
	}
	bias := of.usual.result()
	slices.Sort(x.listed)
	for _, slot := range x.listed {
		w := x.ballots[slot].result()
		bias, x.ballots[slot] = bias.plus(w, -x.centres[slot]), ballot{}
		place(slot, w)
	}
	if of.usual.value.Weight == 0 {
		bias = of.bias.result()
	}
	place(weights.Bias, bias)
}
