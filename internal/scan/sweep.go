package scan

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/weights"
)

// A grid is a store that the sweep's kernel can read.
type grid interface {
	Expose(*kernel.Sweep)
	Size() int
	KeepAll()
}

// A Sweep scores rows in one kernel, which returns only for a row that it cannot clear.
type Sweep struct {
	kernel kernel.Sweep
	grid   grid
}

// NewSweep returns a sweep. The store must be [weights.Dense] or [weights.Sparse].
func NewSweep(t Task) *Sweep {
	s := &Sweep{grid: t.Weights.(grid)}
	s.kernel = kernel.Sweep{
		Scores: weights.Scores(nil, t.Weights.Shape().Neurons), Classes: t.Classes, Threshold: t.Threshold, Margin: t.Margin,
	}
	s.grid.Expose(&s.kernel)
	s.kernel.SetTable(t.Rows.Table())
	return s
}

// Scan implements [Scanner].
func (s *Sweep) Scan(order []uint32, from, to int, _ []weights.Step) (place int, v kernel.Verdict, steps int) {
	k := &s.kernel
	k.Order, k.Pos, k.End, k.Steps = order, from, to, 0
	k.Run()
	return k.Pos, k.Verdict, k.Steps
}

// A PlainStep is the rule in its simplest case, where every mistake takes the
// same step: no average, no scaling, no sample weights and nobody watching.
type PlainStep struct {
	Size float64 // times the row, is added to the class and taken from its rival
	Bias float64 // is added and taken likewise
}

// Stepping is a sweep that takes the plain step itself on a certain mistake, and
// so need not leave its kernel.
type Stepping struct{ *Sweep }

// NewStepping makes a sweep take a step.
func NewStepping(s *Sweep, step PlainStep) Stepping {
	s.kernel.Step, s.kernel.BiasStep = step.Size, step.Bias
	return Stepping{s}
}

// Scan implements [Scanner].
func (s Stepping) Scan(order []uint32, from, to int, _ []weights.Step) (place int, v kernel.Verdict, steps int) {
	s.grid.KeepAll()
	return s.Sweep.Scan(order, from, to, nil)
}
