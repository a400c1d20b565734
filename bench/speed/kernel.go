package main

import (
	"fmt"
	"os/exec"
	"strconv"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printKernel times a classifier with WithKernel beside a random forest on all cores, and SVC.
func printKernel(f data.Folder) {
	const predicted = 2000 // rows
	fmt.Println("| `WithKernel` | `Train` | Random forest | SVC | `PredictBatch` on 2,000 rows | SVC |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	for _, set := range []struct {
		name string
		load func() data.Set[[]float64]
	}{
		{"letter", func() data.Set[[]float64] { return f.Table("letter-recognition.data", 0).Folds()[0].Train }},
		{"a9a as dense rows", func() data.Set[[]float64] { return dense(f.SVMLight("a9a"), 123) }},
		{"MNIST", func() data.Set[[]float64] { return f.MNIST("train") }},
	} {
		if !wanted("kernel: " + set.name) {
			continue
		}
		s := set.load()
		y, _ := s.Numbers()
		var c *perceptron.Classifier[[]float64, float64]
		training := result{seconds: median(func() {
			c = data.Must(perceptron.NewClassifier[[]float64, float64](perceptron.WithKernel()))
			data.Must(c.Train(s.X, y))
		})}
		predicting := result{seconds: median(func() { data.Must(c.PredictBatch(s.X[:predicted])) })}
		e := newExport(s.X, y)
		forest, svc := e.scikit("forest"), runForTwo(exec.Command(*python, *script, string(e), "svc", strconv.Itoa(predicted)))
		e.remove()
		fmt.Printf("| %s | %s | %.1fx | %.0fx | %s | %.0fx |\n", set.name, training.time(), forest.seconds/training.seconds,
			svc[0]/training.seconds, predicting.time(), svc[1]/predicting.seconds)
	}
	fmt.Println()
}

// dense spells out rows whose indices run from 1 to columns.
func dense(s data.Set[perceptron.Sparse], columns int) (d data.Set[[]float64]) {
	for i, x := range s.X {
		row := make([]float64, columns)
		for j, index := range x.Indices {
			row[index-1] = x.Values[j]
		}
		d.Add(row, s.Y[i])
	}
	return d
}
