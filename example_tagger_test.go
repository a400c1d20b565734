package perceptron_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/perceptron/perceptron"
)

// Here a token's one feature is its word. What "can" and "fish" are, the tagger
// tells from the labels around them.
func ExampleTagger() {
	tokens := func(sentence string) (x [][]string) {
		for _, word := range strings.Fields(sentence) {
			x = append(x, []string{word})
		}
		return x
	}
	t, err := perceptron.NewTagger[string]()
	if err != nil {
		log.Fatal(err)
	}
	x := [][][]string{tokens("we can fish"), tokens("we open the can"), tokens("they eat the fish")}
	y := [][]string{{"PRON", "AUX", "VERB"}, {"PRON", "VERB", "DET", "NOUN"}, {"PRON", "VERB", "DET", "NOUN"}}
	if _, err := t.Train(x, y); err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Predict(tokens("they can open the can")))
	// Output: [PRON AUX VERB DET NOUN] <nil>
}

// A span is right only if its type and both its ends are.
func ExampleEvaluateSpans() {
	want := [][]string{{"B-PER", "I-PER", "O", "B-LOC"}}
	got := [][]string{{"B-PER", "O", "O", "B-LOC"}}
	report, err := perceptron.EvaluateSpans(want, got)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// F1 50.00%, precision 50.00%, recall 50.00% on 2 spans
	//
	//   type  precision  recall     F1  spans
	//    LOC      1.000   1.000  1.000      1
	//    PER      0.000   0.000  0.000      1
}
