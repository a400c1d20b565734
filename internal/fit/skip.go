package fit

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
)

// prepareSkipping readies the kernel that passes over the rows that need no step.
func (p *Pass) prepareSkipping() {
	s := &p.sweep
	p.m.Layer.Aim(s)
	s.Scores, s.Classes, s.Threshold, s.Margin = p.scores, p.job.Classes, p.m.Threshold, p.margin
	s.SetTable(p.job.Rows.Table())
}

// skip reads the next row before end that is not certain to clear the margin.
func (p *Pass) skip() (v kernel.Verdict, found bool) {
	if p.everyRow {
		return kernel.Verdict{Rival: -1}, p.read()
	}
	if p.sketch != nil {
		return p.skipBySketch()
	}
	s, m := &p.sweep, p.m
	s.Order, s.Pos, s.End, s.Step, s.Mended = p.order, p.pos, p.end, 0, 0
	// Where a mistake calls for the bare rule and nothing else, the kernel takes the step too.
	if m.Layer.Mendable() && m.Scale == nil && p.job.Weights == nil && p.job.Watcher == nil {
		s.Step = p.rate * (m.High - m.Low)
		s.BiasStep = s.Step * p.biasSquare
	}
	s.Run()
	p.pos, p.updates, p.mistakes = s.Pos, p.updates+s.Mended, p.mistakes+s.Mended
	return s.Verdict, p.pos < p.end && p.read()
}

// estimate scores the current row quickly, and gives the verdict.
func (p *Pass) estimate() kernel.Verdict {
	doubt := p.m.Layer.Estimate(layer.Running, &p.x, p.m.Threshold, p.scores)
	return kernel.Judge(p.scores, int(p.job.Classes[p.row]), p.m.Threshold, doubt)
}
