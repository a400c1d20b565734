package sequence

import (
	"errors"
	"slices"
	"strings"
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

type fixture struct {
	*model.Model
	t      *testing.T
	labels *label.Set[string]
}

func newFixture(t *testing.T) fixture {
	labels := new(label.Set[string])
	return fixture{model.New(model.Parts{
		Encoder: feature.NewNamed(0), Weights: weights.NewSparse(weights.ValueOnly), Readout: NewReadout(labels), Scale: scale.NewUnscaled(scale.NoBias),
	}), t, labels}
}

// alike returns so many tokens that nothing tells apart.
func alike(tokens int) [][]string { return slices.Repeat([][]string{{"word"}}, tokens) }

// admit makes a batch of sequences that have the given labels, and tokens that are all alike.
func (f fixture) admit(sequences ...string) *Batch {
	b, x, y := new(Batch), make([][][]string, len(sequences)), make([][]string, len(sequences))
	for i, s := range sequences {
		y[i] = strings.Fields(s)
		x[i] = alike(len(y[i]))
	}
	require.NoError(f.t, Admit(f.t.Context(), b, f.Model, f.labels, x, y))
	return b
}

func (f fixture) predict(tokens int) string {
	path, err := new(Reader).Label(f.Model, 0, alike(tokens))
	require.NoError(f.t, err)
	var labels []string
	for _, number := range path {
		labels = append(labels, f.labels.Text(int(number)))
	}
	return strings.Join(labels, " ")
}

func TestItLearnsWhatOnlyTheLinksCanTell(t *testing.T) {
	f := newFixture(t)
	b := f.admit("z x y z", "z x", "z x y", strings.Repeat("z x y ", 20))
	require.NoError(t, f.Observe(&scale.Survey{Rows: gap.Rows{Rows: b.Rows}}))
	l := b.New(f.Model, &learn.Examples{Count: len(b.Sequences)}, learn.Settings{Space: learn.Linear{}, Margin: learn.FixedMargin(1), Rule: func(l *learn.Lesson) {
		for _, n := range l.Neurons {
			l.Add(n, n.Target-n.Output)
		}
	}})
	l.Tune()
	outcome, err := learn.Run(t.Context(), f.Model, l, learn.Plan{
		Split: learn.Split{Training: feature.UpTo(len(b.Sequences))}, Order: learn.Shuffled(1), Length: learn.Length{Most: 200}, Report: func(learn.Epoch) error { return nil },
	})
	require.NoError(t, err)
	require.True(t, outcome.Converged)
	require.Equal(t, "z x y z x y z x", f.predict(8))
}

func TestTheGrammarForbidsAnIToBeginASpanAndIsUndone(t *testing.T) {
	f, failure := newFixture(t), errors.New("failed")
	f.admit(strings.Repeat("B-X I-X O ", 20))
	inside, _ := f.labels.Find("I-X")
	FavourLabel(f.Model, int(inside), 5)
	f.Commit()
	require.Equal(t, "B-X I-X I-X", f.predict(3))
	require.Equal(t, failure, f.Transact(func() error {
		f.admit(strings.Repeat("I-X O ", 40))
		require.Equal(t, "I-X I-X I-X", f.predict(3), "training has now shown it")
		return failure
	}))
	require.Equal(t, "B-X I-X I-X", f.predict(3))
}

func TestOnlyLongSequencesAreCutAndThePiecesCoverThem(t *testing.T) {
	b := newFixture(t).admit(strings.Repeat("a ", 48), "", strings.Repeat("a ", 49), "a")
	require.Equal(t, []int{0, 48, 48, 64, 80, 97, 98}, b.Starts)
	require.Equal(t, []uint32{0, 1, 2, 2, 2, 3}, b.Sequences)
}

func TestAppendSpans(t *testing.T) {
	spans, bad := AppendSpans([]Span{{"X", 7, 8}}, strings.Fields("I-X I-X B-X I-Y O B-X L-X E-X U-Y B I"))
	require.Equal(t, []Span{{"X", 7, 8}, {"X", 0, 2}, {"X", 2, 3}, {"Y", 3, 4}, {"X", 5, 7}, {"X", 7, 8}, {"Y", 8, 9}, {"", 9, 11}}, spans)
	require.Equal(t, -1, bad)
	_, bad = AppendSpans(nil, []string{"O", "NOUN", "VERB"})
	require.Equal(t, 1, bad)
}
