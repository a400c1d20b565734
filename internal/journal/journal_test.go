package journal

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUndoReturnsToTheLastCommit(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		a := New(make([]float64, 1+random.IntN(300)))
		committed := slices.Clone(a.Data)
		for range 60 {
			at := random.IntN(len(a.Data))
			switch random.IntN(12) {
			case 0:
				a.Commit()
				committed = slices.Clone(a.Data)
			case 1:
				a.Undo()
				require.Equal(t, committed, a.Data)
				require.False(t, a.Changed())
			case 2:
				old := len(a.Data)
				a.Grow(old + at)
				require.Equal(t, make([]float64, at), a.Data[old:])
			default:
				a.Keep(at, min(1+random.IntN(3), len(a.Data)-at))
				a.Data[at] = math.Inf(1)
				require.False(t, a.Finite())
				a.Data[at] = random.Float64()
				require.True(t, a.Finite() && a.Changed())
			}
		}
	}
}
