package main

import (
	"fmt"
	"maps"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// A tableOfRecords has the errors of scikit-learn 1.9.1's LogisticRegression and
// RandomForestClassifier, after its imputer, scaler and one-hot encoder.
type tableOfRecords struct {
	named[perceptron.Record]
	logistic, forest float64
}

func recordTables(f data.Folder) []tableOfRecords {
	return []tableOfRecords{
		{named[perceptron.Record]{"titanic", f.Records("titanic.csv", "survived").Folds()}, 18.86, 16.95},
		{named[perceptron.Record]{"penguins", f.Records("penguins.csv", "species").Folds()}, 0.87, 0.87},
		{given("adult", f.Records("adult-train.csv.gz", "income"), f.Records("adult-test.csv.gz", "income")), 14.70, 15.03},
	}
}

func printTables(f data.Folder) {
	fmt.Println("| Table | Classifier | Logistic regression | With ids, names and timestamps added |")
	fmt.Println("|---|--:|--:|--:|")
	for _, t := range recordTables(f) {
		var rows int64
		cluttered := convert(t.splits, func(x perceptron.Record) perceptron.Record {
			rows++
			x, at := maps.Clone(x), time.Unix(1.7e9+rows*7919%100_003*300, 0).UTC()
			x["id"], x["who"], x["when"], x["unix"] = rows*104729%1_000_003, fmt.Sprint("person ", rows), at.Format(time.RFC3339), at.Unix()
			return x
		})
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", t.name, testError(t.splits, train), t.logistic, testError(cluttered, train))
	}
}
