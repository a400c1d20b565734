package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/record"
)

// A form is what a cell looks like.
type form uint8

const (
	absent       form = iota // empty, or a mark for a missing number
	whole                    // a number with no decimal mark
	point                    // with a decimal point
	comma                    // with a decimal comma
	pointOrGroup             // such as 1.200
	commaOrGroup             // such as 1,200
	dressed                  // a number with a sign of currency or percent, or in groups of digits
	leadingZero              // digits with a leading zero
	word
	forms
)

// A column is its distinct cells, and which of them each row has.
type column struct {
	name      string
	index     int
	cells     []uint32          // by row: a place in the lists below
	places    map[string]uint32 // by text, while the cells are being added
	texts     []string
	forms     []form
	firstRows []int
	values    []any

	counts, distinct [forms]int
}

func isCode(text string) bool { return len(text) > 1 && text[0] == '0' && areDigits(text) }

func readNumber(text string) (float64, bool) {
	return record.Number(strings.Replace(text, ",", ".", 1))
}

func formOf(text string) form {
	if record.MarksMissing(text) {
		return absent
	}
	if _, ok := readNumber(text); !ok {
		if len(text) < 40 && isDressed(text) {
			return dressed
		}
		return word
	}
	digits := strings.TrimLeft(text, "+-")
	mark := strings.IndexAny(digits, ".,")
	switch {
	case isCode(text):
		return leadingZero
	case mark < 0:
		return whole
	}
	f := point
	if digits[mark] == ',' {
		f = comma
	}
	if mayGroup := mark >= 1 && mark <= 3 && digits[0] != '0' && len(digits) == mark+4 && !strings.ContainsAny(digits, "eE"); mayGroup {
		f += pointOrGroup - point
	}
	return f
}

// add appends a cell.
func (c *column) add(text string) {
	place, seen := c.places[text]
	if !seen {
		place, text = uint32(len(c.texts)), strings.Clone(text) // so as not to pin its line
		c.places[text], c.texts, c.firstRows = place, append(c.texts, text), append(c.firstRows, len(c.cells))
	}
	c.cells = append(c.cells, place)
}

// classify finds and counts the forms of the cells.
func (c *column) classify() {
	c.places, c.forms = nil, make([]form, len(c.texts))
	for place, text := range c.texts {
		c.forms[place] = formOf(text)
		c.distinct[c.forms[place]]++
	}
	for _, place := range c.cells {
		c.counts[c.forms[place]]++
	}
}

// holdsNumbers reports whether a column is meant to, even if some cells are not
// numbers: it is when those are few, are one or two words among many numbers,
// or are numbers with a unit.
func (c *column) holdsNumbers() bool {
	numbers := len(c.cells) - c.counts[absent] - c.counts[leadingZero] - c.counts[word]
	distinct := len(c.texts) - c.distinct[absent] - c.distinct[leadingZero] - c.distinct[word]
	return c.counts[leadingZero] == 0 && (numbers > 9*c.counts[word] || c.distinct[word] <= 2 && distinct >= 20 || c.hasUnit())
}

// hasUnit reports whether a column has many words, each a number and then the same few letters.
func (c *column) hasUnit() bool {
	var unit string
	for place, text := range c.texts {
		if c.forms[place] != word {
			continue
		}
		rest := strings.TrimLeft(text, "+-0123456789.,")
		unit = cmp.Or(unit, rest)
		if _, ok := readNumber(text[:len(text)-len(rest)]); !ok || rest != unit {
			return false
		}
	}
	return c.distinct[word] >= 10
}

// columns returns all that have a name, less the label, with their values.
func (s *sheet) columns(text []string) ([]*column, error) {
	isText := make([]bool, len(s.names))
	for _, name := range text {
		index := s.find(name)
		if index < 0 {
			return nil, s.lacks(name)
		}
		isText[index] = true
	}
	var all []*column
	for index, name := range s.names {
		if index != s.label && name != "" {
			all = append(all, &s.all[index])
		}
	}
	parallel.Over(len(all), 16*len(s.lines)).Each(func(lo, hi int) {
		for _, c := range all[lo:hi] {
			c.classify()
		}
	})

	var inFile [forms]int
	numeric := slices.DeleteFunc(slices.Clone(all), func(c *column) bool { return isText[c.index] || !c.holdsNumbers() })
	for _, c := range numeric {
		inFile[point] += c.counts[point]
		inFile[comma] += c.counts[comma]
	}
	for _, c := range numeric {
		if err := s.readNumbers(c, inFile); err != nil {
			return nil, err
		}
	}
	for _, c := range all {
		if c.values == nil {
			c.readTexts()
		}
	}
	return all, nil
}

func (c *column) readTexts() {
	c.values = make([]any, len(c.texts))
	for place, text := range c.texts {
		if text != "" {
			c.values[place] = text
		}
	}
}

// decimalMarks says which marks are certain to be decimal in a column. Its own
// cells tell, or else the file's. Where nothing does, a point is, unless
// semicolons hint at a land where it groups digits.
func (s *sheet) decimalMarks(c *column, inFile [forms]int) (points, commas bool) {
	switch {
	case c.counts[point]+c.counts[comma] > 0:
		return c.counts[point] >= c.counts[comma], c.counts[comma] > c.counts[point]
	case inFile[point]+inFile[comma] > 0:
		return inFile[comma] == 0, inFile[point] == 0
	}
	return s.separator != ';', false
}

func (s *sheet) readNumbers(c *column, inFile [forms]int) error {
	points, commas := s.decimalMarks(c, inFile)
	c.values = make([]any, len(c.texts))
	for place, text := range c.texts {
		var cause string
		switch f := c.forms[place]; {
		case f == absent:
			continue
		case f == word:
			cause = "is not a number, but the column holds numbers; write it with no word or unit, or leave it empty if it is missing"
		case f == dressed:
			cause = "is not a plain number; write it with no sign of currency or percent, and no grouping of digits"
		case f == point && !points, f == comma && !commas:
			cause = "has another decimal mark than the rest of the column; use one throughout"
		case f == pointOrGroup && !points, f == commaOrGroup && !commas:
			cause = "may have a decimal mark or a thousands separator; write numbers with no grouping of digits, or with a fourth decimal"
		default:
			c.values[place], _ = readNumber(text)
			continue
		}
		return s.invalid(c.firstRows[place], c.index, "%.40q %s. To read the column as text, pass %.40q to ReadCSV after the label", text, cause, c.name)
	}
	return nil
}
