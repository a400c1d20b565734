package model

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Neuron reads a model whose one dense neuron never moves: a Perceptron. It
// calls through no interface, so that a row can stay on its caller's stack.
type Neuron struct {
	clock     *Clock
	gaps      *gap.List
	weights   *weights.Dense
	inputs    int
	threshold float64
}

// Neuron returns the model's one dense neuron.
func (m *Model) Neuron() *Neuron {
	return &Neuron{&m.Clock, &m.Gaps, m.Weights.(*weights.Dense), m.Encoder.Len(), m.Threshold}
}

// Inputs returns the length of a row.
func (n *Neuron) Inputs() int { return n.inputs }

// Vector returns the shown weights and bias. The slice is the model's own.
func (n *Neuron) Vector() (weights []float64, bias float64) {
	return n.weights.Vector(n.clock.Shown(), 0)
}

// Score returns the exact score of x, which is the given row of a call.
func (n *Neuron) Score(row int, x []float64) (float64, error) {
	if len(x) == n.inputs {
		if score := n.exact(x); simd.IsFinite(score) {
			return score, nil
		}
	}
	return 0, overflow(row, feature.CheckDense(row, x, n.inputs))
}

func (n *Neuron) exact(x []float64) (score float64) {
	w, bias := n.Vector()
	if !n.hasGap(x) {
		return simd.Exact(w, x) + bias
	}
	for j, v := range x { // which a filled copy would take off its caller's stack
		v, _ = n.gaps.Read(j, v)
		score += float64(w[j] * v)
	}
	return score + bias
}

func (n *Neuron) hasGap(x []float64) bool {
	for _, g := range *n.gaps {
		if x[g.Slot] == g.Value {
			return true
		}
	}
	return false
}

// Excess returns the score less the threshold, to within rounding and with the
// exact sign. It prefetches the row ahead.
func (n *Neuron) Excess(row int, x, ahead []float64) (float64, error) {
	if len(x) == n.inputs && !n.hasGap(x) {
		score, doubt := simd.EstimateOne(n.weights.Neuron(n.clock.Shown(), 0), x, ahead, n.threshold)
		if excess := score - n.threshold; math.Abs(excess) > doubt {
			return excess, nil
		}
	}
	score, err := n.Score(row, x)
	return score - n.threshold, err
}
