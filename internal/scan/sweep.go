package scan

import (
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A grid is a store that the sweep's kernel can read.
type grid interface {
	Expose(*simd.Sweep)
	Size() int
	KeepAll()
}

// A Sweep scores rows in one kernel, which returns only for a row that it cannot clear.
type Sweep struct {
	kernel *simd.Sweep
	grid   grid
}

// NewSweep returns a sweep. The store must be [weights.Dense] or [weights.Sparse].
func NewSweep(t Task) *Sweep { return &Sweep{Kernel(t), t.Weights.(grid)} }

// Kernel returns the kernel of a sweep.
func Kernel(t Task) *simd.Sweep {
	k := &simd.Sweep{Scores: weights.Scores(nil, t.Weights.Shape().Neurons), Classes: t.Classes, Threshold: t.Threshold, Margin: t.Margin}
	t.Weights.(grid).Expose(k)
	k.SetTable(t.Rows.Table())
	return k
}

// Scan implements [Scanner].
func (s *Sweep) Scan(order []uint32, from, to int, _ []weights.Step) (place int, v simd.Verdict, own Tally) {
	k := s.kernel
	k.Order, k.Pos, k.End, k.Steps, k.Mistakes = order, from, to, 0, 0
	k.Run()
	return k.Pos, k.Verdict, Tally{k.Steps, k.Mistakes}
}

// A PlainStep is the rule where it gives every step the same size: with no sample
// weights and nobody watching, for a model that is neither scaled nor averaged, or
// is one dense neuron that is both.
type PlainStep struct {
	Size float64 // times the row, is added to the class and taken from its rival
	Bias float64 // is added and taken likewise

	Scaled simd.Scaled
	Clock  *model.Clock
}

// Stepping is a sweep that takes the plain step itself where that is certain to be
// due, and so need not leave its kernel.
type Stepping struct {
	*Sweep
	clock *model.Clock
}

// NewStepping makes a sweep take a step.
func NewStepping(s *Sweep, step PlainStep) Stepping {
	s.kernel.Step, s.kernel.BiasStep, s.kernel.Scaled = step.Size, step.Bias, step.Scaled
	return Stepping{s, step.Clock}
}

// Scan implements [Scanner].
func (s Stepping) Scan(order []uint32, from, to int, _ []weights.Step) (place int, v simd.Verdict, own Tally) {
	s.grid.KeepAll()
	s.kernel.Scaled.Time, s.kernel.Scaled.Factor = s.clock.At(from)
	return s.Sweep.Scan(order, from, to, nil)
}
