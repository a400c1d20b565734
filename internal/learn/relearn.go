package learn

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// relearn replaces a kernel perceptron's kept rows with at most so many, and its weights
// with new ones that give about the same answers. asLearned is the kept rows in the codes
// that the weights were learned under.
//
// No subset of the rows would do with the weights that it has: the largest belong to the
// noisiest rows, and are cancelled by their neighbours'. Nor do the weights suit other
// codes. So a new model, the student, learns the old one's answers on the kept rows.
func relearn(ctx context.Context, m *model.Model, asLearned *feature.CodedRows, most int, rule Rule) error {
	keeper, neurons := m.Encoder.(feature.Keeper), m.Weights.Shape().Neurons
	teacher, scores, e := scoresOf(m, asLearned, feature.UpTo(asLearned.Len())), weights.Scores(nil, neurons), new(Examples)
	for row := range slices.Chunk(teacher, neurons) {
		copy(scores, row)
		e.Classes = append(e.Classes, uint16(m.Winner(scores)))
	}
	encoder, rows := keeper.Student(feature.Limit(most), e.Classes)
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
	keeper.Adopt(encoder)
	return nil
}

// teach returns a new model with the classes of m, that has learned some examples.
func teach(ctx context.Context, m *model.Model, encoder feature.Encoder, e *Examples, rule Rule) (*model.Model, error) {
	const epochs = 10
	student := model.New(model.Parts{
		Encoder: encoder, Weights: weights.NewSparse(weights.ValueAndLag), Readout: borrowed{m.Readout}, Scale: scale.NewUnit(), Clock: model.NewClock(true),
	})
	if err := student.Grow(); err != nil {
		return nil, err
	}
	var method Method = Multiclass{}
	if student.Readout.Neurons() == 1 {
		method = Binary{Low: 0, High: 1}
	}
	l := method.New(student, e, Settings{Rule: rule, Space: Curved{}, Margin: FixedMargin(epochs / 2)})
	l.Tune()
	_, err := train.Run(ctx, student, l, train.Plan{
		Split: train.Split{Training: feature.UpTo(e.Len())}, Order: train.Shuffled(0), Length: train.Length{Most: epochs},
		Report: func(train.Epoch) error { return nil },
	})
	return student, err
}

// borrowed is another model's readout, whose changes are that model's to commit or undo.
type borrowed struct{ model.Readout }

func (borrowed) Commit() {}
func (borrowed) Undo()   {}

// scoresOf returns each neuron's score for each listed row in turn, without its bias.
func scoresOf(m *model.Model, rows *feature.CodedRows, list []uint32) []float64 {
	neurons, terms := m.Weights.Shape().Neurons, m.Terms(m.Clock.Shown())
	all, noBiases := make([]float64, len(list)*neurons), make([]float64, neurons)
	var block model.Block
	rest := all
	for part := range slices.Chunk(list, m.BlockSize(rows)) {
		block.Score(rows, part, terms, neurons)
		for i := range part {
			block.ScoresOf(i, noBiases, rest[:neurons])
			rest = rest[neurons:]
		}
	}
	return all
}
