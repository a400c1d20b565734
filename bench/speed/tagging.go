package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printTagging times a Tagger beside CRFsuite's averaged perceptron.
func printTagging(f data.Folder) {
	fmt.Println("| `Tagger` | `Train` | CRFsuite | `Predict`, for each token | CRFsuite |")
	fmt.Println("|---|--:|--:|--:|--:|")
	for _, name := range []string{"ewt", "wnut17"} {
		if !wanted("tagger: " + name) {
			continue
		}
		training, test := f.Sequences(name+".train"), f.Sequences(name+".test")
		var t *perceptron.Tagger[string]
		learning := result{seconds: median(func() {
			t = data.Must(perceptron.NewTagger[string]())
			data.Must(t.Train(training.X, training.Y))
		})}
		tokens := 0
		tagging := median(func() {
			tokens = 0
			for _, x := range test.X {
				tokens += len(data.Must(t.Predict(x)))
			}
		})
		e := newExport([][]float64{}, nil)
		e.write("sequences", data.Must(json.Marshal([]data.Sequences{training, test})))
		peer := runForTwo(exec.Command(*python, filepath.Join(filepath.Dir(*script), "crfsuite.py"), string(e)))
		e.remove()
		fmt.Printf("| %s | %s | %.1fx | %s | %.1fx |\n", name, learning.time(), peer[0]/learning.seconds,
			result{seconds: tagging / float64(tokens)}.time(), peer[1]/tagging)
	}
	fmt.Println()
}
