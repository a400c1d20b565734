package scan

import (
	"github.com/perceptron/perceptron/internal/scan/sketch"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Chooser picks the fastest scanner for each epoch of a task.
type Chooser struct {
	task      Task
	sweep     Scanner
	sketched  *Sketched // nil unless in use
	maySketch bool
}

// NewChooser returns a chooser. step is the plain step if that is what the
// caller would take every time, and otherwise zero.
func NewChooser(t Task, step PlainStep) *Chooser {
	if _, ok := t.Weights.(grid); !ok {
		return &Chooser{task: t, sweep: NewEvery(t.Rows)}
	}
	sweep := NewSweep(t)
	_, dense := t.Weights.(*weights.Dense)
	c := &Chooser{task: t, sweep: sweep, maySketch: dense && t.Rows.Size() <= sketch.MaxWidth && simd.PackingPays()}
	if step.Size != 0 && steppingPays(t, sweep.grid) {
		c.sweep = NewStepping(sweep, step)
	}
	return c
}

// steppingPays reports whether rows are so many as to repay a copy of the weights for each epoch's undo.
func steppingPays(t Task, g grid) bool { return t.Rows.Len() > g.Size()/(4*t.Rows.Size()+16) }

// Choose returns the scanner for the next epoch, given how many rows the last
// one had and how many of those took a step.
func (c *Chooser) Choose(epochsLeft, rows, steps int) Scanner {
	neurons, width := c.task.Weights.Shape().Neurons, c.task.Weights.Shape().Features
	if c.sketched != nil && c.sketched.rescored/neurons > rows/3 { // as when columns differ greatly in size
		c.sketched, c.maySketch = nil, false
	}
	if !c.maySketch {
		return c.sweep
	}

	// Packing a row on every visit pays if it spares weights that outgrow the
	// first-level cache. Keeping the rows packed pays if they are long, outgrow
	// the second-level cache, and are seldom needed whole, or if they cost as
	// much to pack as to score.
	manyWeights := neurons >= 8 && width >= 64 && neurons*width >= 6<<10 && c.task.Rows.Len() >= 32
	worthKeeping := width >= 512 && steps < rows/12 || manyWeights && neurons < 16
	keepRows := worthKeeping && epochsLeft >= 6 && len(c.task.Rows.Table().Float64) > (1<<18)/width
	if c.sketched == nil && (manyWeights || keepRows) {
		c.sketched = NewSketched(c.task)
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
