package perceptron_test

import (
	"fmt"
	"io"
	"log"

	"github.com/perceptron/perceptron"
)

// With a kernel, a classifier learns what no straight line can: here, XOR.
func ExampleWithKernel() {
	x := [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	c, err := perceptron.NewClassifier[[]float64, int](perceptron.WithKernel(), perceptron.WithMaxRows(100))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(x, []int{0, 1, 1, 0}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.PredictBatch(x))
	fmt.Println(c)
	// Output:
	// [0 1 1 0] <nil>
	// Classifier(Step, float64 input, classes [0 1], 4 kept rows)
}

// PlotRegions takes the Predict method of any model, or any other function.
func ExamplePlotRegions() {
	where := func(x []float64) (string, error) {
		if x[0]*x[0]+x[1]*x[1] < 1 {
			return "inside", nil
		}
		return "outside", nil
	}
	figure, err := perceptron.PlotRegions(where, [][]float64{{0, 0}, {1, 1}, {-1, -1}}, []string{"inside", "outside", "outside"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(figure.Title, perceptron.WriteHTML(io.Discard, figure)) // or to a file
	// Output: Predicted classes <nil>
}
