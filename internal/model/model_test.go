package model

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

type fixture struct {
	*Model
	t      *testing.T
	names  *feature.Named
	labels *label.Set[int]
}

func newFixture(t *testing.T) fixture {
	names, labels := feature.NewNamed(0), new(label.Set[int])
	return fixture{New(Parts{
		Encoder: names, Weights: weights.NewSparse(weights.ValueOnly), Readout: Classes(labels), Scale: scale.NewUnscaled(scale.UnitBias), Clock: NewClock(false),
	}), t, names, labels}
}

// teach changes every part: it adds a class and a name, and steps neuron 0 towards that.
func (f fixture) teach(class int, name string) {
	_, err := f.labels.Number(0, class)
	require.NoError(f.t, err)
	rows := f.names.Rows([][]string{{name}})
	var x feature.Row
	require.NoError(f.t, f.Admit(f.t.Context(), rows))
	require.NoError(f.t, f.Observe(&scale.Survey{Rows: gap.Rows{Rows: rows}}))
	require.True(f.t, rows.Read(0, &x))
	f.Weights.Add(&weights.Change{Steps: []weights.Step{{Size: 2}}, Direction: &x.Entries})
	f.Clock.Tick(1)
}

func (f fixture) state() string {
	return fmt.Sprint(string(f.Model.state()), f.labels.Labels(), f.names.Len())
}

func TestATransactionCoversEveryPart(t *testing.T) {
	f, failure := newFixture(t), errors.New("failed")
	for class := range 7 {
		var committed string
		require.Equal(t, failure, f.Transact(func() error {
			f.teach(class, string(rune('a'+class)))
			f.Commit()
			committed = f.state()
			f.teach(100, "undone")
			require.ErrorContains(t, f.Transact(nil), "already being trained")
			return failure
		}))
		require.Equal(t, committed, f.state())
		require.Panics(t, func() {
			_ = f.Transact(func() error {
				f.teach(101, "undone")
				panic(failure)
			})
		})
		require.Equal(t, committed, f.state())
	}
}

func TestAThirdClassUnfoldsTheFirstTwo(t *testing.T) {
	f := newFixture(t)
	_, err := f.labels.NumberAll(t.Context(), []int{5, 6})
	require.NoError(t, err)
	f.teach(6, "a")
	answer := func(name string) ([]float64, int) {
		var r Reader
		r.Fit(f.Model)
		rows := f.names.Rows([][]string{{name}})
		class, err := f.Classify(rows, 0, &r)
		require.NoError(t, err)
		scores, err := f.Scores(rows, 0, &r)
		require.NoError(t, err)
		return f.Unfold(scores), class
	}
	scores, class := answer("a")
	require.Equal(t, []float64{-2, 2}, scores)
	require.Equal(t, 1, class)

	f.teach(4, "b")
	scores, _ = answer("a")
	require.Equal(t, []float64{-2, 2, 0}, scores)
	_, class = answer("unknown")
	require.Equal(t, 2, class, "a tie goes to the lowest label")
}
