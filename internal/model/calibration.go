package model

import (
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Calibration turns scores into probabilities, by a softmax. Its zero value is none, and it is saved as it is.
//
// The scores are first multiplied by a sharpness, which is one over the temperature of Guo and
// others (2017). Each class then gets a shift, as in Platt (1999), so that on average it has its share
// of the rows. Last, a small part, the hedge, is spread evenly over all classes: n rows cannot
// show that anything is rarer than 1 in n, and a wild value would otherwise give false certainty.
type Calibration struct {
	Sharpness float64       `json:"sharpness,omitempty"` // by which the scores are multiplied before their softmax
	Shifts    saved.Numbers `json:"shifts,omitempty"`    // which are then added; or none
	Hedge     float64       `json:"doubt,omitempty"`     // the part of the probabilities that is spread evenly
	// Blank takes the place of those sums for a row that has no feature with a weight.
	// If BlankPredicts, it is that row's scores too, once divided by the sharpness.
	Blank         saved.Numbers `json:"blank,omitempty"`
	BlankPredicts bool          `json:"blank_predicts,omitempty"`

	Stale bool `json:"stale,omitempty"` // there was one, but training has gone on
}

// Clone returns a copy that shares nothing.
func (c Calibration) Clone() Calibration {
	c.Shifts, c.Blank = slices.Clone(c.Shifts), slices.Clone(c.Blank)
	return c
}

// Outdated returns the calibration of a model whose scores no longer mean what they did.
func (c Calibration) Outdated() Calibration {
	if c.Sharpness > 0 {
		return Calibration{Stale: true}
	}
	return c
}

// WithoutBlank returns the calibration of a model that scores a blank row as it does any other.
func (c Calibration) WithoutBlank() Calibration {
	c.Blank, c.BlankPredicts = nil, false
	return c
}

// WithClasses returns the calibration of a model that now has so many classes.
// blank is what each new one gets in that list. It changes none of the old numbers.
func (c Calibration) WithClasses(classes int, blank float64) Calibration {
	if c.Sharpness > 0 {
		c.Shifts = append(c.Shifts, make(saved.Numbers, classes-len(c.Shifts))...)
	}
	for len(c.Blank) > 0 && len(c.Blank) < classes {
		c.Blank = append(c.Blank, blank)
	}
	return c
}

// Softmax turns scores into probabilities in place, before the hedge. shifts may be empty.
func Softmax(scores []float64, sharpness float64, shifts []float64) {
	for k, shift := range shifts {
		scores[k] += shift / sharpness
	}
	simd.Softmax(scores, sharpness, simd.Underflow)
}

// Check verifies a calibration that was read from a file, for a model that may have one for so many classes.
func (c *Calibration) Check(classes int) error {
	fits := func(list saved.Numbers) bool {
		return len(list) == 0 || len(list) == classes && classes > 1 && saved.Within(-1e6, 1e6, list)
	}
	ok := c.Hedge >= 0 && c.Hedge < 1 && fits(c.Shifts) && fits(c.Blank) && (len(c.Blank) > 0 || !c.BlankPredicts)
	if c.Sharpness == 0 {
		ok = ok && c.Hedge == 0 && len(c.Shifts)+len(c.Blank) == 0 && (!c.Stale || classes > 0)
	} else {
		ok = ok && c.Sharpness >= 0x1p-600 && c.Sharpness <= 0x1p600 && !c.Stale && classes > 0
	}
	if !ok {
		return saved.Invalid(`"calibration" cannot be that of this model`)
	}
	return nil
}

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
		r.Scores[neuron] = m.neuronsPart(neuron, func(class int) float64 { return c.Blank[class] }) / c.Sharpness
	}
	return true
}

// CountBlank takes a blank row of a class into the calibration, whose numbers for such
// rows are the logarithms of their counts. It cannot be undone.
func (m *Model) CountBlank(class int) {
	count := &m.Calibration.Blank[class]
	*count = simd.Log(simd.Exp(simd.Clamp(*count, -100, 100)) + 1)
}

// MoveBias adds an amount to the score of a class, as against the others, under the running weights and their average alike.
// The store's Refit must follow the last.
func (m *Model) MoveBias(class int, by float64) {
	neuron, sign := m.NeuronOf(class)
	if m.Readout.IsPair() { // whose other class moves as far the other way
		by = float64(sign * by / 2)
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
