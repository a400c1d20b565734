package model

import (
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/weights"
)

// OutdateCalibration notes that the scores no longer mean what they did.
func (m *Model) OutdateCalibration() { m.Calibration = m.Calibration.Outdated() }

// IsBlank reports whether a row that is not dense is finite and has no feature with a
// weight, as when all its words are unknown.
func (m *Model) IsBlank(x *feature.Row) bool {
	return !slices.ContainsFunc(x.Slots, func(slot uint32) bool { return m.Weights.Used(int(slot)) }) && kernel.Finite(x.Values)
}

// scoreBlank sets the reader's scores, and reports true, if the calibration has scores for its row.
func (m *Model) scoreBlank(r *Reader) bool {
	c := &m.Calibration
	if !c.BlankPredicts || !m.IsBlank(&r.X) {
		return false
	}
	for neuron := range r.Scores {
		r.Scores[neuron] = folded(c.Blank, neuron) / c.Sharpness
	}
	return true
}

// folded returns a neuron's part of numbers that are by class. Two classes share one neuron.
func folded(byClass []float64, neuron int) float64 {
	if len(byClass) == 2 {
		return (byClass[1] - byClass[0]) / 2
	}
	return byClass[neuron]
}

// MoveBiases adds an amount to the score of each class from the first on, under the
// running weights and their average alike.
func (m *Model) MoveBiases(first int, moves []float64) {
	if first+len(moves) == 2 {
		first, moves = 0, []float64{folded(append(make([]float64, first), moves...), 0)}
	}
	for i, move := range moves {
		bias := m.Weights.Cell(first+i, weights.Bias)
		bias.Value += move
		m.Weights.Set(first+i, weights.Bias, bias)
	}
	m.Weights.Refit()
}
