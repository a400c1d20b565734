package feature

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type sparse struct {
	Indices []uint32
	Values  []float64
}

// describe reads a row back as text.
func describe[X any](t *testing.T, e EncoderOf[X], rows Rows) (features []string) {
	var r Row
	require.True(t, rows.Read(0, &r))
	for i, slot := range r.Slots {
		index, name := e.Feature(int(slot))
		features = append(features, fmt.Sprint(index, name, r.Values[i]))
	}
	return features
}

// checkEncoder takes an encoder through admitting, undoing, cloning, saving and loading.
func checkEncoder[X any](t *testing.T, fresh func() EncoderOf[X], row func() (x X, features []string)) {
	e := fresh()
	for range 30 {
		x, want := row()
		before, known := e.Len(), describe(t, e, e.Rows([]X{x}))
		rows := e.Rows([]X{x})
		require.NoError(t, rows.Admit(t.Context(), 2))
		require.Equal(t, want, describe(t, e, rows))
		clone := e.Clone().(EncoderOf[X])
		e.Undo()
		require.Equal(t, before, e.Len())
		require.Equal(t, known, describe(t, e, e.Rows([]X{x})))

		var f Saved
		slots := clone.List(All)
		clone.Save(&f, slots)
		e = fresh()
		moves, err := e.Load(&f, RestOfFile{Cost: 2})
		require.NoError(t, err)
		require.True(t, f.IsEmpty())
		e.Commit()
		require.Equal(t, want, describe(t, e, e.Rows([]X{x})))
		for position, slot := range slots {
			require.Equal(t, fmt.Sprint(clone.Feature(int(slot))), fmt.Sprint(e.Feature(moves.Of(position))))
		}
	}
}

func TestVocabularies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	checkEncoder(t, func() EncoderOf[[]string] { return NewNamed(0) }, func() (x, features []string) {
		for range random.IntN(9) {
			x = append(x, strings.Repeat("\x00w", 12)[:random.IntN(24)]+"abc"[:random.IntN(3)])
			features = append(features, fmt.Sprint(-1, x[len(x)-1], 1))
		}
		return x, features
	})
	for _, spacing := range []uint32{1, 2654435761} {
		checkEncoder(t, func() EncoderOf[sparse] { return NewIndexed[sparse](0) }, func() (x sparse, features []string) {
			for i := range random.IntN(30) {
				x.Indices, x.Values = append(x.Indices, random.Uint32N(60)*spacing), append(x.Values, random.Float64())
				features = append(features, fmt.Sprint(x.Indices[i], "", x.Values[i]))
			}
			return x, features
		})
	}
}

func TestTheFirstDenseRowFixesTheWidth(t *testing.T) {
	e := NewDense[float32](0)
	rows := e.Rows([][]float32{{1, 2}, {3}})
	require.NoError(t, rows.Admit(t.Context(), 1))
	var r Row
	require.True(t, rows.Read(0, &r))
	require.Equal(t, []float64{1, 2}, r.Values)
	require.False(t, rows.Read(1, &r))
	require.ErrorContains(t, rows.Check(1), "row 1 has 1 columns, want 2")
	e.Undo()
	require.Zero(t, e.Len())
}

func TestGatherUnitesFeaturesAndKeepsTheFirstsPastALimit(t *testing.T) {
	listing := func(names ...string) Listing {
		e := NewNamed(0)
		require.NoError(t, e.Rows([][]string{names}).Admit(t.Context(), 1))
		return Listing{Encoder: e, Slots: e.List(All)}
	}
	from := []Listing{listing("z"), listing("c", "z", "a"), listing("b", "c")}
	for limit, want := range map[Limit][]Moves{0: {{3}, {2, 3, 0}, {1, 2}}, 2: {{1}, {0, 1, Dropped}, {Dropped, 0}}} {
		gathered, moves, err := NewNamed(limit).Gather(from, 1)
		require.NoError(t, err)
		require.Equal(t, want, moves)
		_, last := gathered.Feature(gathered.Len() - 1)
		require.Equal(t, "z", last)
	}
}
