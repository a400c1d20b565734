package learn

import (
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A grid is a store that the sweep's routine can read.
type grid interface {
	Expose(*simd.Sweep)
	Size() int
	KeepAll()
}

// A sweep scores rows in one routine, which returns only for a row that it cannot clear.
type sweep struct {
	routine *simd.Sweep
	grid    grid
}

// newSweep returns a sweep. The store must be a grid.
func newSweep(t Task) *sweep { return &sweep{sweepOf(t), t.Model.Weights.(grid)} }

// sweepOf describes a task to the routines that sweep.
func sweepOf(t Task) *simd.Sweep {
	k := &simd.Sweep{Scores: weights.Scores(nil, t.Model.Weights.Shape().Neurons), Classes: t.Classes, Threshold: t.Model.Threshold, Margin: t.Margin}
	t.Model.Weights.(grid).Expose(k)
	k.SetTable(t.Rows.Table())
	return k
}

func (s *sweep) Scan(order []uint32, from, to int, _ *weights.Change) (place int, v simd.Verdict, own Taken) {
	k := s.routine
	k.Order, k.Pos, k.End, k.Steps, k.Mistakes = order, from, to, 0, 0
	k.Run()
	return k.Pos, k.Verdict, Taken{k.Steps, k.Mistakes}
}

// A plainStep is the rule where it gives every step the same size: with no sample
// weights and nobody watching, for a model that is neither scaled nor averaged, or
// is one dense neuron that is both.
type plainStep struct {
	Size float64 // times the row, is added to the class and taken from its rival
	Bias float64 // is added and taken likewise

	Scaled simd.Scaled
}

// stepping is a sweep that takes the plain step itself where that is certain to be
// due, and so need not leave its routine.
type stepping struct {
	*sweep
	clock *model.Clock
}

// newStepping makes a sweep take a step.
func newStepping(s *sweep, step plainStep, clock *model.Clock) stepping {
	s.routine.Step, s.routine.BiasStep, s.routine.Scaled = step.Size, step.Bias, step.Scaled
	return stepping{s, clock}
}

func (s stepping) Scan(order []uint32, from, to int, _ *weights.Change) (place int, v simd.Verdict, own Taken) {
	s.grid.KeepAll()
	s.routine.Scaled.Time, s.routine.Scaled.Factor = s.clock.At(from)
	return s.sweep.Scan(order, from, to, nil)
}
