package scale

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/weights"
)

type sparseRow struct {
	Indices []uint32
	Values  []float64
}

func observe[X any](t *testing.T, s Scale, e feature.EncoderOf[X], w weights.Store, x []X) weights.Store {
	rows := e.Rows(x)
	require.NoError(t, rows.Admit(t.Context(), 1))
	if shape := (weights.Shape{Neurons: 1, Features: e.Len()}); shape != w.Shape() {
		w = w.Grow(shape)
	}
	inOrder := func() ([]uint32, error) { return feature.UpTo(len(x)), nil }
	require.NoError(t, s.Observe(&Survey{Context: t.Context(), Rows: gap.Rows{Rows: rows, Gaps: new(gap.List)}, Shuffle: inOrder, Weights: w}))
	return w
}

func normalRows(n int, mean, deviation float64) (x [][]float64) {
	random := rand.New(rand.NewPCG(1, 0))
	for range n {
		x = append(x, []float64{mean + deviation*random.NormFloat64(), 7})
	}
	return x
}

func TestColumnsResistAWildValueAndFollowAChange(t *testing.T) {
	c, e := NewColumns(UnitBias), feature.NewDense[float64](0)
	x := normalRows(5000, 100, 3)
	x[2500][0] = -1e9
	w := observe(t, c, e, weights.NewDense(weights.ValueOnly), x)
	c.Commit()
	centre, spread := c.Standard(0)
	require.InDeltaSlice(t, []float64{100, 3}, []float64{centre, spread}, 0.15)
	_, constant := c.Standard(1)
	require.Zero(t, constant)

	w.Set(0, 0, weights.Cell{Value: 1})
	observe(t, c, e, w, normalRows(5000, 100, 3000))
	require.Less(t, w.Cell(0, 0).Value, 1e-3)
	require.InDelta(t, centre, w.Cell(0, 0).Value*centre+w.Cell(0, weights.Bias).Value, 1e-9, "a usual row keeps its score")

	c.Undo()
	_, again := c.Standard(0)
	require.Equal(t, spread, again)
}

func TestSparseTrustsAFeatureByHowOftenItComes(t *testing.T) {
	var x []sparseRow
	for i, row := range normalRows(2000, 2000, 5) {
		r := sparseRow{[]uint32{0, uint32(1 + i%2), uint32(3 + i%20)}, []float64{row[0], 0.001, 1000 + float64(i%20)}}
		if i%20 == 1 {
			r.Values[2] = 1e6
		}
		x = append(x, r)
	}
	s := NewSparse(MatchedBias).(*sparse)
	observe(t, s, feature.NewIndexed[sparseRow](0), weights.NewSparse(weights.ValueOnly), x)
	for slot, want := range [][2]float64{{2000, 5.75}, {0, 0.001}, {0, 0.001}, {0, s.common}, {0, 1e6}, {0, s.common}} {
		centre, spread := s.Standard(slot)
		require.InDelta(t, want[0], centre, 1)
		require.InEpsilon(t, want[1], spread, 0.2)
	}
}
