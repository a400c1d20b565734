package table

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isDressed reports whether text is a number that is written with more than its digits:
// a sign of currency or percent, groups of digits, or brackets for a minus. So is an infinity.
//
// It does without package regexp, which every program that imports the library would have to start up.
func isDressed(text string) bool {
	if rest := skip(text, oneOf("+-")); strings.EqualFold(rest, "inf") || strings.EqualFold(rest, "infinity") {
		return true
	}
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	text = skip(text, oneOf("+-−("), isCurrency, isBlank, oneOf("+-−"))
	end := strings.LastIndexFunc(text, isDigit) + 1
	if skip(text[end:], isBlank, func(r rune) bool { return r == '%' || isCurrency(r) }, oneOf("-)")) != "" {
		return false
	}
	number := text[:end]
	if at := strings.IndexAny(number, "eE"); at >= 0 && areDigits(skip(number[at+1:], oneOf("+-"))) {
		number = number[:at]
	}
	mark := strings.LastIndexAny(number, ".,")
	return isGrouped(number) || mark >= 0 && isGrouped(number[:mark]) && areDigits(number[mark+1:])
}

// isGrouped reports whether text is digits, either all together or in groups, as in 1,234,567 or 12,34,567.
func isGrouped(text string) bool {
	groups := strings.Split(strings.Map(func(r rune) rune {
		if isBlank(r) || strings.ContainsRune(".'’", r) {
			return ','
		}
		return r
	}, text), ",")
	for i, group := range groups {
		fits := len(groups) == 1 || len(group) == 3 || i < len(groups)-1 && (len(group) == 2 || len(group) == 1 && i == 0)
		if !fits || !areDigits(group) {
			return false
		}
	}
	return true
}

// skip returns text less a character for each test in turn, where it has one that passes.
func skip(text string, tests ...func(rune) bool) string {
	for _, passes := range tests {
		if r, size := utf8.DecodeRuneInString(text); passes(r) {
			text = text[size:]
		}
	}
	return text
}

func oneOf(set string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(set, r) }
}

func isBlank(r rune) bool        { return unicode.Is(unicode.Z, r) }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func areDigits(text string) bool { return text != "" && strings.TrimFunc(text, isDigit) == "" }
