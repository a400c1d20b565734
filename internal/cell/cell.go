// Package cell owns the reading of one value of a table, wherever it came from:
// what counts as a number, as missing, and as the same text.
//
// To fold text is to drop its case and the space around it.
package cell

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendFolded appends text, folded.
func AppendFolded(dst []byte, text string) []byte {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			for _, r := range text[i:] {
				dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
			}
			break
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// Fold returns text, folded.
func Fold(text string) string { return string(AppendFolded(nil, text)) }

// MarksMissing reports whether text stands for a missing number.
func MarksMissing(text string) bool {
	text = strings.TrimSpace(text)
	var room [16]byte
	if len(text) > 4 {
		return false
	}
	switch string(AppendFolded(room[:0], text)) {
	case "", "na", "n/a", "#n/a", "nan", "null", "?", "-":
		return true
	}
	return false
}

// Number reads a finite decimal number, written with a point.
func Number(text string) (value float64, ok bool) {
	text = strings.TrimSpace(text)
	// ParseFloat also takes hexadecimal, Inf and NaN.
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune("+-.eE", r) }) {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

// FewestIDs is how many values it takes to tell that they do not repeat.
const FewestIDs = 20

// AreIDs reports whether so many values of a column, of which so many are different, are names or ids.
func AreIDs(values, different int) bool { return values >= FewestIDs && 20*different >= 19*values }
