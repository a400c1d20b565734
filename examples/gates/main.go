// Command gates shows a perceptron learning logic gates, step by step and in figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/perceptron/perceptron"
)

var xorTargets = []float64{0, 1, 1, 0}

var inputs = [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}

func main() {
	page := flag.String("html", "gates.html", "the `file` to write the figures to")
	plotly := flag.String("plotly", "", "the `file` plotly.min.js, from npm's plotly.js-dist-min@4.1.1, for a page that needs no network")
	flag.Parse()
	if err := errors.Join(traceNAND(), learnGates(), failXOR(), writeFigures(*page, *plotly)); err != nil {
		log.Fatal(err)
	}
}

// traceNAND is the classic walkthrough: a threshold of 0.5, and a first input
// that is always 1 in place of a bias.
func traceNAND() error {
	x := [][]float64{{1, 0, 0}, {1, 0, 1}, {1, 1, 0}, {1, 1, 1}}
	y := []float64{1, 1, 1, 0}
	p, err := perceptron.New(3, perceptron.WithThreshold(0.5), perceptron.WithBiasPadding(false))
	if err != nil {
		return err
	}
	h, err := p.Train(x, y, perceptron.WithLearningRate(0.1), perceptron.WithSnapshots(perceptron.PerSample))
	if err != nil {
		return err
	}

	fmt.Println("NAND: fire if the score is above 0.5; on an error, add 0.1 * error * input to the weights.")
	for i, s := range h.Snapshots[1:] {
		if s.Sample == 0 {
			fmt.Printf("\nepoch %d\n  weights           input    wanted  score  output  error\n", s.Epoch)
		}
		before := h.Snapshots[i].Weights
		fmt.Printf("  %4.1f  %v  %6v  %5.1f  %6v  %5v\n", before, x[s.Sample], y[s.Sample], s.Score, s.Output, s.Error)
	}
	fmt.Printf("\nNAND learned: weights %.1f, mistakes by epoch %v\n", p.Weights(), h.Loss)
	return nil
}

func learn(y []float64, opts ...perceptron.Option) (*perceptron.Perceptron, perceptron.History, error) {
	p, err := perceptron.New(2, opts...)
	if err != nil {
		return nil, perceptron.History{}, err
	}
	h, err := p.Train(inputs, y)
	return p, h, err
}

func learnGates() error {
	for _, gate := range []struct {
		name string
		y    []float64
	}{{"AND", []float64{0, 0, 0, 1}}, {"OR", []float64{0, 1, 1, 1}}, {"NOR", []float64{1, 0, 0, 0}}} {
		p, h, err := learn(gate.y)
		if err != nil {
			return err
		}
		fmt.Printf("%-4s learned: weights %v, bias %v, mistakes by epoch %v\n", gate.name, p.Weights(), p.Bias(), h.Loss)
	}
	return nil
}

func failXOR() error {
	_, _, err := learn(xorTargets)
	if !errors.Is(err, perceptron.ErrNotConverged) {
		return errors.Join(errors.New("XOR should not have converged"), err)
	}
	fmt.Printf(`
XOR cannot be learned this way. A perceptron draws one straight line, and no line has
(0,1) and (1,0) on one side with (0,0) and (1,1) on the other. Train says:
  %v
`, err)
	return nil
}

// learnXOR gives the perceptron a kernel, and draws what it makes of the whole plane.
func learnXOR() (perceptron.Figure, error) {
	c, err := perceptron.NewClassifier[[]float64, float64](perceptron.WithKernel())
	if err != nil {
		return perceptron.Figure{}, err
	}
	if _, err := c.Train(inputs, xorTargets); err != nil {
		return perceptron.Figure{}, err
	}
	outputs, err := c.PredictBatch(inputs)
	if err != nil {
		return perceptron.Figure{}, err
	}
	fmt.Printf("\nWith a kernel, which compares a row with those it has kept, XOR is learned: %v gives %v\n", inputs, outputs)
	return perceptron.PlotRegions(c.Predict, inputs, xorTargets)
}
