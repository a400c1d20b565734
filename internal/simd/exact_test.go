package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExpAndLog(t *testing.T) {
	random, digest := rand.New(rand.NewPCG(1, 0)), uint64(0)
	for range 20_000 {
		x := float64(random.Float64()-0.5) * math.Pow10(random.IntN(6)-2)
		e := Exp(x)
		require.InEpsilon(t, math.Exp(x), e, 1e-15)
		require.InDelta(t, math.Log(e), Log(e), 1e-15*math.Abs(x))
		digest = digest*31 + math.Float64bits(e) ^ math.Float64bits(Log(e))
	}
	require.Equal(t, uint64(0x8cecf378bfec03ef), digest, "the bits must be the same on every CPU")
	require.Equal(t, [2]float64{1, 0}, [2]float64{Exp(0), Log(1)})
}

func TestSoftmax(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		scores := s.padded(t, n)
		plain, want := slices.Clone(scores), append(slices.Clone(scores), slices.Repeat([]float64{-math.MaxFloat64}, Pad(n)-n)...)
		for i := range plain {
			plain[i] = 9 * (plain[i] - slices.Max(scores))
		}
		PlainSoftmax(plain)
		softmaxGo(want, slices.Max(scores), 9, 30)
		Softmax(scores, 9, 30)
		sameBits(t, want[:n], scores)
		require.InDeltaSlice(t, plain, scores, 1e-7)
	})
}
