package neighbour

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

func plainRule(l *learn.Lesson) {
	for _, n := range l.Neurons {
		l.Add(n, l.Rate*(n.Target-n.Output)*l.Weight)
	}
}

func plugged(labels model.Labels) *model.Model {
	p := model.Parts{Encoder: feature.NewDense[float64](0), Weights: weights.NewDense(weights.ValueAndLag), Readout: model.Classes(labels), Clock: model.NewClock(true)}
	Plug(&p, 1000)
	return model.New(p)
}

func present(m *model.Model, x [][]float64) feature.Rows {
	return Space{}.Present(m, Space{}.Input(m).(feature.EncoderOf[[]float64]).Rows(x))
}

// xor returns points that lie so far around the corners of a square, and the exclusive or of each corner.
func xor(seed uint64, spread float64) (x [][]float64, y []int) {
	random := rand.New(rand.NewPCG(seed, 0))
	near := func(bit int) float64 { return float64(bit) + float64(spread*(random.Float64()-0.5)) }
	for i := range 301 {
		a, b := i%2, i/2%2
		x, y = append(x, []float64{near(a), near(b)}), append(y, a^b)
	}
	return x, y
}

// trained returns a model that has learned XOR. Its labels are also the numbers of its classes.
func trained(t *testing.T) (*model.Model, *label.Set[int]) {
	x, y := xor(1, 0.8)
	labels := new(label.Set[int])
	m := plugged(labels)
	classes, err := labels.NumberAll(t.Context(), y)
	require.NoError(t, err)
	e := &learn.Examples{Rows: present(m, x), Classes: classes}
	require.NoError(t, m.Admit(t.Context(), e.Rows))
	require.NoError(t, Space{}.Prepare(t.Context(), m, e, plainRule))
	require.NoError(t, m.Observe(&scale.Survey{Rows: gap.Rows{Rows: e.Rows}}))
	l := learn.Binary{High: 1}.New(m, e, learn.Settings{Space: Space{}, Rule: plainRule, Margin: learn.FixedMargin(5)})
	l.Tune()
	_, err = learn.Run(t.Context(), m, l, learn.Plan{
		Split: learn.Split{Training: feature.UpTo(len(x))}, Order: learn.Shuffled(1), Length: learn.Length{Most: 10}, Report: func(learn.Epoch) error { return nil },
	})
	require.NoError(t, err)
	return m, labels
}

func classify(t *testing.T, m *model.Model, x [][]float64) []int {
	classes := make([]int, len(x))
	require.NoError(t, Space{}.Classify(t.Context(), m, present(m, x), nil, func(place, class int) { classes[place] = class }))
	return classes
}

func TestItLearnsXORAndKeepsItWhenPruned(t *testing.T) {
	m, labels := trained(t)
	x, y := xor(2, 0.5)
	require.Equal(t, y, classify(t, m, x))
	require.Greater(t, m.Encoder.Len(), 16)
	pruned, err := Space{}.Prune(m, labels.Clone(), 16, plainRule)
	require.NoError(t, err)
	require.LessOrEqual(t, pruned.Encoder.Len(), 16)
	require.Equal(t, y, classify(t, pruned, x))
}

func TestBlocksClassifyAsSingleRowsDo(t *testing.T) {
	m, _ := trained(t)
	x, _ := xor(3, 2)
	for _, list := range [][]uint32{nil, {300, 7, 7, 0, 150, 2}} {
		want, got := make([]int, len(x)), make([]int, len(x))
		require.NoError(t, model.ClassifyOneByOne(t.Context(), m, present(m, x), list, func(place, class int) { want[place] += 1 + class }))
		require.NoError(t, Space{}.Classify(t.Context(), m, present(m, x), list, func(place, class int) { got[place] += 1 + class }))
		require.Equal(t, want, got)
	}
}

func TestALoadedModelAnswersTheSame(t *testing.T) {
	type file struct {
		Model    model.Saved
		Training model.Training
	}
	m, labels := trained(t)
	var written, read file
	written.Model, written.Training = m.Save()
	written.Model.Classes = []json.RawMessage{[]byte("0"), []byte("1")}
	data, err := json.Marshal(written)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &read))
	loaded := plugged(labels.Clone())
	require.NoError(t, loaded.Load(&read.Model, &read.Training, "dense"))
	x, _ := xor(3, 2)
	require.Equal(t, classify(t, m, x), classify(t, loaded, x))
}
