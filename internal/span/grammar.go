package span

import "slices"

// A Grammar is what training has shown of the order of labels. It has a habit for
// each label, or none at all if no label marks a span. A change makes a new one.
type Grammar []Habit

// A Habit is how one label has been used, and the rules that follow from that.
type Habit struct {
	// NeverFirst lets the label come only where it goes on with a span of its type.
	// NeverLast lets it come only where the next label does.
	NeverFirst bool `json:"never_first,omitempty"`
	NeverLast  bool `json:"never_last,omitempty"`

	Uses  uint64 `json:"uses,omitempty"`
	First uint64 `json:"first,omitempty"` // how many spans it has begun
	Last  uint64 `json:"last,omitempty"`  // how many it has ended
}

// Labels gives the text of each label, by its number.
type Labels interface {
	Len() int
	Text(number int) string
}

// None stands for the label before the first token of a sequence, and after the last.
const None = -1

func tagOf(labels Labels, number int) tag {
	if number == None {
		return tag{}
	}
	t, _ := parse(labels.Text(number))
	return t
}

// Allows reports whether one label may follow another.
func (g Grammar) Allows(labels Labels, before, label int) bool {
	if len(g) == 0 || (label == None || !g[label].NeverFirst) && (before == None || !g[before].NeverLast) {
		return true
	}
	return tagOf(labels, label).joins(tagOf(labels, before))
}

// After returns the grammar once it has been shown more sequences. starts says where
// each of them starts among the numbers of their labels, and where the last ends.
func (g Grammar) After(labels Labels, numbers []uint16, starts []int) Grammar {
	tags := make([]tag, labels.Len())
	var hasMark, hasType, hasOther bool
	for number := range tags {
		t, ok := parse(labels.Text(number))
		tags[number], hasMark, hasType, hasOther = t, hasMark || t != tag{}, hasType || t.kind != "", hasOther || !ok
	}
	if !hasMark || hasOther && !hasType { // as a bare E among other letters is only a letter
		return nil
	}
	next := append(slices.Clone(g), make(Grammar, len(tags)-len(g))...)
	for i, start := range starts[:len(starts)-1] {
		sequence := numbers[start:starts[i+1]]
		for at, number := range sequence {
			t := tags[number]
			next[number].Uses++
			if t != (tag{}) && (at == 0 || !t.joins(tags[sequence[at-1]])) {
				next[number].First++
			}
			if t != (tag{}) && (at == len(sequence)-1 || !tags[sequence[at+1]].joins(t)) {
				next[number].Last++
			}
		}
	}
	next.setRules(tags)
	return next
}

// habitual is the fewest times that can show a habit among many spans.
const habitual = 3

// setRules forbids an I or an E to begin a span, and a B or an I to end one where there
// is an E to do that, unless training has shown it more than rarely.
func (g Grammar) setRules(tags []tag) {
	var all uint64
	spans, hasEnd := make(map[string]uint64), make(map[string]bool)
	for number, t := range tags {
		all += g[number].First
		spans[t.kind] += g[number].First
		hasEnd[t.kind] = hasEnd[t.kind] || t.mark == 'E'
	}
	for number, t := range tags {
		isRare := func(times uint64) bool {
			isItsWay := times > 1 && 2*times > g[number].Uses
			return !isItsWay && times <= all/10 && (times < habitual || times <= spans[t.kind]/50)
		}
		g[number].NeverFirst = t.goesOn() && isRare(g[number].First)
		g[number].NeverLast = t.leavesOpen() && hasEnd[t.kind] && isRare(g[number].Last)
	}
}

// Unrecorded returns the grammar of labels whose use was not counted. Those that
// neverFirst picks have that rule, and the rest are free until training shows otherwise.
func Unrecorded(labels Labels, neverFirst func(label string) bool) (g Grammar) {
	for number := range labels.Len() {
		switch {
		case neverFirst(labels.Text(number)):
			g = append(g, Habit{NeverFirst: true, Last: habitual})
		case tagOf(labels, number) != tag{}:
			g = append(g, Habit{First: habitual, Last: habitual})
		default:
			g = append(g, Habit{})
		}
	}
	if !slices.ContainsFunc(g, func(h Habit) bool { return h != Habit{} }) {
		return nil
	}
	return g
}
