package gap

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

// Rows is rows whose gaps are filled as they are read, from a list that may still grow.
type Rows struct {
	feature.Rows
	Gaps *List
}

func (r *Rows) Read(i int, x *feature.Row) bool {
	ok := r.Rows.Read(i, x)
	if ok {
		r.Gaps.Fill(x)
	}
	return ok
}

// filledRows also has a table in which the gaps are filled.
type filledRows struct {
	Rows
	table simd.Table
}

func (r *filledRows) Table() simd.Table { return r.table }

// Filled returns admitted rows with their gaps filled, for a sweep that walks their
// table too. It copies only the rows that have a gap.
func Filled(ctx context.Context, rows feature.Rows, gaps List) (feature.Rows, error) {
	if len(gaps) == 0 {
		return rows, nil
	}
	t := rows.Table()
	t.Float64, t.Float32, t.Sparse = slices.Clone(t.Float64), slices.Clone(t.Float32), slices.Clone(t.Sparse)
	if t.Float32 != nil { // so that Read and the table agree
		gaps = slices.Clone(gaps)
		for i := range gaps {
			gaps[i].Fill = float64(float32(gaps[i].Fill))
		}
	}
	filled := &filledRows{Rows{rows, &gaps}, t}
	var x feature.Row
	watch := fault.NewWatch(ctx)
	for i := range rows.Len() {
		if filled.Read(i, &x) && len(x.Gaps) > 0 {
			filled.replace(i, &x)
		}
		if err := watch.After(len(x.Values)); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

func (r *filledRows) replace(i int, x *feature.Row) {
	switch t := &r.table; {
	case t.Float64 != nil:
		t.Float64[i] = slices.Clone(x.Values)
	case t.Float32 != nil:
		t.Float32[i] = slices.Clone(t.Float32[i])
		for _, j := range x.Gaps {
			t.Float32[i][j] = float32(x.Values[j])
		}
	case len(t.Sparse[i].Slots) == len(t.Sparse[i].Values): // or else a sweep leaves it to be Read
		t.Sparse[i].Values = slices.Clone(x.Values)
	}
}
