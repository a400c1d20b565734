package mix

import (
	"fmt"
	"iter"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A weight is a running value, and how far the average is behind it. Unlike a lag,
// that means the same under any clock.
type weight struct{ value, behind float64 }

func (w weight) plus(other weight, times float64) weight {
	return weight{w.value + float64(other.value*times), w.behind + float64(other.behind*times)}
}

// A tally is what the models say of one weight.
type tally struct {
	base          weights.Cell
	unchanged     float64 // how far behind it is, if no shard changes it
	value, behind mean    // over the shards that changed it
	lastListed    *Model
}

func (t *tally) add(w weight, say float64) {
	t.value.add(w.value, say)
	t.behind.add(w.behind, say)
}

func (t *tally) result() weight {
	if t.value.weight == 0 {
		return weight{t.base.Value, t.unchanged}
	}
	return weight{t.value.value, t.behind.value}
}

// A neuronMixer mixes one class after another, in time that follows the weights that they have.
type neuronMixer struct {
	*mixer
	centres []float64
	tallies []tally // by position
	listed  []int   // the positions of the tallies in use
}

func (m *mixer) mixNeurons(classes int) error {
	first := 0
	if classes == 2 { // which share the neuron of the second
		first = 1
	}
	if err := model.CheckShape(weights.Shape{Neurons: max(classes-first, 1), Features: m.result.Len()}); err != nil {
		return err
	}
	n := neuronMixer{mixer: m, centres: m.centres(), tallies: make([]tally, m.result.Len())}
	for class := first; class < classes; class++ {
		neuron := n.mix(uint16(class))
		if !simd.Finite(neuron.Weights) || !simd.IsFinite(*neuron.Bias) {
			return fmt.Errorf("%w: Merge: the weights overflow", fault.ErrDiverged)
		}
		m.result.Neurons = append(m.result.Neurons, neuron)
	}
	return nil
}

// cells yields a class's bias at [weights.Bias], and then its weights at their positions in the result.
func (s *Model) cells(class uint16) iter.Seq2[int, weights.Cell] {
	return func(yield func(int, weights.Cell) bool) {
		k, sign := slices.Index(s.Classes, class), 1.0
		if k < 0 {
			return
		}
		if len(s.Classes) == 2 {
			k, sign = 0, float64(2*k-1)
		}
		for position, c := range model.Cells(&s.Neurons[k]) {
			if position != weights.Bias {
				position = s.positions[position]
				if position == dropped {
					continue
				}
			}
			if !yield(position, weights.Cell{Value: sign * c.Value, Lag: sign * c.Lag}) {
				return
			}
		}
	}
}

// mix returns a class's neuron. Biases are mixed as the scores of a usual row: a
// bias makes up for its own shard's weights on centred features, and not for the mixed ones.
func (n *neuronMixer) mix(class uint16) modelfile.Neuron {
	var bias, usual tally
	n.listed = n.listed[:0]
	inBase := 0
	for _, s := range n.all() {
		var score weight
		var biasChanged bool
		share := float64(model.ShownView(s.Training))
		for position, c := range s.cells(class) {
			w, t, centre := weight{c.Value, float64(c.Lag * share)}, &bias, 1.0
			if position != weights.Bias {
				t, centre = &n.tallies[position], n.centres[position]
				if t.lastListed == nil {
					n.listed = append(n.listed, position)
				}
			}
			score, t.lastListed = score.plus(w, centre), s
			switch {
			case s == n.base:
				t.base = c
			case c != t.base:
				t.add(w, s.say)
				biasChanged = biasChanged || t == &bias
			case s == n.shards[0]:
				t.unchanged = w.behind
			}
		}
		if s == n.base {
			inBase = len(n.listed)
		}
		for _, position := range n.listed[:inBase] {
			if t := &n.tallies[position]; t.lastListed != s && t.base != (weights.Cell{}) { // so it has gone back to 0
				t.add(weight{}, s.say)
			}
		}
		if biasChanged {
			usual.add(score, s.say)
		}
	}
	return n.finish(bias, usual)
}

// finish returns the neuron that the tallies come to, and clears them.
func (n *neuronMixer) finish(bias, usual tally) modelfile.Neuron {
	shown := model.ShownView(n.result.Training)
	cell := func(w weight) weights.Cell {
		if w.behind == 0 {
			return weights.Cell{Value: w.value + 0}
		}
		return weights.Cell{Value: w.value + 0, Lag: w.behind / float64(shown)}
	}
	neuron := modelfile.Neuron{Running: new(modelfile.Vector), Lag: new(modelfile.Vector)}
	centred := usual.result()
	slices.Sort(n.listed)
	for _, position := range n.listed {
		w := n.tallies[position].result()
		c := cell(w)
		centred, n.tallies[position] = centred.plus(w, -n.centres[position]), tally{}
		neuron.At, neuron.Weights = append(neuron.At, uint32(position)), append(neuron.Weights, c.In(shown))
		neuron.Running.Weights, neuron.Lag.Weights = append(neuron.Running.Weights, c.Value), append(neuron.Lag.Weights, c.Lag)
	}
	if usual.value.weight == 0 {
		centred = bias.result()
	}
	c := cell(centred)
	shownBias := c.In(shown)
	neuron.Bias, neuron.Running.Bias, neuron.Lag.Bias = &shownBias, c.Value, c.Lag
	return neuron
}
