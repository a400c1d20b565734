package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/perceptron/perceptron"
)

// writeFigures draws AND being learned from a random start, and XOR with a kernel.
func writeFigures(path, plotly string) error {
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
	xor, err5 := learnXOR()
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		return err
	}
	figures := []perceptron.Figure{boundary, plane, loss, weights, xor}
	for i := range figures {
		figures[i].Title += ": a AND b"
		figures[i].InputNames = []string{"a", "b"}
	}
	figures[4].Title = "With a kernel: a XOR b"

	var page bytes.Buffer
	if err := writePage(&page, plotly, figures); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Printf("\nTo watch AND being learned, open %s in a browser.\n", path)
	return nil
}

func writePage(w io.Writer, plotly string, figures []perceptron.Figure) error {
	if plotly == "" {
		return perceptron.WriteHTML(w, figures...)
	}
	script, err := os.ReadFile(plotly)
	if err != nil {
		return err
	}
	return perceptron.WriteOfflineHTML(w, script, figures...)
}
