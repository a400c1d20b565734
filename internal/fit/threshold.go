package fit

import (
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
)

// A verdict compares a row's class with its best rival. The lead of the one
// over the other is known to within doubt.
type verdict struct {
	rival       int
	lead, doubt float64
}

// clears reports whether the row is certain to be right by more than the margin.
func (v verdict) clears(margin float64) bool { return v.lead-margin > v.doubt }

// settles reports whether the exact scores are certain to give the same decision.
func (v verdict) settles(margin float64) bool {
	return v.rival >= 0 && math.Abs(v.lead) > v.doubt && math.Abs(v.lead-margin) > v.doubt
}

// judge gives the verdict on scores that are each within doubt of the exact
// ones. The rival is -1 if two classes are too close to name one.
func (p *Pass) judge(class int, doubt float64) verdict {
	if len(p.scores) == 1 {
		return verdict{1 - class, float64(2*class-1) * (p.scores[0] - p.m.Threshold), doubt}
	}
	rival, best, second := kernel.Top(p.scores, class)
	if clear := best-second > 2*doubt; !clear {
		rival = -1
	}
	return verdict{rival, p.scores[class] - best, 2 * doubt}
}

// contest opens the next row before end that a threshold model may get wrong,
// or right by too little. It reports false if there is none.
func (p *Pass) contest() bool {
	v, found := p.skip()
	if !found {
		return false
	}
	m, class := p.m, int(p.job.Classes[p.row])
	if p.guess = class; p.job.Watcher == nil && v.settles(p.margin) {
		if v.lead < 0 {
			p.guess = v.rival
		}
	} else {
		if m.Layer.Exact(layer.Running, &p.x, p.scores); !kernel.Finite(p.scores) {
			return p.fail()
		}
		v = p.judge(class, 0)
		v.rival, p.guess = m.winner(p.scores, class), m.winner(p.scores, -1)
	}
	p.output = m.level(p.guess)
	p.mistakes += bit(p.guess != class)

	// A right answer that is within the margin counts as the best wrong one.
	p.Neurons = p.Neurons[:0]
	switch {
	case p.guess == class && (!p.hasMargin || v.lead > p.margin):
		return true
	case len(p.scores) == 1:
		p.Neurons = append(p.Neurons, Neuron{m.level(class), m.level(v.rival), 0})
	default:
		p.Neurons = append(p.Neurons, Neuron{m.High, m.Low, class}, Neuron{m.Low, m.High, v.rival})
	}
	p.aim()
	return true
}
