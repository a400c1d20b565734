package main

import (
	"fmt"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printEveryday times ten epochs at the defaults, beside scikit-learn's scaler and averaged SGD.
func printEveryday(f data.Folder) {
	t := newTable("Rows | `Classifier` | Ratio | With `Sigmoid` | Ratio | `Perceptron` with `Identity` | Ratio")
	everyday(&t, "200,000 x 6", gaussian(200_000, 6, 2))
	everyday(&t, "60,000 x 70", gaussian(60_000, 70, 2))
	everyday(&t, "8,000 x 600", gaussian(8000, 600, 2))
	everyday(&t, "10,000 x 784, 10 classes", gaussian(10_000, 784, 10))
	everyday(&t, "sparse, 100,000 with 30 of 50,000", sparse(100_000, 30, 50_000, 2))
	everyday(&t, "named: sms", f.SMS)
	everyday(&t, "named: pos, 17 classes", func() data.Set[[]string] { return f.POS("dev") })
	t.finish()
}

func everyday[X perceptron.Input](t *table, name string, load func() data.Set[X]) {
	if !wanted("everyday: " + name) {
		return
	}
	set, epochs := load(), perceptron.WithEpochs(10)
	y, classes := set.Numbers()
	e := newExport(set.X, y)
	defer e.remove()
	t.startRow(name)
	t.add(timeClassifier(set.X, y, epochs), e.scikit("everyday", "hinge"))
	t.add(timeClassifier(set.X, y, epochs, perceptron.WithActivation(perceptron.Sigmoid)), e.scikit("everyday", "log_loss"))
	if dense, ok := any(set.X).([][]float64); ok && classes == 2 {
		ours := result{seconds: median(func() {
			p := data.Must(perceptron.New(len(dense[0]), epochs, perceptron.WithActivation(perceptron.Identity)))
			data.Must(p.Train(dense, y))
		})}
		t.add(ours, e.scikit("everyday", "squared_error"))
	} else {
		fmt.Print(" | |")
	}
	fmt.Println()
}
