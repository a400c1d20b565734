package main

import (
	"fmt"
	"strconv"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printTraining times the textbook rule on each workload, in order and shuffled.
func printTraining(f data.Folder) {
	t := newTable("Textbook rule, epochs | In order | Ratio | Shuffled | Ratio")
	workload(&t, "1,000,000 x 8", 10, gaussian(1_000_000, 8, 2))
	workload(&t, "500,000 x 100", 10, gaussian(500_000, 100, 2))
	workload(&t, "150,000 x 250", 10, gaussian(150_000, 250, 2))
	workload(&t, "60,000 x 784", 10, gaussian(60_000, 784, 2))
	workload(&t, "25,000 x 1,500", 10, gaussian(25_000, 1500, 2))
	workload(&t, "2,000 x 1,000", 100, gaussian(2000, 1000, 2))
	workload(&t, "2,000 x 60", 1000, gaussian(2000, 60, 2))
	workload(&t, "MNIST, 10 classes", 10, func() data.Set[[]float64] { return f.MNIST("train") })
	workload(&t, "letter, 26 classes", 10, func() data.Set[[]float64] { return f.Table("letter-recognition.data", 0) })
	workload(&t, "sparse, 250,000 rows with 40 of 400,000", 10, sparse(250_000, 40, 400_000, 2))
	workload(&t, "sparse, 300,000 rows with 64 of 2^20", 10, sparse(300_000, 64, 1<<20, 2))
	t.finish()

	t = newTable("Other shapes, epochs | In order | Ratio | Shuffled | Ratio")
	workload(&t, "other: 200,000 x 24", 10, gaussian(200_000, 24, 2))
	workload(&t, "other: 5,000 x 8,000", 10, gaussian(5000, 8000, 2))
	workload(&t, "other: 300 x 100,000", 10, gaussian(300, 100_000, 2))
	workload(&t, "other: 200,000 x 4, 3 classes", 10, gaussian(200_000, 4, 3))
	workload(&t, "other: 30,000 x 300, 4 classes", 10, gaussian(30_000, 300, 4))
	workload(&t, "other: 5,000 x 3,000, 20 classes", 5, gaussian(5000, 3000, 20))
	workload(&t, "other: 20,000 x 200, 100 classes", 5, gaussian(20_000, 200, 100))
	workload(&t, "other: sparse, 500,000 with 10 of 100,000", 10, sparse(500_000, 10, 100_000, 2))
	workload(&t, "other: sparse, 100,000 with 100 of 50,000", 10, sparse(100_000, 100, 50_000, 2))
	workload(&t, "other: sparse, 20,000 with 64 of 2^24", 10, sparse(20_000, 64, 1<<24, 2))
	workload(&t, "other: sparse, 50,000 with 50 of 100,000, 20 classes", 10, sparse(50_000, 50, 100_000, 20))
	t.finish()
}

func gaussian(rows, columns, classes int) func() data.Set[[]float64] {
	return func() data.Set[[]float64] { return data.Gaussian(rows, columns, classes) }
}

func sparse(rows, entries, columns, classes int) func() data.Set[perceptron.Sparse] {
	return func() data.Set[perceptron.Sparse] { return data.GaussianSparse(rows, entries, columns, classes) }
}

func workload[X perceptron.Input](t *table, name string, epochs int, load func() data.Set[X]) {
	if !wanted(name) {
		return
	}
	set := load()
	y, classes := set.Numbers()
	dense, isDense := any(set.X).([][]float64)
	e := newExport(set.X, y)
	defer e.remove()
	t.startRow(fmt.Sprint(name, ", ", epochs))
	for _, shuffle := range []bool{false, true} {
		opts := []perceptron.Option{perceptron.WithEpochs(epochs), perceptron.WithShuffle(shuffle)}
		var ours, mlpack result
		if isDense && classes == 2 {
			ours, _ = timePerceptron(dense, y, opts...)
		} else {
			ours = timeClassifier(set.X, y,
				append(opts, perceptron.WithAveraging(false), perceptron.WithScaling(false), perceptron.WithMargin(0))...)
		}
		scikit := e.scikit("train", strconv.Itoa(epochs), strconv.FormatBool(shuffle))
		if isDense && !shuffle {
			mlpack = e.mlpack(epochs)
		}
		t.add(ours, faster(scikit, mlpack))
	}
	fmt.Println()
}
