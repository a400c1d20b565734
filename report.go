package perceptron

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

// How much of a report is printed.
const (
	listedClasses  = 30
	matrixClasses  = 12
	listedMistakes = 10
	labelWidth     = 24
)

// String returns the report as tables. Past 30 classes it lists the largest.
// Past 12, the commonest mistakes take the place of the confusion matrix.
func (r Report[L]) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(cells ...string) {
		if len(cells) > 1 {
			cells = append(cells, "")
		}
		_, _ = table.Write([]byte(strings.Join(cells, "\t") + "\n")) // a Builder never fails
	}
	line(fmt.Sprintf("accuracy %.2f%% on %d rows\n", 100*r.Accuracy, r.Rows))
	r.listClasses(line)
	if len(r.Classes) <= matrixClasses {
		r.listMatrix(line)
	} else {
		r.listMistakes(line)
	}
	_ = table.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

func (r Report[L]) listClasses(line func(...string)) {
	classes := r.Classes
	if len(classes) > listedClasses {
		classes = slices.SortedStableFunc(slices.Values(classes), func(a, b ClassReport[L]) int {
			return cmp.Compare(b.Support, a.Support)
		})[:listedClasses]
	}
	decimal := func(f float64) string { return strconv.FormatFloat(f, 'f', 3, 64) }
	line("class", "precision", "recall", "F1", "rows")
	for _, c := range classes {
		line(showLabel(c.Class), decimal(c.Precision), decimal(c.Recall), decimal(c.F1), strconv.Itoa(c.Support))
	}
	if len(classes) < len(r.Classes) {
		line(fmt.Sprintf("  (the %d largest of %d classes)", len(classes), len(r.Classes)))
	}
}

func (r Report[L]) listMatrix(line func(...string)) {
	counts := make(map[[2]L]int)
	for _, c := range r.Confusion {
		counts[[2]L{c.Want, c.Got}] = c.Count
	}
	row := func(head string, cell func(got L) string) {
		cells := []string{head}
		for _, got := range r.Classes {
			cells = append(cells, cell(got.Class))
		}
		line(cells...)
	}
	line()
	row(`want \ got`, showLabel)
	for _, want := range r.Classes {
		row(showLabel(want.Class), func(got L) string { return strconv.Itoa(counts[[2]L{want.Class, got}]) })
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
		line(showLabel(c.Want), showLabel(c.Got), strconv.Itoa(c.Count))
	}
}

// showLabel returns a label as one short cell, quoted if it would not print plainly.
func showLabel[L Label](label L) string {
	text := fmt.Sprint(label)
	if utf8.RuneCountInString(text) > labelWidth {
		text = fmt.Sprintf("%.*s…", labelWidth-1, text)
	}
	if quoted := strconv.Quote(text); text == "" || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}
