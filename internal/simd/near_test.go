package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNearEqualsAPlainLoop(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for seed := range uint64(30) {
			random := rand.New(rand.NewPCG(seed, 0))
			groups, others := 1+random.IntN(40), 1+random.IntN(100)
			tiles := func(rows int) []byte {
				data := make([]byte, (rows+TileRows-1)/TileRows*groups*GroupBytes)
				for i := range data {
					data[i] = []byte{0, 255, byte(random.Uint32())}[random.IntN(3)]
				}
				return guarded(t, data)
			}
			value := func(data []byte, row, column int) float64 {
				return float64(data[(row/TileRows*groups+column/8)*GroupBytes+row%TileRows*8+column%8])
			}
			tile, n := tiles(1), Near{Groups: groups, Reach: float64(groups * (900 + random.IntN(3000))), Others: tiles(others), Terms: make([][]Term, others)}
			want := make([]float64, 3*TileRows)
			for j := range n.Terms {
				for range random.IntN(4) {
					term := Term{random.Int64N(3), random.NormFloat64()}
					n.Terms[j] = append(n.Terms[j], term)
					for i := range TileRows {
						d := 0.0
						for column := range 8 * groups {
							d += math.Abs(value(tile, i, column) - value(n.Others, j, column))
						}
						want[int(term.Neuron)*TileRows+i] += term.Weight * math.Pow(max(1-d/n.Reach, 0), 16)
					}
				}
			}
			got := guarded(t, make([]float64, len(want)))
			twin := slices.Clone(got)
			n.Score(got, tile)
			nearGo(twin, tile, &n, 1/n.Reach)
			sameBits(t, twin, got)
			require.InDeltaSlice(t, want, got, 1e-12*max(slices.Max(want), -slices.Min(want)))
		}
	})
}
