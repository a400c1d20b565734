package gap

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
)

func at(slot int, value float64) Gap { return Gap{Slot: slot, Value: value} }

func TestSearchFindsAGapAndFillLeavesTheCallersRow(t *testing.T) {
	random, x := rand.New(rand.NewPCG(1, 0)), make([][]float64, 60)
	for i := range x {
		x[i] = []float64{random.Float64(), 50 + random.Float64()}
		if i%5 == 0 {
			x[i][1] = -9999
		}
	}
	rows := feature.NewDense[float64](0).Rows(x)
	require.NoError(t, rows.Admit(t.Context(), 1))
	var l List
	l.Search(rows)
	require.Len(t, l, 1)
	require.InDelta(t, 50.5, l[0].Fill, 0.5)
	var r feature.Row
	require.True(t, rows.Read(0, &r))
	l.Fill(&r)
	require.Equal(t, []float64{x[0][0], l[0].Fill}, r.Values)
	require.Equal(t, -9999.0, x[0][1])
	require.True(t, rows.Read(1, &r))
	l.Fill(&r)
	require.Equal(t, x[1], r.Values)
	require.Empty(t, r.Gaps)
}

func TestAddSortsAndKeepsTheFirstFourOfASlot(t *testing.T) {
	l := append(make(List, 0, 16), at(2, 9))
	old := l
	l.Add(Gap{Slot: 2, Value: 9, Fill: 1}, at(2, 8), at(0, 5), at(2, 7), at(2, 6), at(2, 1))
	require.Equal(t, List{at(0, 5), at(2, 6), at(2, 7), at(2, 8), at(2, 9)}, l)
	require.Equal(t, List{at(2, 9)}, old)
}

func TestMovedSortsAndDropsInACopy(t *testing.T) {
	l := List{at(0, 5), at(1, 6), at(2, 7)}
	require.Equal(t, List{at(0, 7), at(1, 5)}, l.Moved(feature.Moves{1, feature.Dropped, 0}))
	require.Equal(t, List{at(0, 5), at(1, 6), at(2, 7)}, l)
}

func TestCheckRefusesAListThatNoModelHas(t *testing.T) {
	isQuantity, full := func(position int) bool { return position < 2 }, List{at(0, 1), at(0, 2), at(0, 3), at(0, 4)}
	require.NoError(t, append(full, at(1, 1)).Check(isQuantity))
	for _, bad := range []Gap{at(2, 1), at(0, 5), {Slot: 1, Fill: 1e300}, {Slot: 1, Lean: -1e300}} {
		require.ErrorIs(t, append(full, bad).Check(isQuantity), fault.ErrFormat, bad)
	}
	require.ErrorIs(t, List{at(1, 1), at(0, 1)}.Check(isQuantity), fault.ErrFormat)
	require.ErrorIs(t, List{at(1, 1), at(1, 1)}.Check(isQuantity), fault.ErrFormat)
}
