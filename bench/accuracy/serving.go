package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

type words = data.Set[[]string]

func printServing(f data.Folder) {
	training, test := f.Banking("train"), f.Banking("test")
	c := calibrated(training)
	fmt.Println("banking77, calibrated on a tenth:", judge(c, test))
	fmt.Printf("  Top(x, 3) takes %.2f times as long as Predict\n", timeTop(c, test))
	stream(c, training, len(training.X))
	fmt.Println("  after as many Updates again:", judge(c, test))
	fmt.Println("a9a:", judge(calibrated(f.SVMLight("a9a")), f.SVMLight("a9a.t")))
	loss := 0.0
	for _, split := range f.Table("spambase.data", data.Last).Folds() {
		loss += judge(calibrated(split.Train), split.Test).loss / 5
	}
	fmt.Printf("spambase: log-loss %.3f\n", loss)

	printCorrections(training, test)
	for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		c := trained(training, perceptron.WithActivation(a))
		before, size := wrong(c, test), len(data.Must(json.Marshal(c)))
		data.Must(c, c.Prune(38_500))
		fmt.Printf("%v, pruned to 38,500 weights: from %.2f%% wrong and %d kB to %.2f%% and %d kB\n",
			a, before, size/1000, wrong(c, test), len(data.Must(json.Marshal(c)))/1000)
	}
	fmt.Printf("WithMaxFeatures(2000): %.2f%% wrong\n", wrong(trained(training, perceptron.WithMaxFeatures(2000)), test))
}

func trained[X perceptron.Input](s data.Set[X], opts ...perceptron.Option) model[X] {
	c := data.Must(perceptron.NewClassifier[X, string](opts...))
	train(c, s)
	return c
}

func wrong[X perceptron.Input](c model[X], s data.Set[X]) float64 {
	return 100 * (1 - data.Must(perceptron.Evaluate(s.Y, data.Must(c.PredictBatch(s.X)))).Accuracy)
}

// calibrated holds out every tenth row for Calibrate.
func calibrated[X perceptron.Input](s data.Set[X]) model[X] {
	var parts [2]data.Set[X]
	for i, x := range s.X {
		parts[min(i%10, 1)].Add(x, s.Y[i])
	}
	c := trained(parts[1])
	return data.Must(c, c.Calibrate(parts[0].X, parts[0].Y))
}

func timeTop(c model[[]string], s words) float64 {
	ratios := make([]float64, 21)
	for i := range ratios {
		start := time.Now()
		for _, x := range s.X {
			data.Must(c.Predict(x))
		}
		middle := time.Now()
		for _, x := range s.X {
			data.Must(c.Top(x, 3))
		}
		ratios[i] = time.Since(middle).Seconds() / middle.Sub(start).Seconds()
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func stream(c model[[]string], s words, updates int) {
	random := rand.New(rand.NewPCG(1, 1))
	for range updates {
		i := random.IntN(len(s.X))
		data.Must(c.Update(s.X[i], s.Y[i]))
	}
}

type judgement struct{ loss, confidence, accuracy float64 }

func (j judgement) String() string {
	return fmt.Sprintf("log-loss %.3f, mean confidence %.1f%%, accuracy %.1f%%", j.loss, j.confidence, j.accuracy)
}

func judge[X perceptron.Input](c model[X], s data.Set[X]) judgement {
	j, n, classes := judgement{accuracy: 100 - wrong(c, s)}, float64(len(s.X)), c.Classes()
	for i, x := range s.X {
		p := data.Must(c.Probabilities(x))
		j.loss -= math.Log(max(p[slices.Index(classes, s.Y[i])], 1e-15)) / n
		j.confidence += 100 * slices.Max(p) / n
	}
	return j
}

// printCorrections corrects 100 of the test rows that an old model gets wrong.
func printCorrections(training, test words) {
	c := trained(training)
	stream(c, training, 2_000_000)
	var misfiled, others words
	for _, i := range rand.New(rand.NewPCG(2, 2)).Perm(len(test.X)) {
		if len(misfiled.X) < 100 && data.Must(c.Predict(test.X[i])) != test.Y[i] {
			misfiled.Add(test.X[i], test.Y[i])
		} else {
			others.Add(test.X[i], test.Y[i])
		}
	}
	before, took := wrong(c, others), 0
	for i, x := range misfiled.X {
		data.Must(c, c.Correct(x, misfiled.Y[i]))
		if data.Must(c.Predict(x)) == misfiled.Y[i] {
			took++
		}
	}
	fmt.Printf("Of 100 corrections %d take at once and %.0f still hold; error on the other rows goes from %.2f%% to %.2f%%\n",
		took, 100-wrong(c, misfiled), before, wrong(c, others))
}
