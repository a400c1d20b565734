package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// lengths lie either side of every block edge.
var lengths = []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 40, 41, 63, 64, 65, 129, 2049}

// A source makes values of one hard kind.
type source struct {
	*rand.Rand
	next func(*rand.Rand) float64
}

var kinds = map[string]func(*rand.Rand) float64{
	"normal":       (*rand.Rand).NormFloat64,
	"ties":         func(r *rand.Rand) float64 { return float64(r.IntN(3) - 1) },
	"tenths":       func(r *rand.Rand) float64 { return float64(r.IntN(5)-2) / 10 },
	"cancellation": func(r *rand.Rand) float64 { return []float64{1e8, -1e8, 1, -1, 1e-8}[r.IntN(5)] },
	"underflow":    func(r *rand.Rand) float64 { return r.NormFloat64() * 1e-161 },
	"huge":         func(r *rand.Rand) float64 { return r.NormFloat64() * 4e153 },
}

func (s source) values(n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = s.next(s.Rand)
	}
	return v
}

func (s source) padded(t *testing.T, n int) []float64 {
	return guarded(t, append(s.values(n), make([]float64, Pad(n)-n)...))[:n]
}

// neurons returns dense neurons and their envelope.
func (s source) neurons(t *testing.T, count, n int) (data []float64, stride int, envelope []float64) {
	stride = Pad(n) + Width
	data, envelope = make([]float64, (count+Group-1)/Group*Group*stride), make([]float64, stride)
	for k := range count {
		w := data[k*stride:][:stride]
		copy(w, s.values(n))
		w[Pad(n)] = s.next(s.Rand)
		for j := range w {
			envelope[j] = max(envelope[j], math.Abs(w[j]))
		}
	}
	return guarded(t, data), stride, guarded(t, envelope)
}

// property runs a check for every path, kind of value and length.
func property(t *testing.T, check func(t *testing.T, s source, n int)) {
	eachPath(t, func(t *testing.T) {
		for name, kind := range kinds {
			for _, n := range lengths {
				t.Run(fmt.Sprint(name, n), func(t *testing.T) { check(t, source{rand.New(rand.NewPCG(uint64(n), 1)), kind}, n) })
			}
		}
	})
}

// sameBits takes all NaNs as equal.
func sameBits(t *testing.T, want, got []float64) {
	t.Helper()
	require.True(t, slices.EqualFunc(want, got, func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}), "want %v\ngot %v", want, got)
}

func TestEstimateIsWithinDoubt(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		for _, count := range []int{1, 3, 4, 5, 9} {
			data, stride, envelope := s.neurons(t, count, n)
			x, scores := guarded(t, s.values(n)), make([]float64, count, count+Group)
			doubt := Estimate(scores, data, stride, envelope, x, 0)
			if _, mass := dotGo(envelope, x, nil); mass < 1e300 {
				require.LessOrEqual(t, doubt, 2*Doubt(n, mass+envelope[Pad(n)]), "the doubt is needlessly wide")
			}
			for k, score := range scores {
				if exact := Exact(data[k*stride:], x) + data[k*stride+Pad(n)]; doubt < math.Inf(1) {
					require.InDelta(t, exact, score, doubt/2)
				}
			}
			for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
				x[s.IntN(n)] = bad
				require.False(t, Estimate(scores, data, stride, envelope, x, 0) < math.Inf(1))
				require.False(t, Finite(x))
			}
		}
	})
}

func TestDotReadsNoFurtherThanItsInput(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		w, x := guarded(t, s.values(n)), guarded(t, s.values(n))
		wantMass := 0.0
		for i := range x {
			wantMass += math.Abs(w[i] * x[i])
		}
		if sum, mass := Dot(w, x); wantMass < 0x1p1022 {
			require.InDelta(t, Exact(w, x), sum, Doubt(n, wantMass))
			require.GreaterOrEqual(t, mass, wantMass-Doubt(n, wantMass))
		}
		require.True(t, Finite(x))
	})
}

func TestTop(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		scores := append(s.values(n), math.Inf(1), math.NaN(), math.Inf(1))[:n]
		for _, skip := range []int{-1, 0, n - 1, s.IntN(n)} {
			wantIndex, wantBest, wantSecond := topGo(scores, skip)
			index, best, second := Top(scores, skip)
			require.True(t, best == wantBest && second == wantSecond)
			require.True(t, index == wantIndex || best == second)
		}
	})
}

func TestExactRoutinesMatchTheirTwins(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		x := guarded(t, s.values(n))
		var want, got [3][]float64
		for i := range got {
			got[i] = s.padded(t, n)
			want[i] = slices.Clone(got[i])
		}
		check := func() {
			t.Helper()
			for i := range got {
				sameBits(t, append(want[i], make([]float64, Pad(n)-n)...), got[i][:Pad(n)])
			}
		}

		Add(got[0], nil, nil, x, -0.3, 0)
		addGo(want[0], nil, nil, x, -0.3, 0)
		Add(got[0], got[1], got[2], x, 0.7, 1e3)
		addGo(want[0], want[1], want[2], x, 0.7, 1e3)
		check()

		squares, nonZero := Measure(x)
		wantSquares, wantNonZero := measureGo(x)
		sameBits(t, []float64{wantSquares}, []float64{squares})
		require.Equal(t, wantNonZero, nonZero)

		Widen(got[0], guarded(t, narrow(x)))
		widenGo(want[0], narrow(x))
		check()
	})
}

