package kernel

import (
	"math"
	"math/rand/v2"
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
	require.Equal(t, uint64(0xe3f53ed62dddec6e), digest, "the bits must be the same on every CPU")
	require.Equal(t, [3]float64{0, 1, 0}, [3]float64{Exp(-1e9), Exp(0), Log(1)})
}
