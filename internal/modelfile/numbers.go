package modelfile

import (
	"bytes"
	"fmt"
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
