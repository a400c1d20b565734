// Package fit is the training loop that Perceptron and Classifier share. It
// feeds rows to the learning rule, which lives in the root package's train.go,
// skips those that cannot need it, and decides when training is over.
package fit

import (
	"errors"

	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/rows"
	"github.com/perceptron/perceptron/internal/scale"
)

// An Activation is what training needs to know about an activation function.
type Activation struct {
	Smooth    func(float64) float64 // nil for a threshold
	Slope     float64               // the steepest that Smooth gets
	Low, High float64               // the range of outputs
}

// Fire returns a threshold's output for a score less the threshold.
func (a *Activation) Fire(z float64) float64 { return a.level(bit(z > 0)) }

// level returns the low output for class 0 and the high one for class 1, with no branch to mispredict.
func (a *Activation) level(class int) float64 { return a.Low + float64(class)*(a.High-a.Low) }

// A Spec is what is fixed when a model is built.
type Spec struct {
	Activation
	Threshold float64
	Seed      uint64

	Sparse, Padded, Averaged, Scaled bool

	Margin     float64
	MarginKind MarginKind

	// Before orders classes, and the first wins a tie. It is nil for a lone
	// neuron that has targets in place of classes.
	Before func(a, b int) bool
}

// A MarginKind says where the margin comes from.
type MarginKind int

// The kinds of margin.
const (
	NoMargin MarginKind = iota
	GivenMargin
	DataMargin
)

// A Model is neurons and everything that their training has gathered.
type Model struct {
	Spec
	Layer *layer.Layer
	state
	committed state

	busy bool
	pass Pass
}

// A state is the part of a model that is undone by copying it back.
type state struct {
	Classes int
	Scale   *scale.Columns // nil without scaling, and before the first row
	Tally   Tally
}

// New returns a model with no classes and no features.
func New(spec Spec) *Model {
	return &Model{Spec: spec, Layer: layer.New(spec.Sparse, spec.Averaged)}
}

// Clone returns a copy that shares nothing, and orders its classes by before.
func (m *Model) Clone(before func(a, b int) bool) *Model {
	c := &Model{Spec: m.Spec, Layer: m.Layer.Clone(), state: m.state}
	if c.Before = before; m.Scale != nil {
		c.Scale = m.Scale.Clone()
	}
	return c
}

// NeuronsFor returns how many neurons so many classes take. Two have opposite
// weights, so they share one, which fires for class 1.
func NeuronsFor(classes int) int {
	if classes <= 2 {
		return 1
	}
	return classes
}

// ValuesPerFeature returns how many values so many neurons store for a feature.
func (m *Model) ValuesPerFeature(neurons int) int { return neurons * (1 + bit(m.Averaged)) }

// Admit makes room for so many classes, and for the features of a set, which
// it adds to the schema. It must come first after [Model.Begin].
func (m *Model) Admit(set rows.Set, schema *rows.Schema, classes int) error {
	neurons := NeuronsFor(classes)
	if err := set.Admit(m.ValuesPerFeature(neurons)); err != nil {
		return err
	}
	m.Classes = classes
	return m.Layer.Grow(neurons, schema.Features())
}

// Weight returns the weight with which a class scores a feature, or its [layer.Bias].
func (m *Model) Weight(class, feature int) float64 {
	switch {
	case m.Classes != 2:
		return m.Layer.Weight(class, feature)
	case class == 0:
		return 0 - m.Layer.Weight(0, feature)
	default:
		return m.Layer.Weight(0, feature)
	}
}

// Begin opens a change to the model. The caller must defer [Model.End].
func (m *Model) Begin() error {
	if m.busy {
		return errors.New("perceptron: the model is already being trained; a callback may read it but not change it")
	}
	m.busy, m.committed = true, m.state
	return nil
}

// End closes a change, and undoes whatever part of it was not committed,
// whether an error, a cancellation or a panic cut it short.
func (m *Model) End() {
	m.undo()
	m.pass.release()
	m.busy = false
}

func (m *Model) commit() {
	m.Layer.Commit()
	if m.committed = m.state; m.Scale != nil {
		m.Scale.Commit()
	}
}

func (m *Model) undo() {
	m.Layer.Undo()
	if m.state = m.committed; m.Scale != nil {
		m.Scale.Undo()
	}
}
