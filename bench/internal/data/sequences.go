package data

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// Sequences is sentences as the features of their words, and their labels.
type Sequences struct {
	X [][][]string
	Y [][]string
}

// Sequences reads a file in sequences/, such as "ewt.train".
func (f Folder) Sequences(name string) (s Sequences) {
	text := string(Must(io.ReadAll(f.Open("sequences/" + name + ".gz"))))
	for sentence := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		var words, labels []string
		for line := range strings.SplitSeq(sentence, "\n") {
			space := strings.LastIndexByte(line, ' ')
			words, labels = append(words, line[:space]), append(labels, line[space+1:])
		}
		s.X, s.Y = append(s.X, tokens(words)), append(s.Y, labels)
	}
	return s
}

// tokens gives each word the 15 features that docs/accuracy.md lists.
func tokens(words []string) (x [][]string) {
	at := func(i int, form func(string) string) string {
		if i < 0 {
			return "<s>"
		}
		if i >= len(words) {
			return "</s>"
		}
		return form(words[i])
	}
	for i, word := range words {
		token, lower := []string{"bias"}, []rune(strings.ToLower(word))
		for offset := -2; offset <= 2; offset++ {
			token = append(token, fmt.Sprintf("w%+d=%s", offset, at(i+offset, strings.ToLower)))
		}
		for n := 1; n <= 3; n++ {
			cut := min(n, len(lower))
			token = append(token, fmt.Sprintf("p%d=%s", n, string(lower[:cut])), fmt.Sprintf("s%d=%s", n, string(lower[len(lower)-cut:])),
				fmt.Sprintf("x%+d=%s", n-2, at(i+n-2, shape)))
		}
		x = append(x, token)
	}
	return x
}

func shape(word string) string {
	return string(slices.Compact([]rune(strings.Map(func(r rune) rune {
		for i, table := range []*unicode.RangeTable{unicode.Upper, unicode.Lower, unicode.Digit} {
			if unicode.Is(table, r) {
				return rune("Xxd"[i])
			}
		}
		return r
	}, word))))
}