func TestColumnRoutinesMatchTheirTwins(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		blocks := Pad(n) / Width
		want, got, spare := make([]Tracks, blocks), guarded(t, make([]Tracks, blocks)), make([]Tracks, blocks)
		for j := range n {
			want[j/Width].Pace[j%Width], got[j/Width].Pace[j%Width] = FirstPace, FirstPace
		}
		wantBy, gotBy := make([]Standard, blocks), guarded(t, make([]Standard, blocks))
		for row := range 12 {
			x := guarded(t, s.values(n))
			for j := range x {
				x[j] *= 0x1p-12 * float64(1+row%5/4*40) // small enough to square, and now and then past the fences
			}
			if row%3 == 2 { // a value that repeats, and one that is next to it
				x[0], x[n-1] = want[0].Median[0], math.Nextafter(want[blocks-1].Median[(n-1)%Width], 1)
			}
			wantCoarse, coarse, wantFar, far := make([]float64, n), s.padded(t, n), make([]uint8, blocks), guarded(t, make([]uint8, blocks))
			require.Equal(t, coarsenGo(wantCoarse, wantFar, x, want), Coarsen(coarse, far, x, got))
			require.Equal(t, wantFar, far)
			sameBits(t, wantCoarse, coarse)
			share, centring := 1/float64(row+1), float64(row%2)
			require.Equal(t, trackGo(want, want, x, share), Track(spare, got, x, share))
			got, spare = spare, got
			wantSquares, wantOutgrown := standardiseGo(wantBy, want, centring, 0.3)
			squares, outgrown := Standardise(gotBy, got, centring, 0.3)
			wantDirection, direction := make([]float64, n), s.padded(t, n)
			wantShift, wantSize := directionGo(wantDirection, x, wantBy)
			shift, size := Direction(direction, x, gotBy)
			require.True(t, slices.Equal(want, got) && slices.Equal(wantBy, gotBy) && slices.Equal(wantDirection, direction))
			sameBits(t, []float64{wantSquares, wantOutgrown, wantShift, wantSize}, []float64{squares, outgrown, shift, size})
		}
	})
}

func TestChain(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		n, rows := min(n, 70), 1+s.IntN(4)
		scores, into := guarded(t, s.values(rows*Pad(n))), guarded(t, s.values(n*Pad(n)))
		into[s.IntN(len(into))] = math.Inf(-1)
		want, got := slices.Clone(scores), guarded(t, scores)
		chainGo(want, scores, into, n)
		Chain(got, scores, into, n)
		for at := 0; at < len(want); at += Pad(n) {
			sameBits(t, want[at:][:n], got[at:][:n])
		}
	})
}

func narrow(x []float64) []float32 {
	v := make([]float32, len(x))
	for i := range x {
		v[i] = float32(x[i])
	}
	return v
}

func (s source) slots(n, features int) []uint32 {
	slots := make([]uint32, n)
	for i := range slots {
		slots[i] = s.Uint32N(uint32(features))
	}
	return slots
}

func TestGather(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		const features = 20
		for _, count := range []int{3, 8, 9, 20, 33, 41} {
			blocks := guarded(t, s.values((features+1)*2*count+Width))
			slots, values := guarded(t, s.slots(n-1, features)), guarded(t, s.values(n-1))
			for _, lag := range []int{0, count} {
				want, got := make([]float64, count), make([]float64, count, count+Width)
				b, x := &Blocks{blocks, 2 * count, lag, 0.3}, &Entries{slots, values}
				finite := gatherGo(want, b, x)
				require.True(t, !b.Score(got, x) || finite)
				sameBits(t, want, got)
			}
		}
	})
}

func TestPackedRoutines(t *testing.T) {
	property(t, func(t *testing.T, s source, n int) {
		stride := (n + PackedWidth - 1) / PackedWidth * PackedWidth
		packed := func() []int16 {
			x, want, got := guarded(t, s.values(n)), make([]int16, stride), guarded(t, make([]int16, stride))
			factor := 700.5 / max(slices.Max(x), -slices.Min(x), 1e-300)
			packGo(want, x, factor)
			Pack(got, x, factor)
			require.Equal(t, want, got)
			return got
		}
		var neurons []int16
		for range 2 * Group {
			neurons = append(neurons, packed()...)
		}
		x, scales, biases := packed(), s.values(2*Group), s.values(2*Group)
		for count := 1; count <= 2*Group; count++ {
			want, got := make([]float64, count), make([]float64, count, 2*Group)
			packedDotsGo(want, scales, biases, neurons, stride, x, 0.1)
			PackedDots(got, scales, biases, neurons, stride, x, 0.1)
			sameBits(t, want, got)
		}
	})
}
