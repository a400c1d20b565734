package fit

import (
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/sketch"
)

// sketching is the state of a pass's use of 16-bit copies.
type sketching struct {
	sketch    *sketch.Sketch // nil unless in use
	rescored  int            // scores of this epoch for which it was too rough
	abandoned bool
}

// chooseSketch decides, from the last epoch, whether the next is faster with a
// sketch. The choice cannot change any result.
func (p *Pass) chooseSketch(epochsLeft int) {
	m, rows := p.m, len(p.order) // 0 before the first epoch
	neurons, width := len(p.scores), m.Layer.Features()
	if p.abandoned || m.Sparse || m.Smooth != nil || p.everyRow || width > sketch.MaxWidth || !kernel.PackingPays() {
		return
	}
	if p.sketch != nil && p.rescored/neurons > rows/3 { // as when columns differ greatly in size
		p.sketching = sketching{abandoned: true}
		return
	}
	p.rescored = 0

	// Packing a row on every visit pays if it spares weights that outgrow the
	// first-level cache. Keeping the rows packed pays if they are long, outgrow
	// the second-level cache, and are seldom needed whole or cost as much to
	// pack as to score.
	crowded := neurons >= 8 && width >= 64 && neurons*width >= 6<<10 && p.job.Rows.Len() >= 32
	calm := width >= 512 && p.updates < rows/12
	x := p.job.Rows.Table().Float64
	keep := (calm || crowded && neurons < 16) && epochsLeft >= 6 && len(x) > (1<<18)/width
	if p.sketch == nil && (crowded || keep) {
		p.sketch = sketch.New(neurons, width)
		for neuron := range neurons {
			p.repack(neuron)
		}
	}
	if keep && !p.sketch.Kept() {
		p.sketch.Keep(x)
	}
}

func (p *Pass) repack(neuron int) {
	weights, bias := p.m.Layer.RunningVector(neuron)
	p.sketch.SetNeuron(neuron, weights, bias)
}

// skipBySketch is [Pass.skip] for an epoch with a sketch.
func (p *Pass) skipBySketch() (v kernel.Verdict, found bool) {
	const ahead = 3
	s, threshold := p.sketch, p.m.Threshold
	for ; p.pos < p.end; p.pos++ {
		var doubt float64
		row := int(p.order[p.pos])
		if s.Kept() {
			s.Prefetch(int(p.order[min(p.pos+ahead, len(p.order)-1)]))
			doubt = s.EstimateKept(row, threshold, p.scores)
		} else if p.sweep.Prefetch(p.order, p.pos); p.read() {
			doubt = s.Estimate(p.x.Values, threshold, p.scores)
		} else {
			break
		}
		if v = kernel.Judge(p.scores, int(p.job.Classes[row]), threshold, doubt); !v.Clears(p.margin) {
			found = p.read()
			if kernel.Prefetch(p.x.Values); found && !v.Settles(p.margin) {
				v = p.refine(v)
			}
			return v, found
		}
	}
	return v, false
}

// refine replaces a verdict that is too rough. It scores the current row in
// full, but only for its class and for those that may be its best rival.
func (p *Pass) refine(rough kernel.Verdict) kernel.Verdict {
	if len(p.scores) == 1 || !kernel.IsFinite(rough.Doubt) {
		p.rescored += len(p.scores)
		return rough // for contest to score afresh
	}
	class := int(p.job.Classes[p.row])
	_, best, _ := kernel.Top(p.scores, class)
	doubt := 0.0
	for k, score := range p.scores {
		if k != class && best-score > rough.Doubt {
			p.scores[k] = math.Inf(-1)
			continue
		}
		var own float64
		p.scores[k], own = p.m.Layer.EstimateRunning(k, p.x.Values)
		doubt = max(doubt, own)
		p.rescored++
	}
	return kernel.Judge(p.scores, class, 0, doubt)
}
