// Command table learns one column of a CSV file from the others, says how well
// that works, and explains the model.
//
//	go run ./examples/table [FILE LABEL [TEXT-COLUMN...]]
//
// With no arguments it tells the species of penguins. README.md credits the data.
package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/perceptron/perceptron"
)

//go:embed penguins.csv
var penguins []byte

func main() {
	log.SetFlags(0)
	x, y, err := read(os.Args[1:])
	check(err)
	report, err := perceptron.CrossValidate(x, y, min(5, len(x)))
	check(err)
	fmt.Printf("Cross-validated %v\n", report)

	c, err := perceptron.NewClassifier[perceptron.Record, string]()
	check(err)
	_, err = c.Train(x, y)
	check(err)

	fmt.Println("\nThe strongest features")
	classes := c.Classes()
	for _, class := range classes[:min(len(classes), 10)] {
		features, _, err := c.Weights(class)
		check(err)
		fmt.Printf("  for %q:", class)
		for _, f := range features[:min(len(features), 3)] {
			fmt.Printf("  %q %+.1f", f.Name, f.Strength)
		}
		fmt.Println()
	}

	class, err := c.Predict(x[0])
	check(err)
	shares, base, err := c.Explain(x[0], class)
	check(err)
	fmt.Printf("\nThe first row is predicted as %q, and labelled %q. Its score is the sum of\n", class, y[0])
	for _, share := range shares {
		fmt.Printf("  %+8.2f  %q\n", share.Score, share.Name)
	}
	fmt.Printf("  %+8.2f  the base\n", base)
}

func read(args []string) (x []perceptron.Record, y []string, err error) {
	if len(args) == 0 {
		return perceptron.ReadCSV(bytes.NewReader(penguins), "species")
	}
	if len(args) == 1 {
		return nil, nil, errors.New("usage: table FILE LABEL [TEXT-COLUMN...]")
	}
	file, err := os.Open(args[0])
	if err != nil {
		return nil, nil, err
	}
	x, y, err = perceptron.ReadCSV(file, args[1], args[2:]...)
	return x, y, errors.Join(err, file.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
