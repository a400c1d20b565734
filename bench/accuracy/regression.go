package main

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printRegression predicts each column of a table from the others, and prints
// the most by which Identity's R² falls short of that of least squares.
func printRegression(f data.Folder) {
	for _, set := range []struct {
		name string
		rows [][]float64
	}{{"wine", f.Table("wine.data", 0).X}, {"banknote", f.Table("banknote.csv", data.Last).X}} {
		worst := 0.0
		for column := range set.rows[0] {
			var x [][]float64
			var y []float64
			for _, row := range set.rows {
				x, y = append(x, slices.Delete(slices.Clone(row), column, column+1)), append(y, row[column])
			}
			p := data.Must(perceptron.New(len(x[0]), perceptron.WithActivation(perceptron.Identity)))
			data.Must(p.Train(x, y))
			missed := data.Must(p.PredictBatch(x))
			subtract(missed, y, 1)
			total, least := leastSquares(x, y)
			worst = max(worst, (dot(missed, missed)-least)/total)
		}
		fmt.Printf("%s, each column from the others: R² at most %.4f below least squares.\n", set.name, worst)
	}
}

// leastSquares returns the sum of squares of y about its mean, and about the
// best linear fit, by Gram-Schmidt.
func leastSquares(x [][]float64, y []float64) (total, least float64) {
	columns := [][]float64{slices.Repeat([]float64{1}, len(y))}
	for j := range x[0] {
		column := make([]float64, len(x))
		for i := range x {
			column[i] = x[i][j]
		}
		columns = append(columns, column)
	}
	rest := slices.Clone(y)
	columns = append(columns, rest)
	for j, basis := range columns[:len(columns)-1] {
		for _, later := range columns[j+1:] {
			subtract(later, basis, dot(later, basis)/dot(basis, basis))
		}
		if j == 0 {
			total = dot(rest, rest)
		}
	}
	return total, dot(rest, rest)
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func subtract(a, b []float64, times float64) {
	for i := range a {
		a[i] -= times * b[i]
	}
}
