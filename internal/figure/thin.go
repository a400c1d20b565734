package figure

import (
	"fmt"
	"slices"
)

// peaks returns at most about limit of the positions in a series: the first,
// the last, and the least and greatest of each stretch between.
func peaks(n, limit int, value func(i int) float64) []int {
	if n <= limit {
		return evenly(n, n)
	}
	kept, stretch := []int{0}, n/(limit/2)+1
	for lo := 0; lo < n; lo += stretch {
		least, greatest := lo, lo
		for i := lo; i < min(lo+stretch, n); i++ {
			if value(i) < value(least) {
				least = i
			}
			if value(i) > value(greatest) {
				greatest = i
			}
		}
		kept = append(kept, min(least, greatest), max(least, greatest))
	}
	return slices.Compact(append(kept, n-1))
}

// evenly returns at most limit of n positions, evenly spaced from the first to the last.
func evenly(n, limit int) []int {
	kept := make([]int, min(n, limit))
	for i := 1; i < len(kept); i++ {
		kept[i] = int(int64(i) * int64(n-1) / int64(len(kept)-1))
	}
	return kept
}

// thinned says how much is shown, or nothing if all is.
func thinned(shown, all int, what string) string {
	if shown >= all {
		return ""
	}
	return fmt.Sprintf("Showing %d of %d %s (thinned).", shown, all, what)
}
