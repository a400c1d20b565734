package model

import (
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// The two classes of a Classifier would have opposite weights. So such a pair shares one
// neuron, which scores class 1, and class 0 has the negation of its score.

// NeuronOf returns the neuron that scores a class, and the sign that the class gives that score.
func (m *Model) NeuronOf(class int) (neuron int, sign float64) {
	if m.Readout.IsPair() {
		return 0, float64(2*class - 1)
	}
	return class, 1
}

// Unfold turns the neurons' scores into those of the classes, in the same memory.
func (m *Model) Unfold(scores []float64) []float64 {
	if m.Readout.IsPair() {
		return append(scores[:0], simd.Negate(scores[0]), scores[0])
	}
	return scores
}

// neuronsPart returns a neuron's part of a number that each class has.
func (m *Model) neuronsPart(neuron int, of func(class int) float64) float64 {
	switch {
	case !m.Readout.IsPair():
		return of(neuron)
	case of(1) == -of(0): // as they are when they come from a model
		return simd.PlainZero(of(1))
	}
	return simd.PlainZero(float64(of(1)/2) - float64(of(0)/2)) // halved first, so as not to overflow
}

// NeuronMargin returns what a margin between two classes' scores comes to in neurons' scores, or -1 if a class has no rival.
func (m *Model) NeuronMargin(margin float64) float64 {
	switch {
	case m.Readout.IsPair():
		return margin / 2
	case m.Readout.Len() == 1:
		return -1
	}
	return margin
}

// unfolded returns the weights of a pair, with a neuron for each class.
func unfolded(w weights.Store) weights.Store {
	return w.Build(weights.Shape{Neurons: 2, Features: w.Shape().Features}, 2*w.Shape().Features, func(set weights.Setter) {
		weights.Each(w, func(_, slot int, cell weights.Cell) {
			set(0, slot, weights.Cell{Value: simd.Negate(cell.Value), Lag: simd.Negate(cell.Lag)})
			set(1, slot, cell)
		})
	})
}
