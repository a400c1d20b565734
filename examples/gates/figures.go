package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/perceptron/perceptron"
)

// writeFigures draws AND being learned from a random start.
func writeFigures(path string) error {
	y := []float64{0, 0, 0, 1}
	p, h, err := learn(y, perceptron.WithRandomWeights(), perceptron.WithSeed(3),
		perceptron.WithLearningRate(0.25), perceptron.WithSnapshots(perceptron.PerSample))
	if err != nil {
		return err
	}
	boundary, err1 := perceptron.PlotBoundary(p, h, inputs, y)
	plane, err2 := perceptron.PlotDecisionPlane(p, inputs, y)
	loss, err3 := perceptron.PlotLoss(h)
	weights, err4 := perceptron.PlotWeights(h)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return err
	}
	figures := []perceptron.Figure{boundary, plane, loss, weights}
	for i := range figures {
		figures[i].Title += ": a AND b"
		figures[i].InputNames = []string{"a", "b"}
	}

	var page bytes.Buffer
	if err := perceptron.WriteHTML(&page, figures...); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Printf("\nTo watch AND being learned, open %s in a browser.\n", path)
	return nil
}
