package model

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Neuron reads a model whose one dense neuron never moves: a Perceptron. It
// calls through no interface, so that a row can stay on its caller's stack.
type Neuron struct {
	clock     *Clock
	weights   *weights.Dense
	inputs    int
	threshold float64
}

// Neuron returns the model's one dense neuron.
func (m *Model) Neuron() *Neuron {
	return &Neuron{&m.Clock, m.Weights.(*weights.Dense), m.Encoder.Len(), m.Threshold}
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
		w, bias := n.Vector()
		if score := kernel.Exact(w, x) + bias; kernel.IsFinite(score) {
			return score, nil
		}
	}
	return 0, overflow(row, feature.CheckDense(row, x, n.inputs))
}

// Excess returns the score less the threshold, to within rounding and with the
// exact sign. It prefetches the row ahead.
func (n *Neuron) Excess(row int, x, ahead []float64) (float64, error) {
	if len(x) == n.inputs {
		score, doubt := kernel.EstimateOne(n.weights.Neuron(n.clock.Shown(), 0), x, ahead, n.threshold)
		if excess := score - n.threshold; math.Abs(excess) > doubt {
			return excess, nil
		}
	}
	score, err := n.Score(row, x)
	return score - n.threshold, err
}
