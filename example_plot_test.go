package perceptron_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/perceptron/perceptron"
)

// learnAND returns a perceptron, its history row by row, and its data.
func learnAND() (p *perceptron.Perceptron, h perceptron.History, x [][]float64, y []float64) {
	x, y = [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []float64{0, 0, 0, 1}
	p, err := perceptron.New(2)
	if err == nil {
		h, err = p.Train(x, y, perceptron.WithSnapshots(perceptron.PerSample))
	}
	if err != nil {
		log.Fatal(err)
	}
	return p, h, x, y
}

// describe prints what is in a figure's JSON, which is for Plotly.newPlot.
func describe(figure perceptron.Figure) {
	var plot struct {
		Data   []struct{ Type, Name string }
		Frames []struct{}
	}
	data, err := json.Marshal(figure)
	if err == nil {
		err = json.Unmarshal(data, &plot)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %q, %d frames\n", figure.Title, plot.Data, len(plot.Frames))
}

func ExamplePlotLoss() {
	figure, err := perceptron.PlotLoss(perceptron.History{Loss: []float64{3, 1, 0}}) // or one from Train
	if err != nil {
		log.Fatal(err)
	}
	figure.Title = "Mistakes on AND"
	describe(figure)
	// Output: Mistakes on AND: [{"scatter" ""}], 0 frames
}

func ExamplePlotWeights() {
	_, history, _, _ := learnAND()
	figure, err := perceptron.PlotWeights(history)
	if err != nil {
		log.Fatal(err)
	}
	figure.InputNames = []string{"left", "right"}
	describe(figure)
	// Output: Weights during training: [{"scatter" "left"} {"scatter" "right"} {"scatter" "bias"}], 0 frames
}

func ExamplePlotDecisionPlane() {
	p, _, x, y := learnAND()
	figure, err := perceptron.PlotDecisionPlane(p, x, y)
	if err != nil {
		log.Fatal(err)
	}
	describe(figure)
	// Output: Decision plane: [{"surface" "threshold - score"} {"scatter3d" "target 0"} {"scatter3d" "target 1"}], 0 frames
}

// The boundary has a frame for each snapshot.
func ExamplePlotBoundary() {
	p, history, x, y := learnAND()
	figure, err := perceptron.PlotBoundary(p, history, x, y)
	if err != nil {
		log.Fatal(err)
	}
	describe(figure)
	// Output: Decision boundary: [{"scatter" "fires"} {"scatter" "target 0"} {"scatter" "target 1"} {"scatter" ""} {"scatter" "row just seen"}], 25 frames
}

func ExampleWriteHTML() {
	p, history, x, y := learnAND()
	boundary, err := perceptron.PlotBoundary(p, history, x, y)
	if err != nil {
		log.Fatal(err)
	}
	loss, err := perceptron.PlotLoss(history)
	if err != nil {
		log.Fatal(err)
	}
	var page bytes.Buffer // or a file, or an http.ResponseWriter
	if err := perceptron.WriteHTML(&page, boundary, loss); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(page.String(), "<figure>"), "figures")
	// Output: 2 figures
}

func ExampleWriteOfflineHTML() {
	plotly := []byte("/* the text of plotly.min.js, from os.ReadFile or go:embed */")

	_, history, _, _ := learnAND()
	loss, err := perceptron.PlotLoss(history)
	if err != nil {
		log.Fatal(err)
	}
	var page bytes.Buffer
	if err := perceptron.WriteOfflineHTML(&page, plotly, loss); err != nil {
		log.Fatal(err)
	}
	fmt.Println("needs the network:", strings.Contains(page.String(), "https://"))
	// Output: needs the network: false
}
