package sequence

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// A path gives each token a label. Its score is the sum of each token's score for
// its label, and of the links: one for the first label, one for each pair of
// neighbours, and one for the last. Viterbi's algorithm finds the best path. Of
// equal ones it takes that with the lowest label where they first differ.

// The limits on labels, and on one sequence's tokens times labels.
const (
	mostLabels = 1024
	mostCells  = min(1<<26, math.MaxInt>>7+1)
)

// checkSize refuses a sequence that is past the limits.
func checkSize(sequence, tokens, labels int) error {
	switch {
	case labels > mostLabels:
		return fmt.Errorf("%w: %d labels is past the limit of %d for a Tagger", fault.ErrTooLarge, labels, mostLabels)
	case tokens > mostCells/simd.Pad(max(labels, 1)):
		return fault.Errorf("%w: sequence %d has %d tokens, and with %d labels the limit is %d; split it",
			fault.ErrTooLarge, fault.Row(sequence), tokens, labels, mostCells/simd.Pad(max(labels, 1)))
	}
	return nil
}

// linkScores is the scores of links, with -Inf for one that is forbidden. Each list is by label, and padded.
type linkScores struct {
	First, Last []float64
	Order       []uint16 // the labels, from the lowest

	after, into []float64 // by the earlier label and then the later; and the other way round
}

// newLinkScores returns links of 0, for the labels of an order.
func newLinkScores(order []uint16) *linkScores {
	n, stride := len(order), simd.Pad(len(order))
	return &linkScores{make([]float64, stride), make([]float64, stride), order, make([]float64, n*stride), make([]float64, n*stride)}
}

// Set sets the link from one label to the next.
func (l *linkScores) Set(earlier, later int, score float64) {
	stride := len(l.First)
	l.after[earlier*stride+later], l.into[later*stride+earlier] = score, score
}

// Between returns the links for tokens that lie between two whose labels are known. A label below 0 is the end of the sequence.
func (l *linkScores) Between(before, after int) linkScores {
	between, stride := *l, len(l.First)
	if before >= 0 {
		between.First = l.after[before*stride:][:stride]
	}
	if after >= 0 {
		between.Last = l.into[after*stride:][:stride]
	}
	return between
}

// A lattice is the memory in which to search one sequence.
type lattice struct {
	scores, best, sums []float64
	labels, stride     int
}

// Reset makes room for a sequence of one or more tokens.
func (l *lattice) Reset(tokens, labels int) {
	l.labels, l.stride = labels, simd.Pad(labels)
	size := tokens * l.stride
	l.scores, l.best = slices.Grow(l.scores[:0], size+simd.Width)[:size], slices.Grow(l.best[:0], size)[:size]
	l.sums = slices.Grow(l.sums[:0], l.stride)[:labels]
}

// Scores returns a token's scores, for the caller to set. Those of later tokens must be set later.
func (l *lattice) Scores(token int) []float64 { return l.scores[token*l.stride:][:l.labels] }

// Search appends the best path. It reports false if that has no finite score, or if ctx has ended.
func (l *lattice) Search(ctx context.Context, links *linkScores, path []uint16) ([]uint16, bool) {
	last := len(l.scores) - l.stride
	for k, score := range l.scores[last:][:l.labels] {
		l.best[last+k] = score + links.Last[k]
	}
	// Assembly cannot be preempted, so each call takes only so many tokens.
	for end, most := last, max(1, 1<<22/(l.labels*l.stride))*l.stride; end > 0; end -= most {
		start := max(end-most, 0)
		simd.Chain(l.best[start:end+l.stride], l.scores[start:], links.into, l.labels)
		if start > 0 && fault.Stopped(ctx) != nil {
			return path, false
		}
	}
	from := links.First
	for at := 0; at <= last; at += l.stride {
		label, ok := l.pick(from, l.best[at:], links.Order)
		if !ok {
			return path, false
		}
		path, from = append(path, label), links.after[int(label)*l.stride:]
	}
	return path, true
}

// pick returns the label for which a link and the best way on add up to most.
func (l *lattice) pick(links, best []float64, order []uint16) (label uint16, finite bool) {
	sums := l.sums
	links, best = links[:len(sums)], best[:len(sums)]
	for k := range sums {
		sums[k] = links[k] + best[k]
	}
	k, most, second := simd.Top(sums, -1)
	if !simd.IsFinite(most) {
		return 0, false
	}
	if most == second {
		return order[max(slices.IndexFunc(order, func(k uint16) bool { return sums[k] == most }), 0)], true
	}
	return uint16(k), true
}
