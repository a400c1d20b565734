package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// printShards compares ten rounds of Merge with one Train.
func printShards(f data.Folder) {
	fmt.Println("| Set | One machine | 4 shards | 16 | 64 | With `Sigmoid` | 4 | 16 | 64 |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	printSharded(given("a9a", f.SVMLight("a9a"), f.SVMLight("a9a.t")))
	printSharded(named[[]string]{"sms", f.SMS().Folds()})
	printSharded(given("pos", f.POS("dev"), f.POS("test")))
	printSharded(named[[]float64]{"spambase", f.Table("spambase.data", data.Last).Folds()})
	printSharded(named[[]float64]{"letter", f.Table("letter-recognition.data", 0).Folds()})
	printSharded(given("adult, as records", f.Records("adult-train.csv.gz", "income"), f.Records("adult-test.csv.gz", "income")))
	printSharded(given("mnist", f.MNIST("train"), f.MNIST("t10k")))
}

func printSharded[X perceptron.Input](set named[X]) {
	fmt.Printf("| %s |", set.name)
	for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		alone := testError(set.splits, train[X], perceptron.WithActivation(a))
		fmt.Printf(" %.2f |", alone)
		for _, n := range []int{4, 16, 64} {
			fmt.Printf(" %+.2f |", testError(set.splits, inShards[X](n), perceptron.WithActivation(a))-alone)
		}
	}
	fmt.Println()
}

func inShards[X perceptron.Input](n int) teacher[X] {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	return func(c model[X], s data.Set[X]) {
		parts, shards := make([]data.Set[X], n), make([]model[X], n)
		for i, row := range random.Perm(len(s.X)) {
			parts[i%n].Add(s.X[row], s.Y[row])
		}
		for range 10 {
			for i, part := range parts {
				shards[i] = c.Clone()
				data.Must(shards[i].Train(part.X, part.Y, perceptron.WithEpochs(1), perceptron.WithShardCount(n)))
			}
			data.Must(c, c.Merge(shards...))
		}
	}
}
