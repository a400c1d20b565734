package scan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// newTask has rows of ones, all of class 0, and a weight of -1 on the first column of neuron 0.
func newTask(rows, width, neurons int) Task {
	x := slices.Repeat([][]float64{slices.Repeat([]float64{1}, width)}, rows)
	w := weights.NewDense(weights.ValueOnly).Build(weights.Shape{Neurons: neurons, Features: width}, 1, func(set weights.Setter) {
		set(0, 0, weights.Cell{Value: -1})
	})
	return Task{Rows: feature.NewDense[float64](width).Rows(x), Classes: make([]uint16, rows), Weights: w}
}

// Package learn checks that all scanners lead to the same weights.
func TestScannersStopAtTheFirstMistake(t *testing.T) {
	task := newTask(50, 20, 1)
	task.Classes[30] = 1
	for _, s := range []Scanner{NewSweep(task), NewSketched(task)} {
		place, v, own := s.Scan(feature.UpTo(50), 5, 50, nil)
		require.Equal(t, [2]int{30, 0}, [2]int{place, own.Steps})
		require.InDelta(t, -1, v.Lead, v.Doubt)
		place, _, _ = s.Scan(feature.UpTo(50), 31, 40, nil)
		require.Equal(t, 40, place)
	}
}

func TestTricksAreChosenOnlyWhereTheyPay(t *testing.T) {
	plain := PlainStep{Size: 1, Bias: 1}
	require.IsType(t, Stepping{}, NewChooser(newTask(100, 8, 1), plain).Choose(10, 0, 0))
	require.IsType(t, &Sweep{}, NewChooser(newTask(100, 8, 1), PlainStep{}).Choose(10, 0, 0))
	require.IsType(t, &Sweep{}, NewChooser(newTask(1, 8, 40), plain).Choose(10, 0, 0))
	if simd.PackingPays() {
		require.True(t, NewChooser(newTask(500, 800, 10), plain).Choose(10, 0, 0).(*Sketched).sketch.Kept())
		require.False(t, NewChooser(newTask(500, 800, 20), PlainStep{}).Choose(10, 0, 0).(*Sketched).sketch.Kept())
	}
}
