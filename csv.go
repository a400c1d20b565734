package perceptron

import (
	"io"

	"github.com/perceptron/perceptron/internal/table"
)

// ReadCSV reads a table in UTF-8. It returns the cells of the column named label
// as y, and the rest of each row as a [Record]. With label "" there are no
// labels, and the first line is the header.
//
// The label's name, in any case, finds the header and the separator: a comma, a
// semicolon or a tab. Titles above the header, empty rows and columns, spaces
// around cells and a first column with no name are skipped.
//
// A column holds numbers or text. Numbers become float64, and may have a decimal
// comma; among them an empty cell, NA, N/A, #N/A, NaN, null, ? and - are missing,
// and become nil. In text only an empty cell is missing. Codes with a leading
// zero are text, and so is any column that is named in text.
//
// What could be misread, such as a stray word among numbers, $1,200 or a ragged
// row, gives [ErrFormat] with the line and the cause. Over 10,000 columns or a
// line of over 4 MiB gives [ErrTooLarge]. An error from r is returned, wrapped.
func ReadCSV(r io.Reader, label string, text ...string) (x []Record, y []string, err error) {
	return table.Read[Record](r, label, text)
}
