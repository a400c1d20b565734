package fit

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
)

// contest opens the next row before end that a threshold model may get wrong,
// or right by too little. It reports false if there is none.
func (p *Pass) contest() bool {
	v, found := p.skip()
	if !found {
		return false
	}
	m, class := p.m, int(p.job.Classes[p.row])
	watched := p.job.Watcher != nil // and so in need of the exact score
	if !watched && !v.Settles(p.margin) {
		v = p.estimate()
	}
	if p.guess = class; !watched && v.Settles(p.margin) {
		if v.Lead < 0 {
			p.guess = v.Rival
		}
	} else {
		if !m.Layer.Exact(layer.Running, &p.x, p.scores) {
			return p.fail()
		}
		v = kernel.Judge(p.scores, class, m.Threshold, 0)
		v.Rival, p.guess = m.winner(p.scores, class), m.winner(p.scores, -1)
	}
	p.output = m.level(p.guess)
	p.mistakes += bit(p.guess != class)

	// A right answer that is within the margin counts as the best wrong one.
	p.Neurons = p.Neurons[:0]
	switch {
	case p.guess == class && (!p.hasMargin || v.Lead > p.margin):
		return true
	case len(p.scores) == 1:
		p.Neurons = append(p.Neurons, Neuron{m.level(class), m.level(v.Rival), 0})
	default:
		p.Neurons = append(p.Neurons, Neuron{m.High, m.Low, class}, Neuron{m.Low, m.High, v.Rival})
	}
	p.aim()
	return true
}
