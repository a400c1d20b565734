package neighbour

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// relearn replaces a kernel perceptron's kept rows with at most so many, and its weights
// with new ones that give about the same answers. asLearned is the kept rows in the codes
// that the weights were learned under.
//
// No subset of the rows would do with the weights that it has: the largest belong to the
// noisiest rows, and are cancelled by their neighbours'. Nor do the weights suit other
// codes. So a new model, the student, learns the old one's answers on the kept rows.
func relearn(ctx context.Context, m *model.Model, asLearned *codedRows, most int, rule learn.Rule) error {
	own, neurons := keeperOf(m), m.Weights.Shape().Neurons
	teacher, scores, e := scoresOf(m, asLearned, feature.UpTo(asLearned.Len())), weights.Scores(nil, neurons), new(learn.Examples)
	for row := range slices.Chunk(teacher, neurons) {
		copy(scores, row)
		e.Classes = append(e.Classes, uint16(m.Winner(scores)))
	}
	encoder, rows := own.student(feature.Limit(most), e.Classes)
	e.Rows = rows
	student, err := teach(ctx, m, encoder, e, rule)
	if err != nil {
		return err
	}

	// The student's scores are brought to the size of the teacher's, which a calibration and the margin are fitted to.
	var products, squares float64
	for i, score := range scoresOf(student, rows, feature.UpTo(rows.Len())) {
		products, squares = products+float64(score*teacher[i]), squares+float64(score*score)
	}
	factor, shown := 1.0, student.Clock.Shown()
	if ratio := products / squares; ratio > 0 && simd.IsFinite(ratio) {
		factor = ratio
	}
	biases := m.Biases(m.Clock.Shown())
	m.Weights = m.Weights.Build(student.Weights.Shape(), 2*encoder.Len(), func(set weights.Setter) {
		weights.Each(student.Weights, func(neuron, slot int, c weights.Cell) { set(neuron, slot, weights.Cell{Value: c.In(shown) * factor}) })
		for neuron, bias := range biases {
			set(neuron, weights.Bias, weights.Cell{Value: bias})
		}
	})
	own.kept = encoder.kept
	return nil
}

// teach returns a new model with the classes of m, that has learned some examples.
func teach(ctx context.Context, m *model.Model, encoder feature.Encoder, e *learn.Examples, rule learn.Rule) (*model.Model, error) {
	const epochs = 10
	student := model.New(model.Parts{
		Encoder: encoder, Weights: weights.NewSparse(weights.ValueAndLag), Readout: borrowed{m.Readout}, Scale: scale.NewUnscaled(scale.NoBias), Clock: model.NewClock(true),
	})
	if err := student.Grow(); err != nil {
		return nil, err
	}
	var method learn.Method = learn.Multiclass{}
	if student.Readout.Neurons() == 1 {
		method = learn.Binary{Low: 0, High: 1}
	}
	l := method.New(student, e, learn.Settings{Rule: rule, Space: Space{}, Margin: learn.FixedMargin(epochs / 2)})
	l.Tune()
	_, err := learn.Run(ctx, student, l, learn.Plan{
		Split: learn.Split{Training: feature.UpTo(e.Len())}, Order: learn.Shuffled(0), Length: learn.Length{Most: epochs},
		Report: func(learn.Epoch) error { return nil },
	})
	return student, err
}

// borrowed is another model's readout, whose changes are that model's to commit or undo.
type borrowed struct{ model.Readout }

func (borrowed) Commit() {}
func (borrowed) Undo()   {}

// scoresOf returns each neuron's score for each listed row in turn, without its bias.
func scoresOf(m *model.Model, rows *codedRows, list []uint32) []float64 {
	neurons, terms := m.Weights.Shape().Neurons, termsOf(m, m.Clock.Shown())
	all, noBiases := make([]float64, len(list)*neurons), make([]float64, neurons)
	var b block
	rest := all
	for part := range slices.Chunk(list, blockSize(m, rows)) {
		b.Score(rows, part, terms, neurons)
		for i := range part {
			b.ScoresOf(i, noBiases, rest[:neurons])
			rest = rest[neurons:]
		}
	}
	return all
}
