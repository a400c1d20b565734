// Command accuracy prints the tables of docs/accuracy.md.
//
//	go run ./accuracy -data FOLDER
package main

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

var seeds int

// A peer is scikit-learn 1.9.1's test error in percent, for its Perceptron and
// for LogisticRegression after StandardScaler, and the latter's log-loss.
type peer struct{ perceptron, logistic, logLoss float64 }

var peers = map[string]peer{
	"iris": {17.33, 4.67, 0}, "wine": {37.08, 1.69, 0}, "sonar": {33.65, 19.23, 0},
	"ionosphere": {16.24, 11.68, 0}, "banknote": {1.97, 1.82, 0}, "wdbc": {14.94, 2.28, 0},
	"spambase": {35.27, 7.35, 0.233}, "letter": {55.81, 22.59, 0.851}, "optdigits": {9.24, 5.01, 0},
	"a9a": {23.43, 15.05, 0.324}, "sms": {2.05, 1.51, 0.056}, "pos": {10.31, 9.48, 0.314}, "mnist": {11.03, 7.83, 0.344},
}

type named[X perceptron.Input] struct {
	name   string
	splits []data.Split[X]
}

func given[X perceptron.Input](name string, train, test data.Set[X]) named[X] {
	return named[X]{name, []data.Split[X]{{Train: train, Test: test}}}
}

func main() {
	folder := flag.String("data", "data", "the `folder` that holds the data sets")
	only := flag.String("only", "", "print only the sections whose names match this `regexp`")
	flag.IntVar(&seeds, "seeds", 5, "how many seeds to average over")
	flag.Parse()
	for _, section := range []struct {
		name  string
		print func(data.Folder)
	}{{"panel", printPanel}, {"regression", printRegression}, {"tables", printTables}, {"serving", printServing}, {"curves", printCurves}, {"sequences", printSequences}, {"shards", printShards}} {
		if data.Must(regexp.MatchString(*only, section.name)) {
			section.print(data.Folder(*folder))
			fmt.Println()
		}
	}
}

func printPanel(f data.Folder) {
	tables := []named[[]float64]{
		{"iris", f.Table("iris.data", data.Last).Folds()},
		{"wine", f.Table("wine.data", 0).Folds()},
		{"sonar", f.Table("sonar.all-data", data.Last).Folds()},
		{"ionosphere", f.Table("ionosphere.csv", data.Last).Folds()},
		{"banknote", f.Table("banknote.csv", data.Last).Folds()},
		{"wdbc", f.Table("wdbc.data", 1).Folds()},
		{"spambase", f.Table("spambase.data", data.Last).Folds()},
		{"letter", f.Table("letter-recognition.data", 0).Folds()},
		given("optdigits", f.Table("optdigits.tra", data.Last), f.Table("optdigits.tes", data.Last)),
	}

	fmt.Println("| Set | Classifier | scikit-learn Perceptron | Logistic regression | Ratio to it | Sigmoid log-loss | Its log-loss |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	var p panel
	for _, set := range tables {
		addRow(&p, set)
	}
	a9a, sms, pos := given("a9a", f.SVMLight("a9a"), f.SVMLight("a9a.t")), named[[]string]{"sms", f.SMS().Folds()}, given("pos", f.POS("dev"), f.POS("test"))
	addRow(&p, a9a)
	addRow(&p, sms)
	addRow(&p, pos)
	addRow(&p, given("mnist", f.MNIST("train"), f.MNIST("t10k")))
	mean := func(logs float64) float64 { return math.Exp(logs / p.sets) }
	fmt.Printf("| **geometric mean** | **%.2f** | **%.2f** | **%.2f** | **%.2f** | | |\n\n",
		mean(p.ours), mean(p.perceptron), mean(p.logistic), mean(p.ours-p.logistic))

	printMess(tables)
	printOnline(a9a)
	printOnline(pos)
	printTFIDF(sms)
	printTFIDF(given("banking77", f.Banking("train"), f.Banking("test")))
	printHashing(f.SMS())
}

// A panel sums the logarithms of the errors.
type panel struct{ sets, ours, perceptron, logistic float64 }

func addRow[X perceptron.Input](p *panel, set named[X]) {
	ours, peer := testError(set.splits, train[X]), peers[set.name]
	*p = panel{p.sets + 1, p.ours + math.Log(ours), p.perceptron + math.Log(peer.perceptron), p.logistic + math.Log(peer.logistic)}
	losses := "|"
	if peer.logLoss > 0 {
		losses = fmt.Sprintf("%.3f | %.3f", logLoss(set.splits), peer.logLoss)
	}
	fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %s |\n", set.name, ours, peer.perceptron, peer.logistic, ours/peer.logistic, losses)
}

type (
	model[X perceptron.Input]   = *perceptron.Classifier[X, string]
	teacher[X perceptron.Input] func(model[X], data.Set[X])
)

func train[X perceptron.Input](c model[X], s data.Set[X]) { data.Must(c.Train(s.X, s.Y)) }

// average teaches a classifier for each seed and split, and returns the mean cost of a test row.
func average[X perceptron.Input](splits []data.Split[X], teach teacher[X], cost func(model[X], X, string) float64, opts ...perceptron.Option) float64 {
	total, rows := 0.0, 0
	for seed := range uint64(seeds) {
		for _, split := range splits {
			c := data.Must(perceptron.NewClassifier[X, string](append(opts, perceptron.WithSeed(seed))...))
			teach(c, split.Train)
			for i, x := range split.Test.X {
				total += cost(c, x, split.Test.Y[i])
			}
			rows += len(split.Test.X)
		}
	}
	return total / float64(rows)
}

func testError[X perceptron.Input](splits []data.Split[X], teach teacher[X], opts ...perceptron.Option) float64 {
	return average(splits, teach, func(c model[X], x X, y string) float64 {
		if data.Must(c.Predict(x)) == y {
			return 0
		}
		return 100
	}, opts...)
}

func logLoss[X perceptron.Input](splits []data.Split[X]) float64 {
	return average(splits, train[X], func(c model[X], x X, y string) float64 {
		return -math.Log(max(data.Must(c.Probabilities(x))[slices.Index(c.Classes(), y)], 1e-15))
	}, perceptron.WithActivation(perceptron.Sigmoid))
}
