package model

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/weights"
)

// A listing is a model's features and weights in the encoder's order, which does not depend on their slots.
// Saving and merging go by it.
type listing struct {
	feature.Listing
	neurons [][]listedCell // less their biases
}

type listedCell struct {
	position uint32
	weights.Cell
}

// list lists the features that the model has anything to remember of.
func (m *Model) list() listing {
	shape := m.Weights.Shape()
	counts, used := make([]int, shape.Neurons), make([]bool, shape.Features)
	weights.Each(m.Weights, func(neuron, slot int, _ weights.Cell) {
		if slot != weights.Bias {
			counts[neuron]++
			used[slot] = true
		}
	})
	l := listing{feature.Listing{Encoder: m.Encoder}, make([][]listedCell, shape.Neurons)}
	l.Slots = m.Encoder.List(func(slot int) bool { // under a limit, even a feature that has no weight holds a place
		return used[slot] || m.Encoder.Limit() > 0 || m.Scale.Describes(slot) || m.Gaps.Has(slot)
	})
	for neuron, count := range counts {
		l.neurons[neuron] = make([]listedCell, 0, count)
	}
	var entries []weights.Entry
	for position, slot := range l.Slots {
		entries = m.Weights.AppendEntries(entries[:0], int(slot))
		for _, e := range entries {
			l.neurons[e.Neuron] = append(l.neurons[e.Neuron], listedCell{uint32(position), e.Cell})
		}
	}
	return l
}

// A placedCell is a cell of a model that is being built.
type placedCell struct {
	neuron, slot int
	weights.Cell
}

// build returns a store like the model's own for an encoder's features, with cells whose slots have moved.
func (m *Model) build(e feature.Encoder, cells []placedCell, moves feature.Moves) weights.Store {
	return m.Weights.Build(weights.Shape{Neurons: m.Readout.Neurons(), Features: e.Len()}, len(cells), func(set weights.Setter) {
		for _, c := range cells {
			if c.slot != weights.Bias {
				c.slot = moves.Of(c.slot)
			}
			set(c.neuron, c.slot, c.Cell)
		}
	})
}

// only returns a copy of the model that has only the listed features, and the given cells for its weights.
func (m *Model) only(labels Labels, listed []uint32, cells []placedCell) (*Model, error) {
	e, moves, err := m.Encoder.Gather([]feature.Listing{{Encoder: m.Encoder, Slots: listed}}, m.slotCost())
	if err != nil {
		return nil, err
	}
	return m.moved(labels, e, moves[0], m.build(e, cells, moves[0])), nil
}

// Compact is [Model.Clone], less the features that the model has nothing to remember of.
func (m *Model) Compact(labels Labels) (*Model, error) {
	l := m.list()
	var cells []placedCell
	for neuron, listed := range l.neurons {
		cells = append(cells, placedCell{neuron, weights.Bias, m.Weights.Cell(neuron, weights.Bias)})
		for _, c := range listed {
			cells = append(cells, placedCell{neuron, int(l.Slots[c.position]), c.Cell})
		}
	}
	return m.only(labels, l.Slots, cells)
}
