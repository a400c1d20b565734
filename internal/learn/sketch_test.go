package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/simd"
)

func TestEstimatesAreWithinDoubt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	kinds := []func(j, n int) float64{
		func(int, int) float64 { return random.NormFloat64() },
		func(int, int) float64 { return 1 }, // every rounding goes the same way, and the product is at its largest
		func(int, int) float64 { return 0 },
		func(int, int) float64 { return random.NormFloat64() * math.Pow10(random.IntN(12)) },
		func(int, int) float64 { return random.NormFloat64() * 1e-110 },
		func(j, _ int) float64 { // the worst case: all but one value round down to nothing
			if j == 0 {
				return packedLength
			}
			return 0.499
		},
	}
	vector := func(kind, n int) []float64 {
		v := make([]float64, n)
		for j := range v {
			v[j] = kinds[kind](j, n)
		}
		return v
	}
	tightest := 0.0
	for _, n := range []int{1, 7, 8, 9, 31, 32, 33, 100, 784, mostSketched} {
		for kind := range kinds {
			var x [][]float64
			for kind := range kinds {
				x = append(x, vector(kind, n))
			}
			w, s := vector(kind, n), newSketch(1, n)
			bias := w[0] * 1e-3
			s.SetNeuron(0, w, bias)
			s.Keep(x)
			for i, row := range x {
				fresh, kept := make([]float64, 1, simd.Group), make([]float64, 1, simd.Group)
				doubt, exact := s.Estimate(row, 0, fresh), simd.Exact(w, row)+bias
				require.InDelta(t, exact, fresh[0], doubt)
				require.Equal(t, doubt, s.EstimateKept(i, 0, kept))
				require.Equal(t, fresh, kept)
				tightest = max(tightest, math.Abs(exact-fresh[0])/doubt)
			}
		}
	}
	require.Greater(t, tightest, 0.4, "the bound should be close to the worst case")
}

func TestUnusableVectorsGiveNoEstimate(t *testing.T) {
	good, scores := []float64{1, 2}, make([]float64, 1, simd.Group)
	for _, v := range []float64{math.NaN(), math.Inf(1), 1e200, 1e-200} {
		s := newSketch(1, 2)
		s.SetNeuron(0, good, 0)
		require.True(t, math.IsNaN(s.Estimate([]float64{v, 0}, 0, scores)))
		s.Keep([][]float64{{1}})
		require.True(t, math.IsNaN(s.EstimateKept(0, 0, scores)))
		s.SetNeuron(0, []float64{v, 0}, 0)
		require.True(t, math.IsNaN(s.Estimate(good, 0, scores)))
	}
}
