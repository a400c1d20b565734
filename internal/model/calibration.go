package model

import (
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// OutdateCalibration notes that the scores no longer mean what they did.
func (m *Model) OutdateCalibration() { m.Calibration = m.Calibration.Outdated() }

// IsBlank reports whether a row that is not dense is finite and has no feature with a
// weight, as when all its words are unknown.
func (m *Model) IsBlank(x *feature.Row) bool {
	return !slices.ContainsFunc(x.Slots, func(slot uint32) bool { return m.Weights.Used(int(slot)) }) && simd.Finite(x.Values)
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

// CountBlank takes a blank row of a class into the calibration, whose numbers for such
// rows are the logarithms of their counts. It cannot be undone.
func (m *Model) CountBlank(class int) {
	count := &m.Calibration.Blank[class]
	*count = simd.Log(simd.Exp(simd.Clamp(*count, -100, 100)) + 1)
}

// folded returns a neuron's part of numbers that are by class. Two classes share one neuron.
func folded(byClass []float64, neuron int) float64 {
	if len(byClass) == 2 {
		return (byClass[1] - byClass[0]) / 2
	}
	return byClass[neuron]
}

// MoveBias adds an amount to the score of a class, as against the others, under the running weights and their average alike.
// The store's Refit must follow the last.
func (m *Model) MoveBias(class int, by float64) {
	neuron := class
	if len(m.Readout.Sorted()) == 2 {
		neuron, by = 0, float64(2*class-1)*by/2
	}
	bias := m.Weights.Cell(neuron, weights.Bias)
	bias.Value += by
	m.Weights.Set(neuron, weights.Bias, bias)
}

// MoveShift adds an amount to a class's shift, if there is a calibration.
func (m *Model) MoveShift(class int, by float64) {
	c := &m.Calibration
	if class >= len(c.Shifts) {
		return
	}
	if class < len(m.committed.Calibration.Shifts) { // which an undo would need
		c.Shifts = slices.Clone(c.Shifts)
	}
	c.Shifts[class] += by
}
