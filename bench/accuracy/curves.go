package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// A curve has the errors of scikit-learn 1.9.1's SVC and RandomForestClassifier.
type curve struct {
	named[[]float64]
	svc, forest float64
}

func curves(f data.Folder) []curve {
	folds := func(name, file string, label int, svc, forest float64) curve {
		return curve{named[[]float64]{name, f.Table(file, label).Folds()}, svc, forest}
	}
	csv := func(name string, svc, forest float64) curve { return folds(name, name+".csv", data.Last, svc, forest) }
	return []curve{
		folds("iris", "iris.data", data.Last, 4.67, 6.00), folds("wine", "wine.data", 0, 1.69, 2.25),
		folds("sonar", "sonar.all-data", data.Last, 11.06, 16.83), csv("ionosphere", 5.13, 5.98), folds("wdbc", "wdbc.data", 1, 2.81, 3.51),
		csv("winequality-red", 37.40, 29.71), csv("haberman", 26.14, 30.72), csv("ecoli", 13.10, 13.10), csv("new-thyroid", 4.65, 4.65),
		csv("oil-spill", 3.20, 3.52), folds("spambase", "spambase.data", data.Last, 6.52, 4.33), csv("phoneme", 15.64, 8.85),
		{given("optdigits", f.Table("optdigits.tra", data.Last), f.Table("optdigits.tes", data.Last)), 3.23, 2.95},
		csv("mammography", 1.53, 1.16), folds("letter", "letter-recognition.data", 0, 5.50, 3.62),
		{given("mnist", f.MNIST("train"), f.MNIST("t10k")), 2.08, 2.95},
	}
}

func printCurves(f data.Folder) {
	fmt.Println("| Set | `WithKernel` | SVC | Random forest |")
	fmt.Println("|---|--:|--:|--:|")
	sets, logs := curves(f), [3]float64{}
	for _, c := range sets {
		ours := testError(c.splits, train, perceptron.WithKernel())
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", c.name, ours, c.svc, c.forest)
		for i, e := range []float64{ours, c.svc, c.forest} {
			logs[i] += math.Log(e) / float64(len(sets))
		}
	}
	fmt.Printf("| **geometric mean** | **%.2f** | **%.2f** | **%.2f** |\n", math.Exp(logs[0]), math.Exp(logs[1]), math.Exp(logs[2]))
	for _, t := range recordTables(f) {
		fmt.Printf("| %s, as records | %.2f | | %.2f |\n", t.name, testError(t.splits, train, perceptron.WithKernel()), t.forest)
	}

	fmt.Println("\n| Set | A sentinel | Constant column | Id column | 20 columns of noise | Three rows first |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range sets[:10] {
		kernel, noisy := perceptron.WithKernel(), c.splits
		for range 20 {
			noisy = withColumn(noisy, random.NormFloat64)
		}
		clean := testError(c.splits, train, kernel)
		fmt.Printf("| %s |", c.name)
		for _, messy := range []float64{
			testError(c.splits, trainWithSentinel, kernel),
			testError(withColumn(c.splits, func() float64 { return 7.3 }), train, kernel),
			testError(withColumn(c.splits, func() float64 { return float64(random.Uint32()) }), train, kernel),
			testError(noisy, train, kernel),
			testError(c.splits, trainThreeFirst, kernel),
		} {
			fmt.Printf(" %+.2f |", messy-clean)
		}
		fmt.Println()
	}
}

func trainWithSentinel(c model[[]float64], s table) {
	s.X = slices.Clone(s.X)
	s.X[5] = slices.Repeat([]float64{-999999}, len(s.X[5]))
	train(c, s)
}
