package sequence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// bruteForce tries every path, in the order of their labels, and keeps the first of the best.
func bruteForce(l *lattice, links *linkScores, tokens int) (best []uint16) {
	most := math.Inf(-1)
	var extend func(path []uint16, from []float64, score float64)
	extend = func(path []uint16, from []float64, score float64) {
		if len(path) == tokens {
			score += links.Last[path[tokens-1]]
			if score > most {
				most, best = score, slices.Clone(path)
			}
			return
		}
		for _, k := range links.Order {
			extend(append(path, k), links.after[int(k)*l.stride:], score+from[k]+l.Scores(len(path))[k])
		}
	}
	extend(nil, links.First, 0)
	return best
}

func TestSearchEqualsBruteForce(t *testing.T) {
	var l lattice
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		labels, tokens := 1+random.IntN(5), 1+random.IntN(6)
		if seed%10 == 0 {
			labels, tokens = 6+random.IntN(50), 1+random.IntN(3)
		}
		value := func() float64 { return float64(random.IntN([]int{2, 3, 1000}[seed%3])) }
		var order []uint16
		for _, k := range random.Perm(labels) {
			order = append(order, uint16(k))
		}
		links := newLinkScores(order)
		l.Reset(tokens, labels)
		for k := range labels {
			links.First[k], links.Last[k] = value(), value()
			for later := range labels {
				links.Set(k, later, []float64{value(), math.Inf(-1)}[random.IntN(5)/4*min(later, 1)])
			}
			for token := range tokens {
				l.Scores(token)[k] = value()
			}
		}
		path, ok := l.Search(t.Context(), links, nil)
		require.True(t, ok)
		require.Equal(t, bruteForce(&l, links, tokens), path, "seed %d", seed)
	}
}
