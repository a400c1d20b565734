package perceptron_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"log"

	"github.com/perceptron/perceptron"
)

//go:embed testdata/mood.json
var moodModel []byte

// A saved model can ship inside the program.
func ExampleClassifier_UnmarshalJSON_embed() {
	var mood perceptron.Classifier[[]string, string]
	if err := json.Unmarshal(moodModel, &mood); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mood.Predict([]string{"a", "great", "day"}))
	// Output: happy <nil>
}
