package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printCalls times the other calls beside scikit-learn's.
func printCalls(f data.Folder) {
	fmt.Println("| Call | This library | scikit-learn | Ratio |")
	fmt.Println("|---|--:|--:|--:|")
	for _, call := range []struct {
		name string
		time func() (ours, scikit result)
	}{
		{"`PredictBatch`, 500,000 x 100", func() (result, result) { return predict(500_000, "predict") }},
		{"`Predict`, one row of 100", func() (result, result) { return predict(1000, "predict-one") }},
		{"`Train` on pos, named features, at the defaults", func() (result, result) { return defaults(f.POS("dev"), "named") }},
		{"`Train` on MNIST, at the defaults", func() (result, result) { return defaults(f.MNIST("train"), "defaults") }},
		{"`ReadCSV` and `Train` on adult", func() (result, result) { return tableFromFile(f) }},
		{"`ReadSVMLight`, 6-digit values", func() (result, result) { return read("%.6g") }},
		{"`ReadSVMLight`, 17-digit values", func() (result, result) { return read("%.17g") }},
	} {
		if !wanted(call.name) {
			continue
		}
		ours, scikit := call.time()
		show := result.String
		if scikit.wrong == 0 && ours.wrong == 0 {
			show = result.time
		}
		fmt.Printf("| %s | %s | %s | %.1fx |\n", call.name, show(ours), show(scikit), scikit.seconds/ours.seconds)
	}
}

func predict(rows int, task string) (ours, scikit result) {
	set := data.Gaussian(rows, 100, 2)
	y, _ := set.Numbers()
	e := newExport(set.X, y)
	defer e.remove()
	ours, p := timePerceptron(set.X, y, perceptron.WithEpochs(1), perceptron.WithMargin(0))
	if task == "predict" {
		ours.seconds = median(func() { data.Must(p.PredictBatch(set.X)) })
	} else {
		const calls = 1_000_000
		ours.seconds = median(func() {
			for range calls {
				data.Must(p.Predict(set.X[0]))
			}
		}) / calls
	}
	return ours, e.scikit(task)
}

func defaults[X perceptron.Input](set data.Set[X], task string) (ours, scikit result) {
	y, _ := set.Numbers()
	e := newExport(set.X, y)
	defer e.remove()
	return timeClassifier(set.X, y), e.scikit(task)
}

func read(format string) (ours, scikit result) {
	set := data.GaussianSparse(100_000, 64, 1<<20, 2)
	var text []byte
	for i, x := range set.X {
		text = append(text, set.Y[i]...)
		for j, index := range x.Indices {
			text = fmt.Appendf(text, " %d:"+format, index, x.Values[j])
		}
		text = append(text, '\n')
	}
	e := newExport([][]float64{}, nil)
	defer e.remove()
	path := e.write("text", text)
	ours.seconds = median(func() {
		file := data.Must(os.Open(path))
		x, _, err := perceptron.ReadSVMLight(file)
		data.Must(data.Must(x, err), file.Close())
	})
	fmt.Fprintf(os.Stderr, "read %.0f MB at %.0f MB/s\n", float64(len(text))/1e6, float64(len(text))/1e6/ours.seconds)
	return ours, e.scikit("read")
}

// tableFromFile times the whole way from a CSV file to a model.
func tableFromFile(f data.Folder) (ours, scikit result) {
	text := data.Must(io.ReadAll(f.Open("tables/adult-train.csv.gz")))
	e := newExport([][]float64{}, nil)
	defer e.remove()
	path := e.write("text", text)
	var (
		c             *perceptron.Classifier[perceptron.Record, string]
		set           data.Set[perceptron.Record]
		before, after runtime.MemStats
	)
	ours.seconds = median(func() {
		runtime.ReadMemStats(&before)
		file := data.Must(os.Open(path))
		x, y, err := perceptron.ReadCSV(file, "income")
		set = data.Must(data.Set[perceptron.Record]{X: x, Y: y}, errors.Join(err, file.Close()))
		c = data.Must(perceptron.NewClassifier[perceptron.Record, string]())
		data.Must(c.Train(x, y))
		runtime.ReadMemStats(&after)
	})
	ours.wrong = 1 - data.Must(perceptron.Evaluate(set.Y, data.Must(c.PredictBatch(set.X)))).Accuracy
	perRecord := median(func() {
		for _, x := range set.X {
			data.Must(c.Predict(x))
		}
	}) / float64(len(set.X))
	fmt.Fprintf(os.Stderr, "adult: allocated %.0f times the file in all; Predict takes %.0f ns\n",
		float64(after.TotalAlloc-before.TotalAlloc)/float64(len(text)), perRecord*1e9)
	return ours, e.scikit("table", "income")
}
