package fit

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/rows"
)

// A Rule learns from one pass over the rows.
type Rule func(*Pass)

// A Neuron is one output of the model on the current row.
type Neuron struct {
	Target, Output float64
	index          int
}

// A Pass presents one epoch's rows to a [Rule].
type Pass struct {
	// Neurons lists the outputs on the current row that may be off target.
	Neurons []Neuron
	// Rate is the learning rate and Weight the sample weight for the current row.
	Rate, Weight float64

	m   *Model
	job Job
	Reader
	tuning
	sketching

	ctx      context.Context
	order    []uint32
	pos, end int    // the current row, and where to check ctx next
	stretch  int    // rows between those checks
	start    uint64 // rows seen before this pass
	sweep    kernel.Sweep
	everyRow bool      // no row is skipped
	onlyRow  [1]uint32 // the order of an Update

	// The current row.
	open, stepped bool
	row           int
	guess         int     // the class that the running weights gave
	output        float64 // of a lone neuron
	direction     *rows.Row
	biasInput     float64
	scaled        rows.Row

	// The totals so far.
	updates, mistakes   int
	squaredError, total float64
	err                 error
}

// prepare binds the pass to a job, and takes in the scale of its rows.
func (p *Pass) prepare(ctx context.Context, m *Model, job *Job) error {
	p.ctx, p.m, p.job = ctx, m, *job
	p.fit(m)
	if err := m.survey(&p.job, &p.x); err != nil {
		return err
	}
	p.tuning = m.tune(&p.job)
	p.Rate, p.Weight, p.stretch = p.rate, 1, 1
	p.direction, p.biasInput = &p.x, p.biasSquare
	p.everyRow = job.WatchAll || job.Rows.Len() == 1
	if job.Rows.Len() > 1 {
		// Assembly cannot be preempted, so a stretch also bounds each call to it.
		p.stretch = 1 + (1<<20)/((job.Rows.Size()+16)*rowCost(len(p.scores)))
		p.prepareSkipping()
	}
	return nil
}

// release drops the references to the caller's data.
func (p *Pass) release() {
	if p.job.Rows != nil && p.job.Rows.Len() > 1 {
		p.m.Layer.Trim()
		*p = Pass{}
	}
	p.job, p.ctx, p.x.Values, p.x.Slots = Job{}, nil, nil, nil
}

// run takes the rows in the given order through the rule.
func (p *Pass) run(rule Rule, order []uint32) error {
	p.order, p.pos, p.end, p.open, p.start = order, 0, 0, false, p.m.Layer.Steps()
	p.updates, p.mistakes, p.squaredError, p.total, p.err = 0, 0, 0, 0, nil
	if rule(p); p.err != nil {
		return p.err
	}
	if !p.m.Layer.Finite() || !kernel.IsFinite(p.squaredError) {
		return fmt.Errorf("%w: the weights or the loss overflow; %s", fault.ErrDiverged, overflowAdvice)
	}
	p.m.Layer.SetSteps(p.start + uint64(len(order)))
	return nil
}

const overflowAdvice = "lower the learning rate or scale the data down"

// Next moves to the next row that may need a step, and reports whether there is one.
func (p *Pass) Next() bool {
	if p.open {
		p.closeRow()
	}
	for p.pos < len(p.order) {
		if p.pos == p.end {
			if p.err = p.ctx.Err(); p.err != nil {
				return false
			}
			p.end = p.pos + min(p.stretch, len(p.order)-p.pos)
		}
		if p.m.Smooth != nil {
			p.open = p.respond()
		} else {
			p.open = p.contest()
		}
		if p.open || p.err != nil {
			break
		}
	}
	return p.open
}

// Add adds step times the current row to a neuron's weights, and step to its bias.
func (p *Pass) Add(n Neuron, step float64) {
	if step != 0 {
		p.m.Layer.Add(n.index, p.direction, step, float64(step*p.biasInput), p.start+uint64(p.pos))
		if p.stepped = true; p.sketch != nil {
			p.repack(n.index)
		}
	}
}

func (p *Pass) closeRow() {
	p.pos++
	p.updates += bit(p.stepped)
	if w := p.job.Watcher; w != nil && (p.stepped || p.job.WatchAll) {
		p.m.Layer.SetSteps(p.start + uint64(p.pos))
		w(p.row, p.scores[0], p.output)
	}
	p.open, p.stepped = false, false
}

// read makes the row at pos the current one.
func (p *Pass) read() bool {
	p.row = int(p.order[p.pos])
	return p.job.Rows.Read(p.row, &p.x) || p.fail()
}

// fail ends the pass on a row that has no finite score, and returns false.
func (p *Pass) fail() bool {
	if p.err = p.job.Rows.Check(p.row); p.err == nil {
		p.err = fmt.Errorf("%w: the score of row %d overflows; %s", fault.ErrDiverged, p.row, overflowAdvice)
	}
	return false
}

// aim works out the weight, direction and rate of a step on the current row.
func (p *Pass) aim() {
	if p.job.Weights != nil {
		p.Weight = p.job.Weights[p.row]
	}
	var squares float64
	if scale := p.m.Scale; scale != nil {
		var shift float64
		p.scaled.Values, shift, squares = scale.Direction(p.scaled.Values, p.x.Values)
		p.direction, p.biasInput = &p.scaled, p.biasSquare-shift
	} else if p.reach > 0 {
		squares, _ = kernel.Measure(p.x.Values)
	}
	if p.Rate = p.rate; p.reach > 0 && p.rate*(squares+p.biasSquare) > p.reach {
		p.Rate = p.reach / (squares + p.biasSquare)
	}
}
