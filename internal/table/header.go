package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/record"
)

// A header is one way to read one line as the names of the columns.
type header struct {
	names       []string
	label       int // the column, or -1
	separator   byte
	line, start int // start is in bytes
}

// mostTitles is how many lines that are not empty may stand above the header.
const mostTitles = 50

// findHeader returns the widest line that holds the label's name, whichever
// separator makes it so. With no label, it takes the first line.
func findHeader(data []byte, label string) (header, error) {
	var best, widest header
	line, start, looked := 0, 0, 0
	for text := range bytes.Lines(data) {
		line, start = line+1, start+len(text)
		if len(bytes.Trim(text, " \t\n,;\"")) == 0 {
			continue
		}
		for _, separator := range []byte(",;\t") {
			h := header{separator: separator, line: line, start: start - len(text)}
			h.names = firstRow(data[h.start:], len(text), separator)
			h.label = h.find(label)
			if len(h.names) > len(widest.names) {
				widest = h
			}
			if (label == "" || h.label >= 0) && len(h.names) > len(best.names) {
				best = h
			}
		}
		looked++
		if label == "" || looked > mostTitles {
			break
		}
	}
	switch {
	case looked == 0:
		return best, fmt.Errorf("%w: the file is empty", fault.ErrFormat)
	case widest.names == nil:
		return best, invalid(line, "there is no header: a quote is out of place")
	case best.names == nil:
		return best, widest.lacks(label)
	}
	return best, best.check()
}

// firstRow returns the cells, up to the last that is not empty, of a row whose
// first line has the given length. It is nil if the row cannot be read.
func firstRow(data []byte, length int, separator byte) []string {
	if bytes.Count(data[:length], []byte(`"`))%2 == 1 { // a name goes on to the next line
		length = min(len(data), length+1<<12)
	}
	cells, err := newReader(data[:length], separator).Read()
	if err != nil {
		return nil
	}
	return cells[:trim(cells)]
}

// find returns the column that has a name, in any case, or -1.
func (h *header) find(name string) int {
	name = record.Fold(name)
	return slices.IndexFunc(h.names, func(other string) bool { return name != "" && record.Fold(other) == name })
}

func (h *header) lacks(name string) error {
	advice := ""
	if len(h.names) == 1 {
		advice = "; cells must be parted by commas, semicolons or tabs"
	}
	return fmt.Errorf("%w: there is no column %.40q; line %d has %s%s", fault.ErrFormat, name, h.line, fault.List(h.names), advice)
}

func (h *header) check() error {
	if len(h.names) > record.MaxColumns {
		return fmt.Errorf("%w: line %d has %d columns, past the limit of %d (%w)",
			fault.ErrTooLarge, h.line, len(h.names), record.MaxColumns, fault.ErrFormat)
	}
	seen := make(map[string]int)
	for column, name := range h.names {
		if first, taken := seen[record.Fold(name)]; taken && name != "" {
			return invalid(h.line, "the column name %.40q is repeated: cells %d and %d", name, first+1, column+1)
		}
		seen[record.Fold(name)], h.names[column] = column, strings.Clone(name)
	}
	return nil
}
