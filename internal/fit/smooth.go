package fit

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
)

// negligible is how far a class must trail the best one for its probability,
// below 2⁻⁵³ of the best, to be left out of a step.
const negligible = 37

// respond opens the row at pos for a model with a smooth activation.
func (p *Pass) respond() bool {
	if p.sweep.Prefetch(p.order, p.pos); !p.read() {
		return false
	}
	m := p.m
	doubt := m.Layer.Estimate(layer.Running, &p.x, m.Threshold, p.scores)
	if !kernel.IsFinite(doubt) && !m.Layer.Exact(layer.Running, &p.x, p.scores) {
		return p.fail()
	}
	if m.Before != nil && len(p.order) == 1 { // only Update reports its guess
		p.guess = m.winner(p.scores, -1)
	}
	p.Neurons = p.Neurons[:0]
	switch {
	case m.Before == nil:
		if p.output = m.Smooth(p.scores[0] - m.Threshold); !kernel.IsFinite(p.output) {
			p.err = BadOutput(p.row, p.scores[0]-m.Threshold, p.output)
			return false
		}
		p.Neurons = append(p.Neurons, Neuron{p.job.Targets[p.row], p.output, 0})
	case m.Classes == 2: // the softmax of -score and score
		p.Neurons = append(p.Neurons, Neuron{float64(p.job.Classes[p.row]), m.Smooth(2 * p.scores[0]), 0})
	case m.Classes > 2:
		Softmax(p.scores, negligible)
		for k, output := range p.scores {
			p.Neurons = append(p.Neurons, Neuron{0, output, k})
		}
		p.Neurons[p.job.Classes[p.row]].Target = 1
	}
	p.aim()
	squares := 0.0
	for _, n := range p.Neurons {
		squares += (n.Target - n.Output) * (n.Target - n.Output)
	}
	p.squaredError += p.Weight * squares
	p.total += p.Weight * float64(len(p.scores))
	return true
}

// BadOutput reports that an activation gave an output that is not finite.
func BadOutput(row int, input, output float64) error {
	return fmt.Errorf("%w: the activation turned %v into %v on row %d", fault.ErrNotFinite, input, output, row)
}
