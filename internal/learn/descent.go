package learn

import (
	"math/bits"

	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// scaledNeuron describes a model to a sweep, if it is one dense neuron that is scaled and averaged.
func (s *Stepper) scaledNeuron() (scaled simd.Scaled, ok bool) {
	columns, ok := s.Model.Scale.(*scale.Columns)
	if shape := s.Model.Weights.Shape(); !ok || shape.Neurons != 1 || !s.Model.Clock.Averaged {
		return scaled, false
	}
	return simd.Scaled{By: columns.Standards(), Direction: make([]float64, simd.Pad(s.Examples.Rows.Size())), BiasSquare: s.biasSquare}, true
}

// newDescent returns a sweep that does the whole of learnRow, or nil unless the model is
// a scaled neuron with a common curve, the default rate and no sample weights.
func (s *smooth) newDescent() *simd.Sweep {
	steepness, common := s.method.curve()
	if !common || s.Rate != 0 || s.Examples.Weights != nil {
		return nil
	}
	scaled, ok := s.scaledNeuron()
	if !ok {
		return nil
	}
	k := sweepOf(Task{Model: s.Model, Rows: s.Examples.Rows, Classes: s.Examples.Classes})
	k.Scaled, k.Smooth = scaled, simd.Smooth{Steepness: steepness, Targets: s.Examples.Quantities}
	return k
}

// descend learns from some of the rows in order[from:to], and returns the place of the next.
func (s *smooth) descend(order []uint32, from, to int) (int, error) {
	k, clock := s.descent, &s.Model.Clock
	// The breadth stays as it is until the steps reach a power of two.
	to = from + int(min(uint64(to-from), 1<<bits.Len64(clock.Steps)-clock.Steps))
	if s.Watcher != nil {
		to = from + 1
	}
	k.Order, k.Pos, k.End, k.Steps = order, from, to, 0
	k.Smooth.Schedule, k.Smooth.SquaredError = s.schedule(), s.squaredError
	k.Scaled.Time, k.Scaled.Factor = clock.At(from)
	s.Model.Weights.(*weights.Dense).KeepAll()
	k.Descend()
	clock.Tick(k.Pos - from)
	s.squaredError, s.weight, s.updates = k.Smooth.SquaredError, s.weight+float64(k.Pos-from), s.updates+k.Steps
	if k.Pos < to {
		return k.Pos + 1, s.learnRow(int(order[k.Pos]))
	}
	if s.watched(k.Steps > 0) {
		s.Watcher.Saw(int(order[from]), k.Smooth.Score, k.Smooth.Output)
	}
	return to, nil
}
