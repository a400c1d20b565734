// Command digits learns to read handwritten digits: first one digit against the
// rest with a Perceptron, and then all ten with a Classifier.
package main

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/csv"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/perceptron/perceptron"
)

// Each of 1,797 lines is 8x8 pixels from 0 to 16, and then the digit. See README.md for credit.
//
//go:embed digits.csv.gz
var compressed []byte

type set struct {
	x [][]float64
	y []int
}

func main() {
	train, test, err := load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d digits to learn from, %d held out\n\n", len(train.x), len(test.x))
	if err := oneAgainstRest(3, train, test); err != nil {
		log.Fatal(err)
	}
	if err := allTen(train, test); err != nil {
		log.Fatal(err)
	}
}

// load holds out every fifth digit.
func load() (train, test set, err error) {
	text, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return train, test, err
	}
	records, err := csv.NewReader(text).ReadAll()
	if err != nil {
		return train, test, err
	}
	for i, record := range records {
		values := make([]float64, len(record))
		for j, field := range record {
			values[j], err = strconv.ParseFloat(field, 64)
			if err != nil {
				return train, test, err
			}
		}
		part := &train
		if i%5 == 0 {
			part = &test
		}
		part.x, part.y = append(part.x, values[:64]), append(part.y, int(values[64]))
	}
	return train, test, nil
}

func (s set) is(digit int) []float64 {
	targets := make([]float64, len(s.y))
	for i, y := range s.y {
		if y == digit {
			targets[i] = 1
		}
	}
	return targets
}

func oneAgainstRest(digit int, train, test set) error {
	p, err := perceptron.New(64)
	if err != nil {
		return err
	}
	start := time.Now()
	if _, err := p.Train(train.x, train.is(digit), perceptron.WithEpochs(20)); err != nil {
		return err
	}
	took := time.Since(start)
	got, err := p.PredictBatch(test.x)
	if err != nil {
		return err
	}
	report, err := perceptron.Evaluate(test.is(digit), got)
	if err != nil {
		return err
	}
	fmt.Printf("Perceptron, %d against the rest: held-out error %.2f%%, trained in %v\n\n",
		digit, 100*(1-report.Accuracy), took.Round(time.Microsecond))
	return nil
}

func allTen(train, test set) error {
	c, err := perceptron.NewClassifier[[]float64, int]()
	if err != nil {
		return err
	}
	fmt.Println("Classifier, all ten digits:")
	start := time.Now()
	_, err = c.Train(train.x, train.y, perceptron.WithProgress(func(p perceptron.Progress) error {
		fmt.Printf("  epoch %2d: %3v mistakes, %3d updates\n", p.Epoch, p.Loss, p.Updates)
		return nil
	}))
	if err != nil {
		return err
	}
	took := time.Since(start)
	got, err := c.PredictBatch(test.x)
	if err != nil {
		return err
	}
	report, err := perceptron.Evaluate(test.y, got)
	if err != nil {
		return err
	}
	fmt.Printf("held-out error %.2f%%, trained in %v\n\n%v\n", 100*(1-report.Accuracy), took.Round(time.Microsecond), report)
	return nil
}
