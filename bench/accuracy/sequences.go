package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

func printSequences(f data.Folder) {
	accuracy := func(want, got [][]string) float64 {
		return data.Must(perceptron.Evaluate(slices.Concat(want...), slices.Concat(got...))).Accuracy
	}
	printTagging(f, "ewt", "accuracy", accuracy)
	printTagging(f, "wnut17", "span F1", func(want, got [][]string) float64 { return data.Must(perceptron.EvaluateSpans(want, got)).F1 })
}

func printTagging(f data.Folder, set, measure string, score func(want, got [][]string) float64) {
	training, test := f.Sequences(set+".train"), f.Sequences(set+".test")
	var t *perceptron.Tagger[string]
	var mean, last float64
	for seed := range uint64(seeds) {
		t = data.Must(perceptron.NewTagger[string](perceptron.WithSeed(uint64(seeds) - 1 - seed)))
		data.Must(t.Train(training.X, training.Y))
		last = 100 * score(test.Y, data.Must(t.PredictBatch(test.X)))
		mean += last / float64(seeds)
	}
	var file struct{ Neurons []struct{ Weights []float64 } }
	whole, weights := data.Must(json.Marshal(t)), 0
	for _, n := range data.Must(&file, json.Unmarshal(whole, &file)).Neurons {
		weights += len(n.Weights)
	}
	data.Must(t, t.Prune(weights/5))
	fmt.Printf("%s: %s %.2f. With seed 0, pruning to a fifth of %d weights takes it from %.2f and %d kB to %.2f and %d kB\n", set, measure, mean,
		weights, last, len(whole)/1000, 100*score(test.Y, data.Must(t.PredictBatch(test.X))), len(data.Must(json.Marshal(t)))/1000)
}
