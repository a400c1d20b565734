package perceptron_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/perceptron/perceptron"
)

// A model saves as JSON, and loads into a zero value.
func ExamplePerceptron_MarshalJSON() {
	p, err := perceptron.New(2, perceptron.WithWeights([]float64{2, 1}, -2))
	if err != nil {
		log.Fatal(err)
	}
	file, err := json.Marshal(p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(file))

	var loaded perceptron.Perceptron
	if err := json.Unmarshal(file, &loaded); err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Predict([]float64{1, 1}))
	// Output:
	// {"version":3,"model":"Perceptron","input":"float64","activation":"Step","threshold":0,"columns":2,"neurons":[{"bias":-2,"weights":[2,1]}],"options":{"bias_padding":true,"averaging":false,"scaling":false,"shuffle":false,"seed":0,"snapshots":"PerEpoch"},"training":{"steps":0}}
	// 1 <nil>
}

// A checkpoint between Train calls loses nothing: the model that is loaded from
// it goes on to the same bits as the one that was saved.
func ExampleClassifier_MarshalJSON_checkpoint() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "checkpoint")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "model.json")

	c, err := perceptron.NewClassifier[[]float64, string]()
	check(err)
	_, err = c.Train([][]float64{{1, 20}, {5, 90}}, []string{"small", "large"})
	check(err)

	// Write and then rename, so that a crash of the program never leaves half a file.
	file, err := json.Marshal(c)
	check(err)
	check(os.WriteFile(path+".new", file, 0o644))
	check(os.Rename(path+".new", path))

	var resumed perceptron.Classifier[[]float64, string]
	file, err = os.ReadFile(path)
	check(err)
	check(json.Unmarshal(file, &resumed))

	var results [2][]byte
	for i, model := range []*perceptron.Classifier[[]float64, string]{c, &resumed} {
		_, err = model.Train([][]float64{{3, 50}, {9, 400}}, []string{"medium", "large"})
		check(err)
		results[i], err = json.Marshal(model)
		check(err)
	}
	fmt.Println(bytes.Equal(results[0], results[1]))
	// Output: true
}
