package main

import (
	"fmt"
	"os"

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
