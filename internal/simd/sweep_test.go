package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// A trial is a sweep, and a plain copy of its neurons and rows.
type trial struct {
	Sweep
	rows  []Entries
	plain []float64
	at    func(neuron, feature int) int // feature -1 is the bias
}

func newTrial(t *testing.T, s source, n, neurons int, form string) *trial {
	const rows = 30
	r := &trial{Sweep: Sweep{Scores: make([]float64, neurons, neurons+Width), Step: 0.5, BiasStep: 0.25}}
	table := Table{Width: n}
	for i := range rows {
		x := Entries{Values: guarded(t, s.values(n))}
		switch form {
		case "float64":
			table.Float64 = append(table.Float64, x.Values)
		case "float32":
			table.Float32 = append(table.Float32, guarded(t, narrow(x.Values)))
			widenGo(x.Values, table.Float32[i])
		default:
			x.Values = x.Values[s.IntN(n+1):]
			x.Slots = guarded(t, s.slots(len(x.Values), n))
			table.Sparse = append(table.Sparse, x)
		}
		r.rows, r.Classes = append(r.rows, x), append(r.Classes, uint16(s.IntN(max(neurons, 2))))
	}
	r.Order, r.End = guarded(t, s.slots(2*rows, rows)), 2*rows
	if form == "sparse" {
		r.Weights, r.Stride, r.soon = guarded(t, s.values((n+1)*neurons+Width)), neurons, s.IntN(3)
		r.at = func(k, j int) int { return (j+1)*neurons + k }
	} else {
		r.Weights, r.Stride, r.Envelope = s.neurons(t, neurons, n)
		r.at = func(k, j int) int { return k*r.Stride + (j+Pad(n)+1)%(Pad(n)+1) }
	}
	r.Margin = math.Abs(s.next(s.Rand))
	if neurons == 1 {
		r.Threshold, r.Envelope = s.next(s.Rand), nil
	}
	r.plain = slices.Clone(r.Weights)
	r.SetTable(table)
	return r
}

func (r *trial) each(row uint32, visit func(feature int, value float64)) {
	for j, v := range r.rows[row].Values {
		if slots := r.rows[row].Slots; slots != nil {
			j = int(slots[j])
		}
		visit(j, v)
	}
}

// exact judges the row at a place in the order by the plain loop.
func (r *trial) exact(place int) (v Verdict, finite bool) {
	scores := make([]float64, len(r.Scores), len(r.Scores)+Group)
	for k := range scores {
		r.each(r.Order[place], func(j int, x float64) { scores[k] += float64(r.plain[r.at(k, j)] * x) })
		scores[k] += r.plain[r.at(k, -1)]
	}
	return Judge(scores, int(r.Classes[r.Order[place]]), r.Threshold, 0), Finite(scores)
}

func (r *trial) step(row uint32, neuron int, sign float64) {
	r.each(row, func(j int, x float64) { r.plain[r.at(neuron, j)] += float64(sign * r.Step * x) })
	r.plain[r.at(neuron, -1)] += sign * r.BiasStep
}

// follow repeats with the plain loop what the sweep has done since from, and returns its steps.
func (r *trial) follow(t *testing.T, from int) (steps int) {
	for place := from; place < r.Pos; place++ {
		v, finite := r.exact(place)
		require.True(t, finite)
		if v.Lead > r.Margin {
			continue
		}
		require.NotZero(t, v.Lead)
		require.NotEqual(t, -1, v.Rival)
		row := r.Order[place]
		steps++
		if len(r.Scores) == 1 {
			r.step(row, 0, float64(1-2*v.Rival))
		} else {
			r.step(row, int(r.Classes[row]), 1)
			r.step(row, v.Rival, -1)
		}
	}
	return steps
}

func TestSweepDecidesAsThePlainLoop(t *testing.T) {
	var passed, stepped, settled, unsettled int
	property(t, func(t *testing.T, s source, n int) {
		for _, form := range []string{"float64", "float32", "sparse"} {
			for _, neurons := range []int{1, 3 + n%8} {
				r := newTrial(t, s, n, neurons, form)
				for ; r.Pos < r.End; r.Pos++ {
					from := r.Pos
					r.Steps, r.Step = 0, float64(s.IntN(2))/2
					r.Run()
					require.Equal(t, r.follow(t, from), r.Steps)
					sameBits(t, r.plain, r.Weights)
					passed, stepped = passed+r.Pos-from-r.Steps, stepped+r.Steps
					if r.Pos == r.End || !r.Verdict.Settles(r.Margin) {
						unsettled++
						continue
					}
					settled++
					v, finite := r.exact(r.Pos)
					require.True(t, finite && v.Lead <= r.Margin)
					require.Equal(t, v.Rival, r.Verdict.Rival)
					require.Equal(t, v.Lead < 0, r.Verdict.Lead < 0)
				}
			}
		}
	})
	require.Greater(t, min(passed, stepped, settled, unsettled), 1000, "every outcome should be common")
}

func TestSweepStopsAtARowOfTheWrongLength(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		for _, form := range []string{"float64", "float32", "sparse"} {
			r := newTrial(t, s, n, 1+2*(n%2), form)
			switch row := r.Order[0]; form {
			case "float64":
				r.table.Float64[row] = r.table.Float64[row][1:]
			case "float32":
				r.table.Float32[row] = nil
			default:
				r.table.Sparse[row] = Entries{Slots: []uint32{0}}
			}
			r.Run()
			require.Zero(t, r.Pos)
			require.False(t, r.Verdict.Settles(0) || r.Verdict.Clears(0))
		}
	})
}
