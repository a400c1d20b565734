package perceptron_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// medianRatio runs two calls by turns, and returns the median of the first's time over the second's.
func medianRatio(b *testing.B, slow, fast func()) float64 {
	seconds := func(call func()) float64 {
		start := time.Now()
		call()
		return time.Since(start).Seconds()
	}
	var ratios []float64
	for b.Loop() {
		b.StopTimer()
		base := seconds(slow)
		b.StartTimer()
		ratios = append(ratios, base/seconds(fast))
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

// BenchmarkTrain reports how many times as fast as the plain loop Train is, and the target.
func BenchmarkTrain(b *testing.B) {
	for _, c := range []struct {
		rows, columns, epochs int
		target                float64
	}{
		{2000, 1000, 100, 4}, {500_000, 100, 10, 2},
		{100_000, 2, 20, 1}, {100_000, 3, 20, 1}, {100_000, 4, 20, 1}, {100_000, 8, 20, 1}, {100_000, 20, 10, 1}, {100_000, 40, 10, 1},
	} {
		b.Run(fmt.Sprintf("%dx%d", c.rows, c.columns), func(b *testing.B) {
			x, y := gaussian(1, c.rows, c.columns, 2)
			b.ReportMetric(medianRatio(b, func() { plainLoop(x, y, c.epochs) }, func() {
				_, err := newPerceptron(b, c.columns).Train(x, y, perceptron.WithEpochs(c.epochs))
				require.NoError(b, err)
			}), "x-plain")
			b.ReportMetric(c.target, "x-target")
		})
	}
}

// plainLoop is the perceptron as one would first write it in Go.
func plainLoop(x [][]float64, y []float64, epochs int) (w []float64, bias float64) {
	w = make([]float64, len(x[0]))
	for range epochs {
		for i, row := range x {
			score, output := 0.0, 0.0
			for j, v := range row {
				score += float64(w[j] * v)
			}
			if score+bias > 0 {
				output = 1
			}
			if step := y[i] - output; step != 0 {
				for j, v := range row {
					w[j] += float64(step * v)
				}
				bias += step
			}
		}
	}
	return w, bias
}
