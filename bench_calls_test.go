package perceptron_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// perRow times a call that handles so many rows.
func perRow(b *testing.B, name string, rows int, call func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if err := call(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(rows), "ns/row")
	})
}

// rowByRow times a call on each of so many rows.
func rowByRow(b *testing.B, name string, rows int, call func(i int) error) {
	perRow(b, name, rows, func() (err error) {
		for i := 0; i < rows && err == nil; i++ {
			err = call(i)
		}
		return err
	})
}

func benchmarkModel[M any, X perceptron.Input, P model[M, X, float64]](b *testing.B, m P, x []X, y []float64) {
	const epochs = 5
	fresh := P(m.Clone())
	must(m.Train(x, y, perceptron.WithEpochs(1)))(b)
	perRow(b, "Train", epochs*len(x), func() error { return errorOf(P(fresh.Clone()).Train(x, y, perceptron.WithEpochs(epochs))) })
	perRow(b, "PredictBatch", len(x), func() error { return errorOf(m.PredictBatch(x)) })
	rowByRow(b, "Predict", len(x), func(i int) error { return errorOf(m.Predict(x[i])) })
	rowByRow(b, "Update", len(x), func(i int) error { return errorOf(m.Update(x[i], y[i])) })
	rowByRow(b, "UpdatePredict", len(x), func(i int) error {
		_, _ = m.Update(x[i], y[i])
		return errorOf(m.Predict(x[i]))
	})
}

func BenchmarkPerceptron(b *testing.B) {
	perRow(b, "NAND", 1, func() error { return errorOf(newPerceptron(b, 2).Train(gateInputs, []float64{1, 1, 1, 0})) })
	for _, columns := range []int{5, 100, 1500} {
		x, y := gaussian(1, 2000, columns, 2)
		for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
			b.Run(fmt.Sprint(a, "/", columns), func(b *testing.B) { benchmarkModel(b, newPerceptron(b, columns, perceptron.WithActivation(a)), x, y) })
		}
		p := newPerceptron(b, columns)
		rowByRow(b, fmt.Sprint("Score/", columns), len(x), func(i int) error { return errorOf(p.Score(x[i])) })
		perRow(b, fmt.Sprint("PerSample/", columns), len(x), func() error {
			return errorOf(p.Train(x, y, perceptron.WithEpochs(1), perceptron.WithSnapshots(perceptron.PerSample)))
		})
	}
}

func benchmarkClassifier[X perceptron.Input](b *testing.B, name string, x []X, y []float64) {
	for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		b.Run(fmt.Sprint(name, "/", a), func(b *testing.B) {
			c := must(perceptron.NewClassifier[X, float64](perceptron.WithActivation(a)))(b)
			benchmarkModel(b, c, x, y)
			rowByRow(b, "Scores", len(x), func(i int) error { return errorOf(c.Scores(x[i])) })
			rowByRow(b, "Top", len(x), func(i int) error { return errorOf(c.Top(x[i], 3)) })
		})
	}
}

func BenchmarkClassifier(b *testing.B) {
	for _, shape := range [][2]int{{12, 2}, {100, 15}, {900, 15}} {
		x, y := gaussian(1, 2000, shape[0], shape[1])
		name := fmt.Sprintf("%dx%d/", shape[0], shape[1])
		benchmarkClassifier(b, name+"float64", x, y)
		if shape[0] <= 100 {
			benchmarkClassifier(b, name+"float32", mapped(x, asFloat32), y)
			benchmarkClassifier(b, name+"hashed", mapped(x, asHashed), y)
			benchmarkClassifier(b, name+"record", mapped(x, asRecord), y)
			benchmarkClassifier(b, name+"named", mapped(x, asNamed), y)
		}
	}
}

func BenchmarkReports(b *testing.B) {
	x, y := gaussian(1, 100_000, 2, 2)
	for _, classes := range []int{2, 5000} {
		random := seeded(1)
		want := mapped(y, func(float64) int { return random.IntN(classes) })
		got := mapped(want, func(class int) int { return rarely(random, 5, class, random.IntN(classes)) })
		perRow(b, fmt.Sprint("Evaluate/", classes), len(y), func() error { return errorOf(perceptron.Evaluate(want, got)) })
	}

	p := newPerceptron(b, 2)
	h := must(p.Train(x, y, perceptron.WithEpochs(1), perceptron.WithSnapshots(perceptron.PerSample)))(b)
	perRow(b, "Figures", len(x), func() error {
		return perceptron.WriteHTML(io.Discard, must(perceptron.PlotBoundary(p, h, x, y))(b), must(perceptron.PlotWeights(h))(b),
			must(perceptron.PlotDecisionPlane(p, x, y))(b), must(perceptron.PlotLoss(h))(b))
	})
}

func BenchmarkSVMLight(b *testing.B) {
	text := bytes.Repeat([]byte("-1 3:1 11:1 14:1 19:1 39:1 42:1 55:1 64:1 67:1 73:0.25 75:1 76:1 80:1 83:1 \n"), 100_000)
	b.Run("Read", func(b *testing.B) {
		for b.SetBytes(int64(len(text))); b.Loop(); {
			_, _, err := perceptron.ReadSVMLight(bytes.NewReader(text))
			require.NoError(b, err)
		}
	})
	b.Run("Rows", func(b *testing.B) {
		for b.SetBytes(int64(len(text))); b.Loop(); {
			for _, err := range perceptron.SVMLightRows(bytes.NewReader(text)) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
