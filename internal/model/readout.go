package model

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Readout says what a model's neurons stand for. A lone neuron fires for class 1.
type Readout interface {
	Labels
	// Neurons returns how many neurons there must be.
	Neurons() int
	// IsPair reports whether there are two classes that share one neuron. See pair.go.
	IsPair() bool

	// Grow enlarges a store so that the old classes keep their scores.
	Grow(w weights.Store, s weights.Shape) weights.Store

	// Save writes what the readout knows besides its labels.
	Save(to *Saved)
	// Load checks that a file suits the readout, which has the file's labels, and takes out what Save wrote.
	Load(from *Saved, t *Training) error
	// With returns a committed copy that has other labels.
	With(labels Labels) Readout
}

// Labels is the classes of a model, numbered from 0.
type Labels interface {
	Len() int
	// Before reports whether class a wins a tie with class b.
	Before(a, b int) bool
	// Sorted lists the classes, each before those that it wins a tie with.
	Sorted() []uint16
	// Text returns a label if it is a string, and otherwise "".
	Text(number int) string
	Commit()
	Undo()
}

// Lone returns the readout of a Perceptron: one neuron, whose classes have no labels.
func Lone() Readout { return lone{} }

type lone struct{}

func (lone) Len() int             { return 2 }
func (lone) Before(a, b int) bool { return a < b } // so at the threshold it does not fire
func (lone) Sorted() []uint16     { return []uint16{0, 1} }
func (lone) Text(int) string      { return "" }
func (lone) Commit()              {}
func (lone) Undo()                {}
func (lone) Neurons() int         { return 1 }
func (lone) IsPair() bool         { return false }
func (lone) Save(*Saved)          {}
func (lone) With(Labels) Readout  { return lone{} }

func (lone) Grow(w weights.Store, s weights.Shape) weights.Store { return w.Grow(s) }

func (lone) Load(from *Saved, _ *Training) error {
	if len(from.Classes) > 0 {
		return saved.Invalid("a Perceptron must have a threshold and no classes")
	}
	return cmp.Or(from.CheckLinks(0), from.Calibration.Check(0))
}

// Classes returns the readout of a Classifier: a neuron for each class, but one for a pair.
func Classes(labels Labels) Readout { return classes{labels} }

type classes struct{ Labels }

func (c classes) Before(a, b int) bool     { return max(a, b) < c.Len() && c.Labels.Before(a, b) }
func (c classes) IsPair() bool             { return c.Len() == 2 }
func (classes) Save(*Saved)                {}
func (classes) With(labels Labels) Readout { return classes{labels} }

func (c classes) Neurons() int {
	if c.IsPair() {
		return 1
	}
	return c.Len()
}

func (classes) Grow(w weights.Store, s weights.Shape) weights.Store {
	if w.Shape().Neurons == 1 && s.Neurons > 1 {
		w = unfolded(w)
	}
	return w.Grow(s)
}

func (c classes) Load(from *Saved, t *Training) error {
	return cmp.Or(from.CheckLinks(0), from.Calibration.Check(c.Len()), t.CheckLabels(c.Len()))
}
