// Package table reads CSV files, as people save them, into records.
//
// It never guesses. The label's name finds the header and the separator. A
// column's cells together say whether it holds numbers, and how those are written.
// What could be read in two ways is refused.
package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/record"
)

// A sheet is the cells below a header, trimmed.
type sheet struct {
	header
	all   []column
	lines []int // by row: where it starts
}

func invalid(line int, format string, args ...any) error {
	return fmt.Errorf("%w: line %d: %w", fault.ErrFormat, line, fmt.Errorf(format, args...))
}

func (s *sheet) invalid(row, column int, format string, args ...any) error {
	return fmt.Errorf("%w: line %d, column %.40q: %w", fault.ErrFormat, s.lines[row], s.names[column], fmt.Errorf(format, args...))
}

// Read returns the records of a file, and the cells of its label column, unless
// label is "". The columns named in text hold text whatever they look like.
func Read[R ~map[string]any](r io.Reader, label string, text []string) (x []R, y []string, err error) {
	data, err := readText(r)
	if err != nil {
		return nil, nil, err
	}
	h, err := findHeader(data, label)
	if err != nil {
		return nil, nil, err
	}
	s := &sheet{header: h}
	if err := s.readRows(data[h.start:], min(bytes.Count(data[h.start:], []byte("\n")), len(data)/(len(h.names)+1))); err != nil {
		return nil, nil, err
	}
	if err := s.checkForTotal(); err != nil {
		return nil, nil, err
	}
	if h.label >= 0 {
		y, err = s.labels()
		if err != nil {
			return nil, nil, err
		}
	}
	columns, err := s.columns(text)
	if err != nil {
		return nil, nil, err
	}
	x = make([]R, len(s.lines))
	parallel.Over(len(x), 32*len(columns)).Each(func(lo, hi int) {
		for row := lo; row < hi; row++ {
			x[row] = make(R, len(columns))
			for _, c := range columns {
				x[row][c.name] = c.values[c.cells[row]]
			}
		}
	})
	return x, y, nil
}

// readRows reads data, which starts with the header and has about so many rows.
func (s *sheet) readRows(data []byte, rows int) error {
	reader := newReader(data, s.separator)
	s.all, s.lines = make([]column, len(s.names)), make([]int, 0, rows)
	for i, name := range s.names {
		s.all[i] = column{name: name, index: i, cells: make([]uint32, 0, rows), places: make(map[string]uint32)}
	}
	// Empty cells at the right are no fault if the header has them too, or every row does.
	var headerWidth, firstWidth int
	for {
		cells, err := reader.Read()
		var syntax *csv.ParseError
		if errors.As(err, &syntax) {
			return invalid(s.line-1+syntax.StartLine, "%w; a cell that holds a quote must be in quotes, with that quote doubled", syntax.Err)
		}
		if err != nil {
			return nil // the end
		}
		line, _ := reader.FieldPos(0)
		line += s.line - 1
		filled, width := trim(cells), len(cells)
		if headerWidth == 0 || filled == 0 {
			headerWidth = cmp.Or(headerWidth, width)
			continue
		}
		firstWidth = cmp.Or(firstWidth, width)
		switch {
		case width == firstWidth:
		case width != headerWidth && width != len(s.names):
			return s.ragged(line, width)
		case firstWidth != headerWidth && firstWidth != len(s.names):
			return s.ragged(s.lines[0], firstWidth)
		}
		if err := s.addRow(line, cells, filled); err != nil {
			return err
		}
	}
}

func (s *sheet) ragged(line, cells int) error {
	return invalid(line, "the row is ragged: it has %d cells, and the header on line %d has %d", cells, s.line, len(s.names))
}

func (s *sheet) addRow(line int, cells []string, filled int) error {
	n := len(s.names)
	switch {
	case len(cells) < n || filled > n:
		return s.ragged(line, len(cells))
	case slices.Equal(cells[:n], s.names) && n > 1:
		return invalid(line, "the header is repeated")
	}
	for column, name := range s.names {
		if name == "" && column > 0 && cells[column] != "" {
			return invalid(line, "cell %d holds %.40q, but its column has no name", column+1, cells[column])
		}
	}
	for i := range s.all {
		s.all[i].add(cells[i])
	}
	s.lines = append(s.lines, line)
	return nil
}

// checkForTotal refuses a last row that sums up the others.
func (s *sheet) checkForTotal() error {
	last := len(s.lines) - 1
	for column := 0; last > 0 && column < len(s.names); column++ {
		c := &s.all[column]
		text := c.texts[c.cells[last]]
		if !slices.Contains([]string{"total", "totals", "grand total"}, strings.TrimSuffix(record.Fold(text), ":")) {
			continue
		}
		if c.firstRows[c.cells[last]] == last { // and so not a category
			return s.invalid(last, column, "the last row, with %q, looks like a sum of the others; take it out", text)
		}
	}
	return nil
}

// trim trims cells, and returns how many there are up to the last that is not empty.
func trim(cells []string) (filled int) {
	for i, text := range cells {
		cells[i] = strings.TrimSpace(text)
		if cells[i] != "" {
			filled = i + 1
		}
	}
	return filled
}

// labels returns the cells of the label column.
func (s *sheet) labels() ([]string, error) {
	c := &s.all[s.label]
	c.classify()
	firstOf := make(map[string]int) // by the label that a spelling stands for
	for k, text := range c.texts {
		if text == "" || c.holdsNumbers() && record.MarksMissing(text) {
			return nil, s.invalid(c.firstRows[k], s.label, "the row has no label")
		}
		same, how := record.Fold(text), "case"
		if number, ok := record.Number(text); ok && !isCode(text) {
			same, how = fmt.Sprint(number), "how the number is written"
		}
		if other, taken := firstOf[same]; taken {
			return nil, s.invalid(c.firstRows[k], s.label, "the label %.40q differs from %.40q, on line %d, only in %s",
				text, c.texts[other], s.lines[c.firstRows[other]], how)
		}
		firstOf[same] = k
	}
	y := make([]string, len(c.cells))
	for row, k := range c.cells {
		y[row] = c.texts[k]
	}
	return y, nil
}
