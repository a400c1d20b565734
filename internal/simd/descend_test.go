package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// scaledTrial returns the same scaled neuron and rows for the same arguments. One row has no finite score.
func scaledTrial(t *testing.T, n int, form string) *trial {
	s := source{rand.New(rand.NewPCG(uint64(n), 2)), kinds["normal"]}
	r := newTrial(t, s, n, 1, form)
	r.Weights, r.Stride = guarded(t, append(r.Weights[:r.Stride:r.Stride], make([]float64, r.Stride)...)), 2*r.Stride
	by := make([]Standard, Pad(n)/Width)
	for j := range n {
		b, i := &by[j/Width], j%Width
		b.Low[i], b.High[i], b.Centre[i], b.Gain[i] = -1.5, 2, s.NormFloat64()/4, s.Float64()
	}
	r.Scaled = Scaled{By: guarded(t, by), Direction: guarded(t, make([]float64, Pad(n))), BiasSquare: 1, Time: 7, Factor: 1.5}
	r.Smooth = Smooth{Schedule: Schedule{First: 2 / float64(n), HalfLife: 40, MostGain: 0.5}, Steepness: float64(n % 3)}
	if n%2 == 0 {
		r.Smooth.Targets = guarded(t, s.values(len(r.rows)))
	}
	if bad := r.Order[len(r.Order)-1]; form == "float64" {
		r.table.Float64[bad][0] = math.Inf(1)
	} else {
		r.table.Float32[bad] = nil
	}
	return r
}

func TestScaledSweepsAgreeWithTheirTwins(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for _, n := range lengths {
			for _, form := range []string{"float64", "float32"} {
				want, got := scaledTrial(t, n, form), scaledTrial(t, n, form)
				sweepGo(&want.Sweep)
				got.Run()
				require.Equal(t, []int{want.Pos, want.Steps, want.Mistakes}, []int{got.Pos, got.Steps, got.Mistakes})
				sameBits(t, want.Weights, got.Weights)

				want, got = scaledTrial(t, n, form), scaledTrial(t, n, form)
				descendGo(&want.Sweep)
				got.Descend()
				require.Equal(t, slices.Index(got.Order, got.Order[len(got.Order)-1]), got.Pos, "it stops at the bad row")
				require.Equal(t, want.Pos, got.Pos)
				require.InDeltaSlice(t, want.Weights[:want.Stride/2], got.Weights[:got.Stride/2], 1e-9)
				require.InDeltaSlice(t, want.Weights, got.Weights, 1e-3, "the lags, which are a million times larger")
				require.InDeltaSlice(t, []float64{want.Smooth.SquaredError, want.Smooth.Score, want.Smooth.Output},
					[]float64{got.Smooth.SquaredError, got.Smooth.Score, got.Smooth.Output}, 1e-6)
			}
		}
	})
}
