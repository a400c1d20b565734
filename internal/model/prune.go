package model

import (
	"math"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/weights"
)

// A candidate is a shown weight that pruning may keep.
type candidate struct {
	neuron, slot     int
	weight, strength float64
}

// SavePruned is [Model.Save] for the model as it would be with only its n
// strongest weights, rounded, as both its shown and its running weights. Features
// that are left with none are dropped.
func (m *Model) SavePruned(f *modelfile.File, n int) {
	shape, shown := m.Weights.Shape(), m.Clock.Shown()
	biases := make([]float64, shape.Neurons)
	var all []candidate
	weights.Each(m.Weights, func(neuron, slot int, c weights.Cell) {
		if w := c.In(shown); slot == weights.Bias {
			biases[neuron] = w
		} else if w != 0 {
			all = append(all, candidate{neuron: neuron, slot: slot, weight: w})
		}
	})
	usual := m.measure(all)
	least, ties := cutOff(all, n)
	isKept := func(c candidate) bool { return c.strength > least || c.strength == least && ties > 0 }

	// Ties and sums go in the file's order, which does not depend on the slots.
	all = inOrder(all, m.Encoder.Save(new(modelfile.Features), func(int) bool { return true }), shape.Features)
	kept := all[:0]
	for _, c := range all {
		w := 0.0
		if isKept(c) {
			if c.strength == least {
				ties--
			}
			w = round(c.weight)
			kept = append(kept, candidate{neuron: c.neuron, slot: c.slot, weight: w})
		}
		biases[c.neuron] += float64((c.weight - w) * usual[c.slot]) // so that a usual row keeps its score
	}

	pruned := *m
	if len(kept) < len(all) { // so leads are narrower, by how much it cannot tell
		pruned.Pruned, pruned.NarrowLead = true, m.NarrowLead/2
	}
	pruned.Calibration = m.Calibration.WithoutBlank() // as a row may now be blank for lack of a word that told
	pruned.Weights = m.Weights.Build(shape, len(kept), func(set weights.Setter) {
		for neuron, bias := range biases {
			set(neuron, weights.Bias, weights.Cell{Value: bias})
		}
		for _, c := range kept {
			set(c.neuron, c.slot, weights.Cell{Value: c.weight})
		}
	})
	pruned.save(f, func(_ int, used bool) bool { return used })
}

// measure sets the strength of each candidate, and returns each slot's centre.
func (m *Model) measure(all []candidate) (centres []float64) {
	centres = make([]float64, m.Encoder.Len())
	for i, c := range all {
		centre, spread := m.Scale.Standard(c.slot)
		centres[c.slot], all[i].strength = centre, math.Abs(c.weight*spread)
	}
	return centres
}

// cutOff returns the strength of the nth strongest candidate, and how many of that very strength are among the first n.
func cutOff(all []candidate, n int) (least float64, ties int) {
	if n >= len(all) {
		return -1, 0
	}
	strengths := make([]float64, len(all))
	for i, c := range all {
		strengths[i] = c.strength
	}
	slices.Sort(strengths)
	strongest := strengths[len(all)-n:]
	for ties < n && strongest[ties] == strongest[0] {
		ties++
	}
	return strongest[0], ties
}

// inOrder rearranges candidates, which are by slot, to follow the listed slots.
func inOrder(all []candidate, slots []uint32, features int) []candidate {
	starts := make([]int, features+1)
	for _, c := range all {
		starts[c.slot+1]++
	}
	for slot := range features {
		starts[slot+1] += starts[slot]
	}
	ordered := make([]candidate, 0, len(all))
	for _, slot := range slots {
		ordered = append(ordered, all[starts[slot]:starts[slot+1]]...)
	}
	return ordered
}

// round keeps three significant digits, which are short to write.
func round(w float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(w, 'e', 2, 64), 64)
	if err != nil { // it was all but the greatest float64
		return w
	}
	return rounded
}
