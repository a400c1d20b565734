package main

import (
	"slices"
	"strings"
	"unicode"
)

// features describes each word of a sentence by itself and by its neighbours.
func features(words []string) [][]string {
	at := func(i int, form func(string) string) string {
		if i < 0 || i >= len(words) {
			return "<edge>"
		}
		return form(words[i])
	}
	tokens := make([][]string, len(words))
	for i, word := range words {
		lower := []rune(strings.ToLower(word))
		tokens[i] = []string{
			"bias", "w=" + string(lower), "w-1=" + at(i-1, strings.ToLower), "w+1=" + at(i+1, strings.ToLower),
			"shape=" + shape(word), "shape-1=" + at(i-1, shape), "shape+1=" + at(i+1, shape),
		}
		for n := 1; n <= min(3, len(lower)); n++ {
			tokens[i] = append(tokens[i], "start="+string(lower[:n]), "end="+string(lower[len(lower)-n:]))
		}
	}
	return tokens
}

// shape turns "Route66" into "Xxd".
func shape(word string) string {
	var kinds []rune
	for _, r := range word {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLower(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		kinds = append(kinds, r)
	}
	return string(slices.Compact(kinds))
}
