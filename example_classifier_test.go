package perceptron_test

import (
	"encoding/csv"
	"fmt"
	"log"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron"
)

// A classifier takes raw columns from a CSV file, and is judged on rows that it has not seen.
func ExampleClassifier_csv() {
	file := strings.NewReader(`grams,metres,fruit
8,0.021,cherry
180,0.075,apple
1500,0.16,melon
6,0.019,cherry
150,0.07,apple
1900,0.18,melon
9,0.023,cherry
210,0.08,apple
1300,0.15,melon
7,0.02,cherry
170,0.072,apple
1700,0.17,melon
`)
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	var trainX, testX [][]float64
	var trainY, testY []string
	for i, record := range records[1:] {
		row, label := make([]float64, len(record)-1), record[len(record)-1]
		for j := range row {
			row[j], err = strconv.ParseFloat(record[j], 64)
			if err != nil {
				log.Fatal(err)
			}
		}
		if i%4 == 3 {
			testX, testY = append(testX, row), append(testY, label)
		} else {
			trainX, trainY = append(trainX, row), append(trainY, label)
		}
	}

	c, err := perceptron.NewClassifier[[]float64, string]()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(trainX, trainY); err != nil {
		log.Fatal(err)
	}
	got, err := c.PredictBatch(testX)
	if err != nil {
		log.Fatal(err)
	}
	report, err := perceptron.Evaluate(testY, got)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(got, report.Accuracy)
	// Output: [cherry apple melon] 1
}

// A spam filter learns from words, and can say which of them count most.
func ExampleClassifier_spamFilter() {
	var x [][]string
	var spam []bool
	for i, message := range []string{
		"win a free prize now", "lunch at noon",
		"free cash for you", "are you coming to lunch",
		"claim your free prize", "call me after lunch",
	} {
		x, spam = append(x, strings.Fields(message)), append(spam, i%2 == 0)
	}
	c, err := perceptron.NewClassifier[[]string, bool]()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(x, spam); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Predict(strings.Fields("a free holiday")))

	features, _, err := c.Weights(true)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("most spam-like:", features[0].Name)
	fmt.Println("least:", features[len(features)-1].Name)
	// Output:
	// true <nil>
	// most spam-like: free
	// least: lunch
}

// A greedy tagger uses its own guess at one word as a feature of the next, in
// training just as in use.
func ExampleClassifier_Update_tagger() {
	c, err := perceptron.NewClassifier[[]string, string]()
	if err != nil {
		log.Fatal(err)
	}
	features := func(word, previous string) []string { return []string{"word=" + word, "previous=" + previous} }
	for range 10 {
		for _, sentence := range []string{"we/PRON fish/VERB", "the/DET fish/NOUN swim/VERB", "we/PRON like/VERB the/DET swim/NOUN"} {
			guess := "start"
			for _, token := range strings.Fields(sentence) {
				word, tag, _ := strings.Cut(token, "/")
				guess, err = c.Update(features(word, guess), tag)
				if err != nil {
					log.Fatal(err)
				}
			}
		}
	}

	tag := "start"
	for _, word := range strings.Fields("we fish the fish") {
		tag, err = c.Predict(features(word, tag))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(word, tag)
	}
	// Output:
	// we PRON
	// fish VERB
	// the DET
	// fish NOUN
}

// With Sigmoid, a classifier gives probabilities.
func ExampleClassifier_Probabilities() {
	var x [][]float32
	var y []string
	for day := range 400 { // it rains on a quarter of clear days, and three quarters of cloudy ones
		cloud, weather := day%2, "dry"
		if day/2%4 < 1+2*cloud {
			weather = "rain"
		}
		x, y = append(x, []float32{float32(cloud)}), append(y, weather)
	}
	c, err := perceptron.NewClassifier[[]float32, string](perceptron.WithActivation(perceptron.Sigmoid))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(x, y); err != nil {
		log.Fatal(err)
	}
	chances, err := c.Probabilities([]float32{1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.1f\n", c.Classes(), chances)
	// Output: [dry rain] [0.2 0.8]
}

func ExampleEvaluate() {
	report, err := perceptron.Evaluate([]string{"cat", "cat", "cat", "dog"}, []string{"cat", "cat", "dog", "dog"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// accuracy 75.00% on 4 rows
	//
	//   class  precision  recall     F1  rows
	//     cat      1.000   0.667  0.800     3
	//     dog      0.500   1.000  0.667     1
	//
	//   want \ got  cat  dog
	//          cat    2    1
	//          dog    0    1
}

func ExampleReadSVMLight() {
	x, y, err := perceptron.ReadSVMLight(strings.NewReader("+1 3:0.5 17:-2e3 # a comment\n-1 0:1\n"))
	fmt.Println(x, y, err)

	_, _, err = perceptron.ReadSVMLight(strings.NewReader("+1 3:0.5\n-1 4:NaN\n"))
	fmt.Println(err)
	// Output:
	// [{[3 17] [0.5 -2000]} {[0] [1]}] [1 -1] <nil>
	// perceptron: bad format: line 2: the value of "4:NaN" is not a finite number
}

// A file too large for memory is learned in chunks. Its rows should be in no
// particular order, since only those within a chunk are shuffled.
func ExampleSVMLightRows() {
	file := strings.NewReader(strings.Repeat("+1 1:1 3:0.5\n-1 2:1 3:0.5\n", 1250))

	c, err := perceptron.NewClassifier[perceptron.Sparse, float64](perceptron.WithEpochs(1))
	if err != nil {
		log.Fatal(err)
	}
	var x []perceptron.Sparse
	var y []float64
	learn := func() {
		if _, err := c.Train(x, y); err != nil {
			log.Fatal(err)
		}
		fmt.Println("learned", len(x), "rows")
		x, y = x[:0], y[:0]
	}
	for row, err := range perceptron.SVMLightRows(file) {
		if err != nil {
			log.Fatal(err)
		}
		x, y = append(x, row.X), append(y, row.Y)
		if len(x) == 1000 {
			learn()
		}
	}
	if len(x) > 0 {
		learn()
	}
	fmt.Println(c.Predict(perceptron.Sparse{Indices: []uint32{2}, Values: []float64{1}}))
	// Output:
	// learned 1000 rows
	// learned 1000 rows
	// learned 500 rows
	// -1 <nil>
}
