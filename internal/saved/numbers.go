package saved

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

// Numbers is a list of numbers. encoding/json would read a null in it as 0, and
// null is what JavaScript writes for NaN.
type Numbers []float64

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (n *Numbers) UnmarshalJSON(data []byte) error {
	if len(data) < 2 || data[0] != '[' {
		return fmt.Errorf("%.20s is not a list of numbers", data)
	}
	list := bytes.TrimSpace(data[1 : len(data)-1])
	*n = make(Numbers, 0, bytes.Count(list, []byte(","))+1)
	if len(list) == 0 {
		return nil
	}
	for item := range bytes.SplitSeq(list, []byte(",")) {
		value, err := strconv.ParseFloat(string(bytes.TrimSpace(item)), 64)
		if err != nil {
			return fmt.Errorf("item %d of a list is %.30s, not a finite number", len(*n), bytes.TrimSpace(item))
		}
		*n = append(*n, value)
	}
	return nil
}

// Largest is more than any value that can be squared, or the distance between two.
const Largest = 0x1p504

// MostRows is far past any real count of rows, and leaves room to go on counting.
const MostRows = 1 << 60

// HaveLength reports whether each list has n numbers.
func HaveLength(n int, lists ...Numbers) bool {
	return !slices.ContainsFunc(lists, func(list Numbers) bool { return len(list) != n })
}

// Within reports whether every number of the lists is from low to high.
func Within(low, high float64, lists ...Numbers) bool {
	return !slices.ContainsFunc(lists, func(list Numbers) bool {
		return slices.ContainsFunc(list, func(v float64) bool { return !(low <= v && v <= high) })
	})
}
