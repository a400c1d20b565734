package fit

import (
	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/rows"
)

// prepareSkipping picks the fastest way past the rows that need no step.
func (p *Pass) prepareSkipping() {
	dense, ok := p.job.Rows.(*rows.Dense[float64])
	if ok && p.m.Smooth == nil && len(p.scores) == 1 && !p.job.WatchAll {
		s := &p.sweep
		p.m.Layer.Aim(s)
		s.Rows, s.Fires, s.Threshold, s.Margin = dense.X, p.job.Classes, p.m.Threshold, p.margin
	}
}

// skip reads the next row before end that is not certain to clear the margin.
func (p *Pass) skip() (v verdict, found bool) {
	if p.sweep.Rows != nil {
		return p.skipBySweep()
	}
	for ; p.pos < p.end; p.pos++ {
		if p.prefetch(); !p.read() {
			return v, false
		}
		doubt := p.m.Layer.Estimate(layer.Running, &p.x, p.m.Threshold, p.scores)
		if v = p.judge(int(p.job.Classes[p.row]), doubt); !v.clears(p.margin) || p.job.WatchAll {
			return v, true
		}
	}
	return v, false
}

// skipBySweep leaves the rows to the kernel. Where a mistake calls for the bare
// rule and nothing else, the kernel takes that step too.
func (p *Pass) skipBySweep() (v verdict, found bool) {
	s, m := &p.sweep, p.m
	s.Order, s.Pos, s.End, s.Step, s.Mended = p.order, p.pos, p.end, 0, 0
	if m.Layer.Mendable() && m.Scale == nil && p.job.Weights == nil && p.job.Watcher == nil {
		s.Step = p.rate * (m.High - m.Low)
		s.BiasStep = s.Step * p.biasSquare
	}
	s.Run()
	p.pos, p.updates, p.mistakes = s.Pos, p.updates+s.Mended, p.mistakes+s.Mended
	if p.pos == p.end || !p.read() {
		return v, false
	}
	return verdict{1 - int(p.job.Classes[p.row]), s.Lead, s.Doubt}, true
}

// prefetch starts loading rows that are soon to come.
func (p *Pass) prefetch() {
	const ahead = 4
	if far := p.pos + 2*ahead; far < len(p.order) {
		p.job.Rows.Prefetch(int(p.order[far-ahead]), int(p.order[far]))
	}
}
