package main

import (
	"fmt"
	"hash/crc32"
	"math"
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
	fmt.Println("| Set | Sorted by label | Constant column | Timestamp column | Three rows first | `Update` alone | As `Sparse` |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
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
			testError(convert(set.splits, sparse), train),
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

func updateAlone[X perceptron.Input](c model[X], s data.Set[X], random *rand.Rand) {
	order := random.Perm(len(s.X))
	for range 10 {
		for _, i := range order {
			data.Must(c.Update(s.X[i], s.Y[i]))
		}
	}
}

func convert[A, B perceptron.Input](splits []data.Split[A], form func(A) B) (converted []data.Split[B]) {
	each := func(s data.Set[A]) (c data.Set[B]) {
		for i, x := range s.X {
			c.Add(form(x), s.Y[i])
		}
		return c
	}
	for _, split := range splits {
		converted = append(converted, data.Split[B]{Train: each(split.Train), Test: each(split.Test)})
	}
	return converted
}

func withColumn(splits []data.Split[[]float64], value func() float64) []data.Split[[]float64] {
	return convert(splits, func(x []float64) []float64 { return append(slices.Clip(x), value()) })
}

func sparse(row []float64) (x perceptron.Sparse) {
	for j, v := range row {
		if v != 0 {
			x.Indices, x.Values = append(x.Indices, uint32(j)), append(x.Values, v)
		}
	}
	return x
}

// printOnline prints the error after ten passes through Update.
func printOnline[X perceptron.Input](set named[X]) {
	random := rand.New(rand.NewPCG(1, 1))
	fmt.Printf("%s through Update alone: %.2f%% wrong.\n", set.name, testError(set.splits, func(c model[X], s data.Set[X]) { updateAlone(c, s, random) }))
}

// printTFIDF prints the error on tf-idf rows of length 1, with scaling and without.
func printTFIDF(set named[[]string]) {
	rowsWith, rows := map[string]float64{}, set.splits[0].Train.X
	for _, words := range rows {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			rowsWith[word]++
		}
	}
	splits := convert(set.splits, func(words []string) (x perceptron.Sparse) {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			x.Indices = append(x.Indices, crc32.ChecksumIEEE([]byte(word)))
			x.Values = append(x.Values, 1+math.Log(float64(1+len(rows))/(1+rowsWith[word])))
		}
		length := math.Sqrt(dot(x.Values, x.Values))
		for i := range x.Values {
			x.Values[i] /= length
		}
		return x
	})
	fmt.Printf("%s as tf-idf: %.2f%% wrong, and %.2f%% without scaling.\n",
		set.name, testError(splits, train), testError(splits, train, perceptron.WithScaling(false)))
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
