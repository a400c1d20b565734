package learn

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// newTask has rows of ones, all of class 0, and a weight of -1 on the first column of neuron 0.
func newTask(rows, width, neurons int) Task {
	x := slices.Repeat([][]float64{slices.Repeat([]float64{1}, width)}, rows)
	w := weights.NewDense(weights.ValueOnly).Build(weights.Shape{Neurons: neurons, Features: width}, 1, func(set weights.Setter) {
		set(0, 0, weights.Cell{Value: -1})
	})
	e := feature.NewDense[float64](width)
	m := model.New(model.Parts{Encoder: e, Weights: w, Readout: model.Lone(), Scale: scale.NewUnscaled(scale.NoBias)})
	return Task{Model: m, Rows: e.Rows(x), Classes: make([]uint16, rows)}
}

// TestEveryScannerGivesWhatTheRuleAloneGives checks that all scanners lead to the same weights.
func TestScannersStopAtTheFirstMistake(t *testing.T) {
	task := newTask(50, 20, 1)
	task.Classes[30] = 1
	for _, s := range []Scanner{newSweep(task), newSketched(task)} {
		place, v, own := s.Scan(feature.UpTo(50), 5, 50, new(weights.Change))
		require.Equal(t, [2]int{30, 0}, [2]int{place, own.Steps})
		require.InDelta(t, -1, v.Lead, v.Doubt)
		place, _, _ = s.Scan(feature.UpTo(50), 31, 40, new(weights.Change))
		require.Equal(t, 40, place)
	}
}

func TestTricksAreChosenOnlyWhereTheyPay(t *testing.T) {
	choose := func(task Task, step plainStep) Scanner {
		task.step = step
		return newFastest(task).Choose(10, 0, 0)
	}
	plain := plainStep{Size: 1, Bias: 1}
	require.IsType(t, stepping{}, choose(newTask(100, 8, 1), plain))
	require.IsType(t, &sweep{}, choose(newTask(100, 8, 1), plainStep{}))
	require.IsType(t, &sweep{}, choose(newTask(1, 8, 40), plain))
	if simd.PackingPays() {
		require.True(t, choose(newTask(500, 800, 10), plain).(*sketched).sketch.Kept())
		require.False(t, choose(newTask(500, 800, 20), plainStep{}).(*sketched).sketch.Kept())
		few := newTask(600, 800, 1)
		require.IsType(t, &sketched{}, newFastest(few).Choose(10, 600, 0))
		few.Model.Clock.Averaged = true
		require.IsType(t, &sweep{}, newFastest(few).Choose(10, 600, 0))
	}
}
