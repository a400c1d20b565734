package perceptron_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"sync"

	"github.com/perceptron/perceptron"
)

// Each round clones the model, trains the clones side by side, and merges them.
// On many machines, send the model's JSON in place of a clone.
func ExampleClassifier_Merge() {
	// Deal real rows at random: Merge refuses shards that are sorted by label.
	x := [][][]string{{{"free", "prize"}, {"lunch", "today"}}, {{"free", "cash"}, {"meeting", "today"}}}
	y := [][]string{{"spam", "ham"}, {"spam", "ham"}}

	c, err := perceptron.NewClassifier[[]string, string]()
	if err != nil {
		log.Fatal(err)
	}
	for range 10 {
		shards, errs := make([]*perceptron.Classifier[[]string, string], len(x)), make([]error, len(x))
		var wg sync.WaitGroup
		for i := range shards {
			wg.Add(1)
			go func() {
				defer wg.Done()
				shards[i] = c.Clone()
				_, errs[i] = shards[i].Train(x[i], y[i], perceptron.WithEpochs(1), perceptron.WithShardCount(len(shards)))
			}()
		}
		wg.Wait()
		if err := errors.Join(errs...); err != nil {
			log.Fatal(err)
		}
		if err := c.Merge(shards...); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(c.PredictBatch([][]string{{"cash", "prize"}, {"lunch", "meeting"}}))
	// Output: [spam ham] <nil>
}

// One machine needs no shards for a file that is larger than its memory: it holds
// one batch at a time. The file's rows must be in a random order.
func Example_largerThanMemory() {
	const batch = 100 // in earnest, 100,000 or as many as fit
	file := strings.Repeat("+1 1:1 3:1\n-1 2:1 3:1\n", 125)

	c, err := perceptron.NewClassifier[perceptron.Sparse, float64]()
	if err != nil {
		log.Fatal(err)
	}
	var x []perceptron.Sparse
	var y []float64
	learn := func() {
		if _, err := c.Train(x, y, perceptron.WithEpochs(1)); err != nil {
			log.Fatal(err)
		}
		x, y = x[:0], y[:0]
	}
	for range 3 { // passes, each of which opens the file afresh
		for row, err := range perceptron.SVMLightRows(strings.NewReader(file)) {
			if err != nil {
				log.Fatal(err)
			}
			if len(x) == batch {
				learn()
			}
			x, y = append(x, row.X), append(y, row.Y)
		}
	}
	learn()
	fmt.Println(c.Predict(perceptron.Sparse{Indices: []uint32{2}, Values: []float64{1}}))
	// Output: -1 <nil>
}
