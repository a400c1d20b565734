package perceptron

import (
	"fmt"
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/sequence"
)

// A SpanReport says how well predicted spans match the true ones. A span is right
// only if its type and both its ends are. It prints as a table.
type SpanReport struct {
	// Precision, Recall and F1 are over the spans of all types, from 0 to 1. A fraction of none is 0.
	Precision, Recall, F1 float64
	Spans                 int                   // true ones
	Types                 []ClassReport[string] // sorted; Support counts true spans
	Tokens                int
	Accuracy              float64 // the fraction of tokens that have the right label
}

// EvaluateSpans compares predicted labels with the true ones, sequence by sequence.
// On "B-", "I-" and "O" it gives the figures of conlleval. With "E-" and "S-" it gives
// those of seqeval's default mode, which may differ from conlleval's.
//
// A label is "O", or a type after "B-", which begins a span, "I-", which goes on
// with it, "E-" or "L-", which ends it, or "S-" or "U-", a span of one token. A bare
// mark, such as "B", has the type "". An "I-" or "E-" that has no span to go on with
// opens one. Any other label is an [ErrTarget].
func EvaluateSpans[L ~string](want, got [][]L) (SpanReport, error) {
	if len(want) != len(got) || len(want) == 0 {
		return SpanReport{}, fmt.Errorf("%w: want has %d sequences and got has %d", ErrShape, len(want), len(got))
	}
	var (
		r           SpanReport
		spans       [2][]sequence.Span
		all         counts
		byType      = make(map[string]counts)
		rightTokens int
	)
	count := func(s sequence.Span, t counts) { all, byType[s.Type] = all.plus(t), byType[s.Type].plus(t) }
	for i := range want {
		if len(want[i]) != len(got[i]) {
			return SpanReport{}, fmt.Errorf("%w: sequence %d has %d labels in want and %d in got", ErrShape, i, len(want[i]), len(got[i]))
		}
		for side, labels := range [2][]L{want[i], got[i]} {
			var bad int
			spans[side], bad = sequence.AppendSpans(spans[side][:0], labels)
			if bad >= 0 {
				return SpanReport{}, fmt.Errorf("%w: sequence %d, token %d: %.40q is not O, and does not start with B-, I-, E-, L-, S- or U-; "+
					"for labels that mark no spans use Evaluate", ErrTarget, i, bad, labels[bad])
			}
		}
		for _, s := range spans[0] {
			count(s, counts{wanted: 1})
		}
		for _, s := range spans[1] {
			count(s, counts{predicted: 1})
			if at, found := slices.BinarySearchFunc(spans[0], s, func(a, b sequence.Span) int { return a.Start - b.Start }); found && spans[0][at] == s {
				count(s, counts{right: 1})
			}
		}
		for token := range want[i] {
			if want[i][token] == got[i][token] {
				rightTokens++
			}
		}
		r.Tokens += len(want[i])
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		r.Types = append(r.Types, reportOf(kind, byType[kind]))
	}
	total := reportOf("", all)
	r.Precision, r.Recall, r.F1, r.Spans, r.Accuracy = total.Precision, total.Recall, total.F1, total.Support, fraction(rightTokens, r.Tokens)
	return r, nil
}

// String returns the report as a table. Past 30 types it lists the largest.
func (r SpanReport) String() string {
	return tabulate(func(line func(...string)) {
		line(fmt.Sprintf("F1 %.2f%%, precision %.2f%%, recall %.2f%% on %d spans\n", 100*r.F1, 100*r.Precision, 100*r.Recall, r.Spans))
		listClasses(line, r.Types, "type", "spans")
	})
}
