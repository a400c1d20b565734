package model

import "github.com/perceptron/perceptron/internal/weights"

// A Readout says what a model's neurons stand for. A lone neuron fires for class 1.
type Readout interface {
	// Neurons returns how many neurons there must be.
	Neurons() int
	// Before reports whether class a wins a tie with class b.
	Before(a, b int) bool
	// Sorted lists the classes, each before those that it wins a tie with.
	Sorted() []uint16
	// Lead returns the lead that makes a gap between two classes' scores, or
	// -1 if there is no rival to lead.
	Lead(gap float64) float64
	// Grow enlarges a store so that the old classes keep their scores.
	Grow(w weights.Store, s weights.Shape) weights.Store

	Commit()
	Undo()
}

// Lone is the readout of a Perceptron: one neuron.
type Lone struct{}

// Neurons implements [Readout].
func (Lone) Neurons() int { return 1 }

// Before implements [Readout]: at the threshold, the neuron does not fire.
func (Lone) Before(a, b int) bool { return a < b }

// Sorted implements [Readout].
func (Lone) Sorted() []uint16 { return []uint16{0, 1} }

// Lead implements [Readout].
func (Lone) Lead(gap float64) float64 { return gap }

// Grow implements [Readout].
func (Lone) Grow(w weights.Store, s weights.Shape) weights.Store { return w.Grow(s) }

// Commit implements [Readout].
func (Lone) Commit() {}

// Undo implements [Readout].
func (Lone) Undo() {}

// Labels is the classes of a model, numbered from 0.
type Labels interface {
	Len() int
	Before(a, b int) bool
	Sorted() []uint16
	Commit()
	Undo()
}

// Classes is the readout of a Classifier: a neuron for each class. Two classes
// have opposite weights, so they are folded into the one neuron of class 1.
type Classes struct{ Labels }

// Neurons implements [Readout].
func (c Classes) Neurons() int {
	if n := c.Len(); n != 2 {
		return n
	}
	return 1
}

// Before implements [Readout].
func (c Classes) Before(a, b int) bool { return max(a, b) < c.Len() && c.Labels.Before(a, b) }

// Lead implements [Readout].
func (c Classes) Lead(gap float64) float64 {
	switch c.Len() {
	case 1:
		return -1
	case 2:
		return gap / 2
	}
	return gap
}

// Grow implements [Readout].
func (c Classes) Grow(w weights.Store, s weights.Shape) weights.Store {
	if unfolds := w.Shape().Neurons == 1 && s.Neurons > 1; !unfolds {
		return w.Grow(s)
	}
	unfolded := w.Build(weights.Shape{Neurons: 2, Features: w.Shape().Features}, 2*w.Shape().Features, func(set weights.Setter) {
		weights.Each(w, func(_, slot int, cell weights.Cell) {
			set(0, slot, opposite(cell))
			set(1, slot, cell)
		})
	})
	return unfolded.Grow(s)
}

func opposite(c weights.Cell) weights.Cell { return weights.Cell{Value: 0 - c.Value, Lag: 0 - c.Lag} }

// Cell returns a class's cell for a slot, or for its [weights.Bias].
func (c Classes) Cell(w weights.Store, class, slot int) weights.Cell {
	switch {
	case c.Len() != 2:
		return w.Cell(class, slot)
	case class == 0:
		return opposite(w.Cell(0, slot))
	}
	return w.Cell(0, slot)
}

// Unfold turns the neurons' scores into those of the classes, in the same memory.
func (c Classes) Unfold(scores []float64) []float64 {
	if c.Len() == 2 {
		return append(scores[:0], 0-scores[0], scores[0])
	}
	return scores
}
