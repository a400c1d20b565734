package model

import (
	"math"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A candidate is a shown weight that pruning may keep.
type candidate struct {
	neuron, slot             int
	weight, strength, centre float64
}

// Prune returns a copy of the model that has only its n strongest weights, rounded, as both its
// shown and its running weights. Features that are left with none are dropped. The caller supplies the copy of the labels.
func (m *Model) Prune(labels Labels, n int) (*Model, error) {
	biases, shown := m.Biases(m.Clock.Shown()), m.Clock.Shown()
	var all []candidate
	var entries []weights.Entry
	for _, slot := range m.Encoder.List(m.Weights.Used) { // so that ties and sums do not depend on the slots
		centre, spread := m.Scale.Standard(int(slot))
		entries = m.Weights.AppendEntries(entries[:0], int(slot))
		for _, e := range entries {
			if w := e.In(shown); w != 0 {
				all = append(all, candidate{e.Neuron, int(slot), w, math.Abs(w * spread), centre})
			}
		}
	}
	least, ties := cutOff(all, n)
	var kept []placedCell
	used := make([]bool, m.Encoder.Len())
	for _, c := range all {
		w := 0.0
		if c.strength > least || c.strength == least && ties > 0 {
			if c.strength == least {
				ties--
			}
			w = round(c.weight)
			kept, used[c.slot] = append(kept, placedCell{c.neuron, c.slot, weights.Cell{Value: w}}), true
		}
		biases[c.neuron] += float64((c.weight - w) * c.centre) // so that a usual row keeps its score
	}
	hasLost := len(kept) < len(all)
	for neuron, bias := range biases {
		kept = append(kept, placedCell{neuron, weights.Bias, weights.Cell{Value: simd.PlainZero(bias)}})
	}
	pruned, err := m.only(labels, m.Encoder.List(func(slot int) bool { return used[slot] }), kept)
	if err != nil {
		return nil, err
	}
	if hasLost { // so leads are narrower, by how much it cannot tell
		pruned.Pruned, pruned.NarrowLead = true, m.NarrowLead/2
	}
	pruned.Calibration = pruned.Calibration.WithoutBlank() // as a row may now be blank for lack of a word that told
	pruned.Commit()
	return pruned, nil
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

// round keeps three significant digits, which are short to write.
func round(w float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(w, 'e', 2, 64), 64)
	if err != nil { // it was all but the greatest float64
		return w
	}
	return rounded
}
