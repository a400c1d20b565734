package model

import (
	"cmp"
	"context"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// Classify returns the class that the model predicts for row i.
func (m *Model) Classify(rows feature.Rows, i int, r *Reader) (class int, err error) {
	if !rows.Read(i, &r.X) {
		return 0, rows.Check(i)
	}
	m.Gaps.Fill(&r.X)
	if m.scoreBlank(r) {
		return m.Winner(r.Scores), nil
	}
	class, finite := m.winner(m.Clock.Shown(), r)
	if !finite {
		return 0, overflow(i, rows.Check(i))
	}
	return class, nil
}

// Scores returns the exact score of each neuron for row i, in r's memory.
func (m *Model) Scores(rows feature.Rows, i int, r *Reader) ([]float64, error) {
	if !rows.Read(i, &r.X) {
		return nil, rows.Check(i)
	}
	m.Gaps.Fill(&r.X)
	if !m.scoreBlank(r) && !m.Weights.Exact(m.Clock.Shown(), &r.X.Entries, r.Scores) {
		return nil, overflow(i, rows.Check(i))
	}
	return r.Scores, nil
}

// overflow explains a predicted score that is not finite: by the row's own
// fault if it has one, and otherwise as an overflow.
func overflow(row int, own error) error {
	if own != nil {
		return own
	}
	return fault.Errorf("%w: the score of row %d overflows", fault.ErrNotFinite, fault.Row(row))
}

// ClassifyOneByOne calls found with the class of each listed row, and its place in
// the list, on several goroutines if the rows are many. A nil list is all the rows.
func ClassifyOneByOne(ctx context.Context, m *Model, rows feature.Rows, list []uint32, found func(place, class int)) error {
	return parallel.Over(cmp.Or(len(list), rows.Len()), m.Work(rows.Size())).Try(func(lo, hi int) error {
		var r Reader
		r.Fit(m)
		for place := lo; place < hi; place++ {
			row := place
			if list != nil {
				row = int(list[place])
			}
			class, err := m.Classify(rows, row, &r)
			if err != nil {
				return err
			}
			found(place, class)
		}
		return fault.Stopped(ctx)
	})
}

// Work returns about how much work it is to score a row of so many values, in
// values of a lone neuron.
func (m *Model) Work(values int) int { return values * (1 + m.Weights.Shape().Neurons/simd.Group) }

// Usual returns the value that a feature's part in a score is measured from.
func (m *Model) Usual(slot int) float64 {
	centre, _ := m.Scale.Standard(slot)
	return m.Encoder.Usual(slot, centre)
}

// Weight returns a class's shown weight for a slot, or for its [weights.Bias].
func (m *Model) Weight(class, slot int) float64 {
	neuron, sign := m.NeuronOf(class)
	w := m.Weights.Cell(neuron, slot).In(m.Clock.Shown())
	if sign < 0 {
		return simd.Negate(w)
	}
	return w
}

// Biases returns each neuron's bias.
func (m *Model) Biases(v weights.View) []float64 {
	biases := make([]float64, m.Weights.Shape().Neurons)
	for neuron := range biases {
		biases[neuron] = m.Weights.Cell(neuron, weights.Bias).In(v)
	}
	return biases
}
