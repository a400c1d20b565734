package record

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendFolded appends text without its case and the space around it, which is to fold it.
func appendFolded(dst []byte, text string) []byte {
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
func Fold(text string) string { return string(appendFolded(nil, text)) }

// MarksMissing reports whether text stands for a missing number.
func MarksMissing(text string) bool {
	text = strings.TrimSpace(text)
	var room [16]byte
	if len(text) > 4 {
		return false
	}
	switch string(appendFolded(room[:0], text)) {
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
