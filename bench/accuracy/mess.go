package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

type table = data.Set[[]float64]

// printMess prints how far the error moves when data comes in awkward forms.
func printMess(sets []named[[]float64]) {
	fmt.Println("| Set | Sorted by label | Constant column | Timestamp column | Three rows first | `Update` alone |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	random := rand.New(rand.NewPCG(1, 1))
	const year = 365 * 24 * 3600 * 1000
	for _, set := range sets {
		clean := testError(set.splits, train)
		fmt.Printf("| %s |", set.name)
		for _, messy := range []float64{
			testError(set.splits, trainSorted),
			testError(withColumn(set.splits, func() float64 { return 7.3 }), train),
			testError(withColumn(set.splits, func() float64 { return 1.7e12 + float64(random.Int64N(year)) }), train),
			testError(set.splits, trainThreeFirst),
			testError(set.splits, func(c model[[]float64], s table) { updateAlone(c, s, random) }),
		} {
			fmt.Printf(" %+.2f |", messy-clean)
		}
		fmt.Println()
	}
	fmt.Println()
}

func trainSorted(c model[[]float64], s table) {
	order := make([]int, len(s.X))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(s.Y[a], s.Y[b]) })
	var sorted table
	for _, i := range order {
		sorted.Add(s.X[i], s.Y[i])
	}
	train(c, sorted)
}

func trainThreeFirst(c model[[]float64], s table) {
	train(c, table{X: s.X[:3], Y: s.Y[:3]})
	train(c, s)
}

func updateAlone(c model[[]float64], s table, random *rand.Rand) {
	order := random.Perm(len(s.X))
	for range 10 {
		for _, i := range order {
			data.Must(c.Update(s.X[i], s.Y[i]))
		}
	}
}

func withColumn(splits []data.Split[[]float64], value func() float64) (wider []data.Split[[]float64]) {
	widen := func(s table) (w table) {
		for i, x := range s.X {
			w.Add(append(slices.Clip(x), value()), s.Y[i])
		}
		return w
	}
	for _, split := range splits {
		wider = append(wider, data.Split[[]float64]{Train: widen(split.Train), Test: widen(split.Test)})
	}
	return wider
}

// printHashing prints the error and the memory when words come as 32-bit hashes.
func printHashing(words data.Set[[]string]) {
	var hashed data.Set[perceptron.Sparse]
	for i, message := range words.X {
		var x perceptron.Sparse
		for _, word := range message {
			x.Indices, x.Values = append(x.Indices, crc32.ChecksumIEEE([]byte(word))), append(x.Values, 1)
		}
		hashed.Add(x, words.Y[i])
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	train(data.Must(perceptron.NewClassifier[perceptron.Sparse, string]()), hashed)
	runtime.ReadMemStats(&after)
	fmt.Printf("sms as 32-bit hashes: %.2f%% wrong; training allocates %.1f MB.\n\n",
		testError(hashed.Folds(), train), float64(after.TotalAlloc-before.TotalAlloc)/1e6)
}
