package model

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A GivenClass is the weights that a caller gives for one class.
type GivenClass struct {
	Class   string // for messages
	Bias    float64
	Weights []GivenWeight
}

// A GivenWeight is for a name, or else for a column or sparse index.
type GivenWeight struct {
	Index  int
	Name   string
	Weight float64
}

// Give returns a copy of a new model of two or more classes, that has their weights. Its encoder must be a [feature.Giver].
func (m *Model) Give(labels Labels, classes []GivenClass) (*Model, error) {
	e := m.Encoder.(feature.Giver)
	bySlot := make([]map[int]float64, len(classes))
	for k, c := range classes {
		if !simd.IsFinite(c.Bias) {
			return nil, fmt.Errorf("%w: SetWeights: class %s has a bias of %v", fault.ErrNotFinite, c.Class, c.Bias)
		}
		bySlot[k] = make(map[int]float64, len(c.Weights)+1)
		for _, w := range c.Weights {
			if err := give(e, c.Class, w, bySlot[k]); err != nil {
				return nil, err
			}
		}
		bySlot[k][weights.Bias] = c.Bias
	}
	if !e.Limit().Allows(e.Len()) {
		return nil, fmt.Errorf("%w: SetWeights has %d features, past WithMaxFeatures(%d)", fault.ErrTooLarge, e.Len(), e.Limit())
	}
	if err := CheckShape(weights.Shape{Neurons: m.Readout.Neurons(), Features: e.Len()}); err != nil {
		return nil, err
	}
	var cells []placedCell
	for class, own := range bySlot {
		neuron, _ := m.NeuronOf(class)
		for slot := range own {
			w := m.neuronsPart(neuron, func(k int) float64 { return bySlot[k][slot] })
			cells = append(cells, placedCell{neuron, slot, weights.Cell{Value: w}})
		}
	}
	m.Given = true
	return m.only(labels, e.List(feature.All), cells)
}

// give adds a weight to those of its class.
func give(e feature.Giver, class string, w GivenWeight, bySlot map[int]float64) error {
	slot, problem := e.Give(w.Index, w.Name)
	kind := fault.ErrShape
	switch _, isRepeated := bySlot[int(slot)]; {
	case !simd.IsFinite(w.Weight):
		kind, problem = fault.ErrNotFinite, "is not finite"
	case problem != "":
	case isRepeated:
		problem = "is for a feature that is listed twice"
	default:
		bySlot[int(slot)] = simd.PlainZero(w.Weight)
		return nil
	}
	return fmt.Errorf("%w: SetWeights: class %s: the weight %v, with Index %d and Name %.40q, %s", kind, class, w.Weight, w.Index, w.Name, problem)
}
