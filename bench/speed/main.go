// Command speed times the library beside scikit-learn and mlpack. Run it through bench/compare.
package main

import (
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

var (
	folder = flag.String("data", "data", "the `folder` that holds the data sets")
	only   = flag.String("only", "", "run only the rows whose names match this `regexp`")
	python = flag.String("python", "", "the `path` of a Python with scikit-learn")
	script = flag.String("script", "", "the `path` of peers/scikit.py")
	mlpack = flag.String("mlpack", "", "the `path` of peers/mlpack.cpp, compiled")
)

func main() {
	flag.Parse()
	fmt.Printf("%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	printEveryday(data.Folder(*folder))
	printTraining(data.Folder(*folder))
	printKernel(data.Folder(*folder))
	printTagging(data.Folder(*folder))
	printCalls(data.Folder(*folder))
}

func wanted(name string) bool { return data.Must(regexp.MatchString(*only, name)) }

// A result is the median time of a call, and the fraction of training rows that its model gets wrong.
type result struct{ seconds, wrong float64 }

func (r result) String() string {
	if r.seconds == 0 {
		return "-"
	}
	return fmt.Sprintf("%s (%.1f%%)", r.time(), 100*r.wrong)
}

func (r result) time() string {
	switch {
	case r.seconds < 1e-6:
		return fmt.Sprintf("%.0f ns", r.seconds*1e9)
	case r.seconds < 1e-3:
		return fmt.Sprintf("%.0f µs", r.seconds*1e6)
	case r.seconds < 0.1:
		return fmt.Sprintf("%.1f ms", r.seconds*1e3)
	}
	return fmt.Sprintf("%.0f ms", r.seconds*1e3)
}

// median times five calls.
func median(call func()) float64 {
	var seconds [5]float64
	for i := range seconds {
		runtime.GC()
		start := time.Now()
		call()
		seconds[i] = time.Since(start).Seconds()
	}
	slices.Sort(seconds[:])
	return seconds[len(seconds)/2]
}

func wrong(want, got []float64) float64 {
	return 1 - data.Must(perceptron.Evaluate(want, got)).Accuracy
}

func timePerceptron(x [][]float64, y []float64, opts ...perceptron.Option) (result, *perceptron.Perceptron) {
	var p *perceptron.Perceptron
	seconds := median(func() {
		p = data.Must(perceptron.New(len(x[0]), opts...))
		data.Must(p.Train(x, y))
	})
	return result{seconds, wrong(y, data.Must(p.PredictBatch(x)))}, p
}

func timeClassifier[X perceptron.Input](x []X, y []float64, opts ...perceptron.Option) result {
	var c *perceptron.Classifier[X, float64]
	seconds := median(func() {
		c = data.Must(perceptron.NewClassifier[X, float64](opts...))
		data.Must(c.Train(x, y))
	})
	return result{seconds, wrong(y, data.Must(c.PredictBatch(x)))}
}
