package fit

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/sketch"
)

// sketching is the state of a pass's use of 16-bit copies.
type sketching struct {
	sketch    *sketch.Sketch // nil unless in use
	unsettled int            // rows of this epoch that it could not decide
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
	if p.sketch != nil && p.unsettled > rows/4 { // as when columns differ greatly in size
		p.sketching = sketching{abandoned: true}
		return
	}
	p.unsettled = 0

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
			kernel.Prefetch(p.x.Values)
			return v, found
		}
	}
	return v, false
}
