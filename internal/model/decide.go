package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Reader is the memory that one goroutine needs to score rows.
type Reader struct {
	X      feature.Row
	Scores []float64 // one for each neuron
}

// Fit makes room for the scores of a model. It must follow any change of classes.
func (r *Reader) Fit(m *Model) {
	if neurons := m.Weights.Shape().Neurons; neurons != len(r.Scores) {
		r.Scores = weights.Scores(r.Scores, neurons)
	}
}

// A Decision compares one class with its best rival, as exact scores would.
type Decision struct {
	Winner, Rival int
	Lead          float64 // of the class over the rival: on the right side of 0 and of the margin, if not exact
}

// Certain returns the decision that a verdict on a class comes to, if its doubt allows one.
func Certain(v simd.Verdict, class int, margin float64) (d Decision, ok bool) {
	d = Decision{class, v.Rival, v.Lead}
	if v.Lead < 0 {
		d.Winner = v.Rival
	}
	return d, v.Settles(margin)
}

// Decide compares a class with its best rival on the reader's row. It works from
// estimates, and sums exactly only if they are too close to call. It reports
// false if a score is not finite.
func (m *Model) Decide(v weights.View, r *Reader, class int, margin float64) (d Decision, finite bool) {
	threshold := m.Threshold
	doubt := m.Weights.Estimate(v, &r.X.Entries, threshold, r.Scores)
	if d, ok := Certain(simd.Judge(r.Scores, class, threshold, doubt), class, margin); ok {
		return d, true
	}
	if doubt == 0 { // the scores are exact, and tie
		return m.decision(r.Scores, class), true
	}
	return m.DecideExactly(v, r, class)
}

// winner is [Model.Decide] for the winner alone.
func (m *Model) winner(v weights.View, r *Reader) (class int, finite bool) {
	doubt := m.Weights.Estimate(v, &r.X.Entries, m.Threshold, r.Scores)
	if class, certain := simd.Leader(r.Scores, m.Threshold, doubt); certain {
		return class, true
	}
	d, finite := m.DecideExactly(v, r, 0)
	return d.Winner, finite
}

// DecideExactly is [Model.Decide] that leaves the exact scores in the reader.
func (m *Model) DecideExactly(v weights.View, r *Reader, class int) (d Decision, finite bool) {
	if !m.Weights.Exact(v, &r.X.Entries, r.Scores) {
		return d, false
	}
	return m.decision(r.Scores, class), true
}

func (m *Model) decision(exact []float64, class int) Decision {
	d := Decision{class, m.bestOther(exact, class), simd.Judge(exact, class, m.Threshold, 0).Lead}
	if d.Lead < 0 || d.Lead == 0 && m.Readout.Before(d.Rival, class) {
		d.Winner = d.Rival
	}
	return d
}

// Approximate leaves the scores in the reader, to within rounding, and reports
// whether all are finite.
func (m *Model) Approximate(v weights.View, r *Reader) (finite bool) {
	return simd.IsFinite(m.Weights.Estimate(v, &r.X.Entries, 0, r.Scores)) || m.Weights.Exact(v, &r.X.Entries, r.Scores)
}

// Winner returns the class that the neurons' scores pick.
func (m *Model) Winner(scores []float64) int {
	if len(scores) > 1 {
		return m.bestOther(scores, -1)
	}
	if excess := scores[0] - m.Threshold; excess > 0 || excess == 0 && m.Readout.Before(1, 0) {
		return 1
	}
	return 0
}

// bestOther returns the class that would win if one were left out.
func (m *Model) bestOther(scores []float64, class int) int {
	if len(scores) == 1 {
		return 1 - class
	}
	best, score, second := simd.Top(scores, class)
	if score > second {
		return best
	}
	for _, k := range m.Readout.Sorted() {
		if int(k) != class && scores[k] == score {
			return int(k)
		}
	}
	return best
}

// Best lists, in room's memory, the places of the k greatest scores, from the
// greatest down. Of equal scores the earlier comes first.
func Best(room []int, scores []float64, k int) []int {
	best := room[:0]
	if k > 16 {
		for place := range scores {
			best = append(best, place)
		}
		slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		return best[:min(k, len(best))]
	}
	var taken [16]float64
	for i := range min(k, len(scores)) {
		place, score, second := simd.Top(scores, -1)
		if score == second {
			place = slices.Index(scores, score)
		}
		best, taken[i], scores[place] = append(best, place), score, math.Inf(-1)
	}
	for i, place := range best {
		scores[place] = taken[i]
	}
	return best
}
