// Package span owns the labels that mark spans of tokens, as conlleval reads them.
//
// A label is O, for a token outside any span, or a mark, a hyphen and the span's
// type. The marks are B, which begins a span; I, inside one; E, which ends one;
// and S, a span of one token.
package span

import "strings"

// A Span is the tokens from Start up to End.
type Span struct {
	Type       string
	Start, End int
}

// Parse splits a label.
func Parse(label string) (mark byte, kind string, ok bool) {
	head, kind, _ := strings.Cut(label, "-")
	if len(head) != 1 || !strings.ContainsAny(head, "BIES") && label != "O" {
		return 0, "", false
	}
	return head[0], kind, true
}

// Append appends the spans of a sequence. An I or E that cannot go on from the
// token before it opens a span. bad is the first token whose label cannot be read, or -1.
func Append[L ~string](spans []Span, labels []L) (all []Span, bad int) {
	open := false
	for i, label := range labels {
		mark, kind, ok := Parse(string(label))
		switch {
		case !ok:
			return spans, i
		case mark == 'O':
		case open && (mark == 'I' || mark == 'E') && spans[len(spans)-1].Type == kind:
			spans[len(spans)-1].End++
		default:
			spans = append(spans, Span{kind, i, i + 1})
		}
		open = mark == 'B' || mark == 'I'
	}
	return spans, -1
}

// IsStray reports whether a label is an I- that does not go on from the label
// before it, which is "" at the start of a sequence.
func IsStray(before, label string) bool {
	kind, inside := strings.CutPrefix(label, "I-")
	begun, begins := strings.CutPrefix(before, "B-")
	return inside && before != label && (!begins || begun != kind)
}
