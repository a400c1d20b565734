package perceptron_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/perceptron/perceptron"
)

// A perceptron learns AND. It pads each row with a constant 1, whose weight is the bias.
func Example() {
	x := [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	y := []float64{0, 0, 0, 1}

	p, err := perceptron.New(2)
	if err != nil {
		log.Fatal(err)
	}
	history, err := p.Train(x, y)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(history.Loss)
	fmt.Println(p.Weights(), p.Bias())
	fmt.Println(p.Predict([]float64{1, 1}))
	// Output:
	// [1 3 3 2 1 0]
	// [2 1] -2
	// 1 <nil>
}

// The classic walkthrough of NAND has a threshold, and a first input that is
// always 1 in place of a bias.
func ExampleWithThreshold() {
	x := [][]float64{{1, 0, 0}, {1, 0, 1}, {1, 1, 0}, {1, 1, 1}}
	y := []float64{1, 1, 1, 0}

	p, err := perceptron.New(3, perceptron.WithThreshold(0.5), perceptron.WithBiasPadding(false))
	if err != nil {
		log.Fatal(err)
	}
	history, err := p.Train(x, y, perceptron.WithLearningRate(0.1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(history.Loss)
	fmt.Printf("%.1f\n", p.Weights())
	// Output:
	// [3 3 3 2 3 3 2 1 0]
	// [0.8 -0.2 -0.1]
}

// The history has the loss of each epoch, and snapshots of the weights.
func ExampleHistory() {
	p, err := perceptron.New(2)
	if err != nil {
		log.Fatal(err)
	}
	or := []float64{0, 1, 1, 1}
	history, err := p.Train([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, or, perceptron.WithSnapshots(perceptron.PerUpdate))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("mistakes:", history.Loss, "converged:", history.Converged)
	for _, s := range history.Snapshots[1:] {
		fmt.Printf("epoch %d, row %d: error %+v, so weights %v and bias %v\n", s.Epoch, s.Sample, s.Error, s.Weights, s.Bias)
	}
	// Output:
	// mistakes: [1 2 1 0] converged: true
	// epoch 1, row 1: error 1, so weights [0 1] and bias 1
	// epoch 2, row 0: error -1, so weights [0 1] and bias 0
	// epoch 2, row 2: error 1, so weights [1 1] and bias 1
	// epoch 3, row 0: error -1, so weights [1 1] and bias 0
}

// No straight line separates XOR, so training reaches its cap on epochs.
func ExamplePerceptron_Train_xor() {
	p, err := perceptron.New(2)
	if err != nil {
		log.Fatal(err)
	}
	history, err := p.Train([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []float64{0, 1, 1, 0})
	fmt.Println(errors.Is(err, perceptron.ErrNotConverged), len(history.Loss))
	fmt.Println(err)
	// Output:
	// true 1000
	// perceptron: not converged: after 1000 epochs the weights get 2 of 4 rows wrong; if no straight boundary separates the rows, use a Classifier with WithKernel, or WithEpochs to accept mistakes
}

// With Identity, a perceptron fits a straight line, whatever the units of its columns.
func ExampleWithActivation_linearRegression() {
	var x [][]float64
	var y []float64
	for i := range 100 {
		a, b := float64(i%7)/7, float64(i*50)
		x, y = append(x, []float64{a, b}), append(y, 3*a+0.01*b+100)
	}
	p, err := perceptron.New(2, perceptron.WithActivation(perceptron.Identity))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := p.Train(x, y); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", p.Weights(), p.Bias())
	// Output: [3.00 0.01] 100.00
}

// Sigmoid takes any target from 0 to 1, such as the share of seeds that sprout at each temperature.
func ExampleWithActivation_sigmoidRegression() {
	degrees := [][]float64{{4}, {8}, {12}, {16}, {20}, {24}}
	sprouted := []float64{0.05, 0.14, 0.35, 0.65, 0.86, 0.95}

	p, err := perceptron.New(1, perceptron.WithActivation(perceptron.Sigmoid))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := p.Train(degrees, sprouted); err != nil {
		log.Fatal(err)
	}
	shares, err := p.PredictBatch([][]float64{{10}, {14}, {18}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", shares)
	// Output: [0.23 0.50 0.77]
}

// Update learns from rows as they come, and returns what it would have answered.
func ExamplePerceptron_Update() {
	p, err := perceptron.New(1, perceptron.WithActivation(perceptron.Sign))
	if err != nil {
		log.Fatal(err)
	}
	for _, reading := range []struct{ x, sign float64 }{{2, 1}, {-0.25, -1}, {3, 1}, {-1, -1}} {
		output, err := p.Update([]float64{reading.x}, reading.sign)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("said", output, "wanted", reading.sign)
	}
	// Output:
	// said -1 wanted 1
	// said 1 wanted -1
	// said 1 wanted 1
	// said -1 wanted -1
}

// A progress callback sees each epoch, and may end training.
func ExampleWithProgress() {
	p, err := perceptron.New(2)
	if err != nil {
		log.Fatal(err)
	}
	_, err = p.Train([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []float64{0, 1, 1, 0},
		perceptron.WithProgress(func(e perceptron.Progress) error {
			fmt.Printf("epoch %d: %v mistakes\n", e.Epoch, e.Loss)
			if e.Loss == 4 {
				return perceptron.ErrStop
			}
			return nil
		}))
	fmt.Println(err)
	// Output:
	// epoch 1: 2 mistakes
	// epoch 2: 3 mistakes
	// epoch 3: 4 mistakes
	// <nil>
}

// A test of your own code can pin a model with known weights, and compare with
// ==: the results have the same bits on every CPU.
func ExampleWithWeights() {
	p, err := perceptron.New(2, perceptron.WithWeights([]float64{0.1, 0.2}, 0), perceptron.WithThreshold(0.3))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p)
	fmt.Println(p.Score([]float64{1, 1}))
	fmt.Println(p.Predict([]float64{1, 1}))
	// Output:
	// Perceptron(Step, weights [0.1 0.2], bias 0, threshold 0.3)
	// 0.30000000000000004 <nil>
	// 1 <nil>
}
