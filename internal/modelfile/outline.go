package modelfile

import (
	"bytes"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/saved"
)

// mostItems is the longest that a list or object at the top of a file may be,
// unless it lists features.
const mostItems = 1 << 14

// checkOutline looks for what encoding/json would pass over in silence or decode
// at great cost: a null, and a long list of neurons, classes or the like.
func checkOutline(data []byte) error {
	var key []byte // the last string at the top level
	depth, items := 0, 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			start := i + 1
			i = stringEnd(data, start)
			if depth == 1 {
				key, items = data[start:i], 1
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',':
			if depth != 2 {
				continue
			}
			items++
			if items > mostItems && string(key) != "names" && string(key) != "indices" && string(key) != "gaps" {
				return saved.Invalid("%w: %.20q has over %d items", fault.ErrTooLarge, key, mostItems)
			}
		case 'n':
			if depth > 0 && bytes.HasPrefix(data[i:], []byte("null")) {
				return saved.Invalid("%.20q has null where a value belongs", key)
			}
		}
	}
	return nil
}

// stringEnd returns the place of the quote that ends a string, or the end of the data.
func stringEnd(data []byte, i int) int {
	for ; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return min(i, len(data))
}
