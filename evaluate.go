package perceptron

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	type tally struct {
		wanted, predicted, right int
		guesses                  map[L]int // the wrong ones, while counting
	}
	tallies := make(map[L]*tally)
	tallyOf := func(row int, label L) (*tally, error) {
		t := tallies[label]
		if t != nil {
			return t, nil
		}
		t = &tally{guesses: make(map[L]int)}
		tallies[label] = t
		return t, checkLabel(row, label)
	}
	right := 0
	for i, label := range want {
		t, err := tallyOf(i, label)
		guessed := t
		if err == nil && got[i] != label {
			guessed, err = tallyOf(i, got[i])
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
	for _, class := range slices.SortedFunc(maps.Keys(tallies), compareLabels) {
		t := tallies[class]
		r.Classes = append(r.Classes, ClassReport[L]{
			class, fraction(t.right, t.predicted), fraction(t.right, t.wanted), fraction(2*t.right, t.wanted+t.predicted), t.wanted,
		})
		if t.right > 0 {
			t.guesses[class] = t.right
		}
		for _, other := range slices.SortedFunc(maps.Keys(t.guesses), compareLabels) {
			r.Confusion = append(r.Confusion, Confusion[L]{class, other, t.guesses[other]})
		}
	}
	return r, nil
}

func fraction(part, whole int) float64 { return float64(part) / float64(cmp.Or(whole, 1)) }
