package learn

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// A script is a learner that only counts, and whose results are set beforehand.
type script struct {
	m         *model.Model
	seen      [][]uint32 // by epoch
	settlesAt int
	errors    []float64 // by epoch
}

func (*script) Tune()                         {}
func (*script) Update() (int, float64, error) { return 0, 0, nil }
func (s *script) BlockSize() int              { return 3 }
func (s *script) StartEpoch(int)              { s.seen = append(s.seen, nil) }
func (s *script) EndEpoch() (Totals, error)   { return Totals{Settled: len(s.seen) >= s.settlesAt}, nil }
func (s *script) Error(context.Context, []uint32) (float64, error) {
	return s.errors[len(s.seen)-1], nil
}
func (s *script) Converged(context.Context, []uint32) bool { return false }

func (s *script) Learn(order []uint32, from, to int) error {
	s.seen[len(s.seen)-1] = append(s.seen[len(s.seen)-1], order[from:to]...)
	s.m.Clock.Tick(to - from)
	return nil
}

func (s *script) run(t *testing.T, split Split, length Length) Outcome {
	s.m = model.New(model.Parts{
		Encoder: feature.NewDense[float64](1), Weights: weights.NewDense(weights.ValueOnly), Readout: model.Lone(), Scale: scale.NewUnscaled(scale.NoBias),
	})
	outcome, err := Run(t.Context(), s.m, s, Plan{split, Shuffled(1), length, func(Epoch) error { return nil }})
	require.NoError(t, err)
	return outcome
}

func TestEpochsVisitEachExampleOnceAndStopAsPlanned(t *testing.T) {
	examples := feature.UpTo(20)
	for length, want := range map[Length]int{{0, 9}: 4, {6, 6}: 6, {0, 3}: 3} {
		s := &script{settlesAt: 4}
		require.Equal(t, want == 3, s.run(t, Split{Training: examples}, length).Capped)
		require.Len(t, s.seen, want)
		require.NotEqual(t, s.seen[0], s.seen[1])
		for _, order := range s.seen {
			require.Equal(t, examples, slices.Sorted(slices.Values(order)))
		}
	}
}

func TestTheLatestOfTheBestEpochsIsKept(t *testing.T) {
	s := &script{settlesAt: 99, errors: []float64{5, 2, 3, 2, 4, 4, 4, 0}}
	s.run(t, Split{feature.UpTo(10), []uint32{10}}, Length{Most: 50})
	require.Len(t, s.seen, 7)
	require.Equal(t, uint64(4*10), s.m.Clock.Steps)
}

func TestHoldOutTakesItsShareOfEachClass(t *testing.T) {
	classes := append(slices.Repeat([]uint16{0, 0, 0, 1}, 25), 2)
	split, err := (&Examples{Classes: classes}).HoldOut(t.Context(), 0.2, 1)
	require.NoError(t, err)
	var held [3]int
	for _, row := range split.HeldOut {
		held[classes[row]]++
	}
	require.Equal(t, [3]int{15, 5, 0}, held)
	require.Equal(t, feature.UpTo(101), slices.Sorted(slices.Values(slices.Concat(split.Training, split.HeldOut))))
}

func TestQuantitiesAreHeldOutAsOneClass(t *testing.T) {
	split, err := (&Examples{Quantities: make([]float64, 50)}).HoldOut(t.Context(), 0.2, 1)
	require.NoError(t, err)
	require.Len(t, split.HeldOut, 10)
}
