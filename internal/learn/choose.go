package learn

import (
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// fastest is the [Chooser] of linear space.
type fastest struct {
	task      Task
	sweep     Scanner
	sketched  *sketched // nil unless in use
	maySketch bool
}

func newFastest(t Task) *fastest {
	if _, ok := t.Model.Weights.(grid); !ok {
		return &fastest{task: t, sweep: newEvery(t.Rows)}
	}
	plain := newSweep(t)
	_, dense := t.Model.Weights.(*weights.Dense)
	c := &fastest{task: t, sweep: plain, maySketch: dense && t.Rows.Size() <= mostSketched && simd.PackingPays()}
	if t.step.Size != 0 && steppingPays(t, plain.grid) {
		c.sweep = newStepping(plain, t.step, &t.Model.Clock)
	}
	return c
}

// steppingPays reports whether rows are so many as to repay a copy of the weights for each epoch's undo.
func steppingPays(t Task, g grid) bool { return t.Rows.Len() > g.Size()/(4*t.Rows.Size()+16) }

func (c *fastest) Choose(epochsLeft, rows, steps int) Scanner {
	neurons, width := c.task.Model.Weights.Shape().Neurons, c.task.Model.Weights.Shape().Features
	if c.sketched != nil && c.sketched.rescored/neurons > rows/3 { // as when columns differ greatly in size
		c.sketched, c.maySketch = nil, false
	}
	if !c.maySketch {
		return c.sweep
	}

	// Packing a row on every visit pays if it spares weights that outgrow the
	// first-level cache. Keeping the rows packed pays if they are long, outgrow
	// the second-level cache, and are seldom needed whole, or if they cost as
	// much to pack as to score. With few neurons it pays only in a model that
	// is not averaged, where scoring is most of the work.
	manyWeights := neurons >= 8 && width >= 64 && neurons*width >= 6<<10 && c.task.Rows.Len() >= 32
	worthKeeping := width >= 512 && steps < rows/12 && (neurons >= 8 || !c.task.Model.Clock.Averaged) || manyWeights && neurons < 16
	keepRows := worthKeeping && epochsLeft >= 6 && len(c.task.Rows.Table().Float64) > (1<<18)/width
	if c.sketched == nil && (manyWeights || keepRows) {
		c.sketched = newSketched(c.task)
	}
	if c.sketched == nil {
		return c.sweep
	}
	if keepRows {
		c.sketched.KeepRows()
	}
	c.sketched.rescored = 0
	return c.sketched
}
