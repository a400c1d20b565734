package feature

import (
	"cmp"
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/saved"
)

// A Limit caps the features of a vocabulary. 0 is no limit.
type Limit int

// Allows reports whether so many features are within the limit.
func (l Limit) Allows(features int) bool { return l == 0 || features <= int(l) }

// Spare returns how many more features fit beside those that there are, if the rows of a
// call have so many entries that some may fit and some not. Otherwise it returns 0.
func (l Limit) Spare(features, rows, entries int) int {
	if rows == 1 || l.Allows(features+entries) {
		return 0
	}
	return max(int(l)-features, 0)
}

// CheckSaved refuses a file that has more features than the limit.
func (l Limit) CheckSaved(features int) error {
	if !l.Allows(features) {
		return saved.Invalid(`there are %d features, but "max_features" is %d`, features, l)
	}
	return nil
}

// checkKeys also refuses keys that are out of order.
func checkKeys[K cmp.Ordered](keys []K, limit Limit) error {
	if !saved.Rising(keys) {
		return saved.Invalid("the features are out of order, or one is repeated")
	}
	return limit.CheckSaved(len(keys))
}

// A Counter counts the new features of a call.
type Counter[K comparable] struct {
	places map[K]int
	keys   []K
	counts []int
}

// Add counts a key.
func (c *Counter[K]) Add(key K) {
	place, seen := c.places[key]
	if !seen {
		place = len(c.keys)
		c.places[key], c.keys, c.counts = place, append(c.keys, key), append(c.counts, 0)
	}
	c.counts[place]++
}

// Commonest returns the new features that are to have what room there is. Of those that are as
// common, the first to come win. count shows the counter the new features of a row, and returns
// the row's size. After an error there are none, and the pass that admits the rows says why.
func Commonest[K comparable](ctx context.Context, room, rows int, count func(row int, c *Counter[K]) (int, error)) []K {
	if room == 0 {
		return nil
	}
	c, watch := Counter[K]{places: make(map[K]int)}, fault.NewWatch(ctx)
	for row := range rows {
		size, err := count(row, &c)
		if err != nil || watch.After(size) != nil {
			return nil
		}
	}
	order := UpTo(len(c.keys))
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Or(cmp.Compare(c.counts[b], c.counts[a]), cmp.Compare(a, b)) })
	return Keys(order[:min(room, len(order))], func(place int) K { return c.keys[place] })
}
