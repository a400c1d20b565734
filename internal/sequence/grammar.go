package sequence

import (
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/saved"
)

// A grammar is what training has shown of the order of labels. It has a habit for
// each label, or none at all if no label marks a span.
type grammar []habit

// A habit is how one label has been used, and the rules that follow from that.
type habit struct {
	// NeverFirst lets the label come only where it goes on with a span of its type.
	// NeverLast lets it come only where the next label does.
	NeverFirst bool `json:"never_first,omitempty"`
	NeverLast  bool `json:"never_last,omitempty"`

	Uses  uint64 `json:"uses,omitempty"`
	First uint64 `json:"first,omitempty"` // how many spans it has begun
	Last  uint64 `json:"last,omitempty"`  // how many it has ended
}

// noLabel stands for the label before the first token of a sequence, and after the last.
const noLabel = -1

func tagOf(labels model.Labels, number int) tag {
	if number == noLabel {
		return tag{}
	}
	t, _ := parse(labels.Text(number))
	return t
}

// Allows reports whether one label may follow another.
func (g grammar) Allows(labels model.Labels, before, label int) bool {
	if len(g) == 0 || (label == noLabel || !g[label].NeverFirst) && (before == noLabel || !g[before].NeverLast) {
		return true
	}
	return tagOf(labels, label).joins(tagOf(labels, before))
}

// observe takes more sequences into the grammar. starts says where each of
// them starts among the numbers of their labels, and where the last ends.
func (r *readout) observe(numbers []uint16, starts []int) {
	r.tags = slices.Grow(r.tags[:0], r.Len())[:r.Len()]
	tags := r.tags
	var hasMark, hasType, hasOther bool
	for number := range tags {
		t, ok := parse(r.Text(number))
		tags[number], hasMark, hasType, hasOther = t, hasMark || t != tag{}, hasType || t.spanType != "", hasOther || !ok
	}
	if !hasMark || hasOther && !hasType { // as a bare E among other letters is only a letter
		r.grammar = r.grammar[:0]
		return
	}
	r.grammar = append(r.grammar, make(grammar, len(tags)-len(r.grammar))...)
	g := r.grammar
	for i, start := range starts[:len(starts)-1] {
		sequence := numbers[start:starts[i+1]]
		for at, number := range sequence {
			t := tags[number]
			g[number].Uses++
			if t != (tag{}) && (at == 0 || !t.joins(tags[sequence[at-1]])) {
				g[number].First++
			}
			if t != (tag{}) && (at == len(sequence)-1 || !tags[sequence[at+1]].joins(t)) {
				g[number].Last++
			}
		}
	}
	g.setRules(tags)
}

// habitual is the fewest times that can show a habit among many spans.
const habitual = 3

// setRules forbids an I or an E to begin a span, and a B or an I to end one where there
// is an E to do that, unless training has shown it more than rarely.
func (g grammar) setRules(tags []tag) {
	var all uint64
	spans, hasEnd := make(map[string]uint64), make(map[string]bool)
	for number, t := range tags {
		all += g[number].First
		spans[t.spanType] += g[number].First
		hasEnd[t.spanType] = hasEnd[t.spanType] || t.mark == 'E'
	}
	for number, t := range tags {
		isRare := func(times uint64) bool {
			isItsWay := times > 1 && 2*times > g[number].Uses
			return !isItsWay && times <= all/10 && (times < habitual || times <= spans[t.spanType]/50)
		}
		g[number].NeverFirst = t.goesOn() && isRare(g[number].First)
		g[number].NeverLast = t.leavesOpen() && hasEnd[t.spanType] && isRare(g[number].Last)
	}
}

// Unrecorded returns the saved grammar of labels whose use was not counted. Those that
// neverFirst picks have that rule, and the rest are free until training shows otherwise.
func Unrecorded(labels saved.Texts, neverFirst func(label string) bool) *saved.Section {
	g := make(grammar, len(labels))
	for number, label := range labels {
		if t, _ := parse(string(label)); neverFirst(string(label)) {
			g[number] = habit{NeverFirst: true, Last: habitual}
		} else if t != (tag{}) {
			g[number] = habit{First: habitual, Last: habitual}
		}
	}
	if !slices.ContainsFunc(g, func(h habit) bool { return h != habit{} }) {
		return nil
	}
	return saved.List(g)
}
