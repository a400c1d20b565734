package sequence

import "strings"

// A label that marks spans is O, for a token outside any span, or a mark, and then a hyphen
// and the span's type if it has one. The marks are B, which begins a span; I, inside one;
// E or L, which ends one; and S or U, a span of one token.

// A Span is the tokens from Start up to End.
type Span struct {
	Type       string
	Start, End int
}

// A tag is a label as it is read. The zero value is outside any span.
type tag struct {
	mark     byte // B, I, E or S
	spanType string
}

// parse reads a label. One that it cannot read is outside any span.
func parse(label string) (t tag, ok bool) {
	switch head, spanType, _ := strings.Cut(label, "-"); head {
	case "B", "I", "E", "S":
		return tag{head[0], spanType}, true
	case "L":
		return tag{'E', spanType}, true
	case "U":
		return tag{'S', spanType}, true
	}
	return tag{}, label == "O"
}

// leavesOpen reports whether the tag's span may go on after it.
func (t tag) leavesOpen() bool { return t.mark == 'B' || t.mark == 'I' }

// goesOn reports whether the tag is meant to go on with a span.
func (t tag) goesOn() bool { return t.mark == 'I' || t.mark == 'E' }

// joins reports whether the tag does go on with the span of the one before it.
func (t tag) joins(before tag) bool {
	return t.goesOn() && before.leavesOpen() && t.spanType == before.spanType
}

// AppendSpans appends the spans of a sequence. An I or E that cannot go on from the
// token before it opens a span. bad is the first token whose label cannot be read, or -1.
func AppendSpans[L ~string](spans []Span, labels []L) (all []Span, bad int) {
	var before tag
	for i, label := range labels {
		t, ok := parse(string(label))
		switch {
		case !ok:
			return spans, i
		case t.joins(before):
			spans[len(spans)-1].End++
		case t != tag{}:
			spans = append(spans, Span{t.spanType, i, i + 1})
		}
		before = t
	}
	return spans, -1
}
