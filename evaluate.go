package perceptron

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/perceptron/perceptron/internal/label"
)

// A Report says how well predictions match the truth. It prints as a table.
type Report[L Label] struct {
	Rows     int
	Accuracy float64          // the fraction of rows that are right, from 0 to 1
	Classes  []ClassReport[L] // every class wanted or predicted, sorted
	// Confusion has an entry for each pair of classes that occurs, right pairs
	// included, sorted by Want and then by Got.
	Confusion []Confusion[L]
}

// A ClassReport holds the figures for one class. A fraction of no rows is 0.
type ClassReport[L Label] struct {
	Class     L
	Precision float64 // of the rows predicted to be in the class, the fraction that are
	Recall    float64 // of the rows in the class, the fraction predicted to be
	F1        float64 // the harmonic mean of the two
	Support   int     // the number of rows in the class
}

// A Confusion counts the rows of class Want that were predicted as Got.
type Confusion[L Label] struct {
	Want, Got L
	Count     int
}

// Evaluate compares predicted labels with the true ones. Its memory follows the
// pairs of classes that occur, so thousands of classes are no burden.
func Evaluate[L Label](want, got []L) (Report[L], error) {
	switch {
	case len(want) != len(got):
		return Report[L]{}, fmt.Errorf("%w: want has %d labels and got has %d", ErrShape, len(want), len(got))
	case len(want) == 0:
		return Report[L]{}, fmt.Errorf("%w: there are no labels to compare", ErrShape)
	}
	type classCounts struct {
		counts
		guesses map[L]int // the wrong ones, while counting
	}
	byClass := make(map[L]*classCounts)
	countsOf := func(row int, class L) (*classCounts, error) {
		t := byClass[class]
		if t != nil {
			return t, nil
		}
		t = &classCounts{guesses: make(map[L]int)}
		byClass[class] = t
		return t, label.Check(row, class)
	}
	right := 0
	for i, class := range want {
		t, err := countsOf(i, class)
		guessed := t
		if err == nil && got[i] != class {
			guessed, err = countsOf(i, got[i])
			t.guesses[got[i]]++
		} else {
			t.right++
			right++
		}
		if err != nil {
			return Report[L]{}, err
		}
		t.wanted++
		guessed.predicted++
	}

	r := Report[L]{Rows: len(want), Accuracy: fraction(right, len(want))}
	for _, class := range slices.SortedFunc(maps.Keys(byClass), label.Compare) {
		t := byClass[class]
		r.Classes = append(r.Classes, reportOf(class, t.counts))
		if t.right > 0 {
			t.guesses[class] = t.right
		}
		for _, other := range slices.SortedFunc(maps.Keys(t.guesses), label.Compare) {
			r.Confusion = append(r.Confusion, Confusion[L]{class, other, t.guesses[other]})
		}
	}
	return r, nil
}

// counts is how many there are of the rows or spans of one class.
type counts struct{ wanted, predicted, right int }

func (t counts) plus(u counts) counts {
	return counts{t.wanted + u.wanted, t.predicted + u.predicted, t.right + u.right}
}

func reportOf[L Label](class L, t counts) ClassReport[L] {
	return ClassReport[L]{class, fraction(t.right, t.predicted), fraction(t.right, t.wanted), fraction(2*t.right, t.wanted+t.predicted), t.wanted}
}

func fraction(part, whole int) float64 { return float64(part) / float64(cmp.Or(whole, 1)) }

// How much of a report is printed.
const (
	listedClasses  = 30
	matrixClasses  = 12
	listedMistakes = 10
)

// String returns the report as tables. Past 30 classes it lists the largest.
// Past 12, the commonest mistakes take the place of the confusion matrix.
func (r Report[L]) String() string {
	return tabulate(func(line func(...string)) {
		line(fmt.Sprintf("accuracy %.2f%% on %d rows\n", 100*r.Accuracy, r.Rows))
		listClasses(line, r.Classes, "class", "rows")
		if len(r.Classes) <= matrixClasses {
			r.listMatrix(line)
		} else {
			r.listMistakes(line)
		}
	})
}

// tabulate aligns the cells of the lines that write gives.
func tabulate(write func(line func(cells ...string))) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(cells ...string) {
		if len(cells) > 1 {
			cells = append(cells, "")
		}
		_, _ = table.Write([]byte(strings.Join(cells, "\t") + "\n")) // a Builder never fails
	}
	write(line)
	_ = table.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

func listClasses[L Label](line func(...string), all []ClassReport[L], what, unit string) {
	classes := all
	if len(classes) > listedClasses {
		classes = slices.SortedStableFunc(slices.Values(classes), func(a, b ClassReport[L]) int {
			return cmp.Compare(b.Support, a.Support)
		})[:listedClasses]
	}
	decimal := func(f float64) string { return strconv.FormatFloat(f, 'f', 3, 64) }
	line(what, "precision", "recall", "F1", unit)
	for _, c := range classes {
		line(label.Show(c.Class), decimal(c.Precision), decimal(c.Recall), decimal(c.F1), strconv.Itoa(c.Support))
	}
	if len(classes) < len(all) {
		line(fmt.Sprintf("  (the %d largest of %d classes)", len(classes), len(all)))
	}
}

func (r Report[L]) listMatrix(line func(...string)) {
	pairs := make(map[[2]L]int)
	for _, c := range r.Confusion {
		pairs[[2]L{c.Want, c.Got}] = c.Count
	}
	row := func(head string, cell func(got L) string) {
		cells := []string{head}
		for _, got := range r.Classes {
			cells = append(cells, cell(got.Class))
		}
		line(cells...)
	}
	line()
	row(`want \ got`, label.Show)
	for _, want := range r.Classes {
		row(label.Show(want.Class), func(got L) string { return strconv.Itoa(pairs[[2]L{want.Class, got}]) })
	}
}

func (r Report[L]) listMistakes(line func(...string)) {
	mistakes := slices.DeleteFunc(slices.Clone(r.Confusion), func(c Confusion[L]) bool { return c.Want == c.Got })
	if len(mistakes) == 0 {
		return
	}
	slices.SortStableFunc(mistakes, func(a, b Confusion[L]) int { return cmp.Compare(b.Count, a.Count) })
	line("\ncommonest mistakes")
	line("want", "got", "rows")
	for _, c := range mistakes[:min(len(mistakes), listedMistakes)] {
		line(label.Show(c.Want), label.Show(c.Got), strconv.Itoa(c.Count))
	}
}
