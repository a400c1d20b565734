package parallel

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func count(lo, hi int) (list []int) {
	for i := lo; i < hi; i++ {
		list = append(list, i)
	}
	return list
}

func TestSplitCoversEveryItemInOrder(t *testing.T) {
	for _, items := range []int{0, 1, 63, 64, 65, 1000} {
		assert.Equal(t, fmt.Sprint(count(0, items)), fmt.Sprint(slices.Concat(Map(Over(items, 1008), count)...)))
	}
}

func TestTryReturnsTheEarliestError(t *testing.T) {
	for range 100 {
		assert.EqualError(t, Over(100, chunkWork).Try(func(lo, _ int) error {
			runtime.Gosched()
			if lo >= 40 {
				return fmt.Errorf("item %d", lo)
			}
			return nil
		}), "item 40")
	}
}
