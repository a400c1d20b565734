package perceptron_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/perceptron/perceptron"
)

func TestEvaluate(t *testing.T) {
	r := must(perceptron.Evaluate([]int{1, 1, 1, 1, 2, 3}, []int{1, 1, 2, 4, 2, 1}))(t)
	assert.Equal(t, perceptron.Report[int]{
		Rows: 6, Accuracy: 0.5,
		Classes: []perceptron.ClassReport[int]{
			{Class: 1, Precision: 2. / 3, Recall: 0.5, F1: 4. / 7, Support: 4},
			{Class: 2, Precision: 0.5, Recall: 1, F1: 2. / 3, Support: 1},
			{Class: 3, Support: 1},
			{Class: 4},
		},
		Confusion: []perceptron.Confusion[int]{
			{Want: 1, Got: 1, Count: 2}, {Want: 1, Got: 2, Count: 1}, {Want: 1, Got: 4, Count: 1},
			{Want: 2, Got: 2, Count: 1}, {Want: 3, Got: 1, Count: 1},
		},
	}, r)

	refused(t, errorOf(perceptron.Evaluate([]int{1}, nil)), perceptron.ErrShape, "want has 1")
	refused(t, errorOf(perceptron.Evaluate[bool](nil, nil)), perceptron.ErrShape, "no labels")
	refused(t, errorOf(perceptron.Evaluate([]float64{1, 1}, []float64{1, math.NaN()})), perceptron.ErrNotFinite, "row 1")
	refused(t, errorOf(perceptron.Evaluate([]float32{0.5}, []float32{1})), perceptron.ErrTarget, "whole number")
}

func TestReportStaysReadable(t *testing.T) {
	var want, got []int
	for i := range 20_000 {
		want, got = append(want, i%5000), append(got, (i+i%2)%5000)
	}
	text := must(perceptron.Evaluate(want, got))(t).String()
	assert.Less(t, strings.Count(text, "\n"), 50)
	assert.Contains(t, text, "the 30 largest of 5000 classes")
	assert.Contains(t, text, "commonest mistakes")

	labels := []string{"", "a\tb\n", "\xff", strings.Repeat("é", 99)}
	text = must(perceptron.Evaluate(labels, labels))(t).String()
	for _, cell := range []string{`""`, `"a\tb\n"`, `"\xff"`, " " + strings.Repeat("é", 23) + "…"} {
		assert.Contains(t, text, cell)
	}
}
