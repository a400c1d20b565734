package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

type sparse struct {
	Indices []uint32
	Values  []float64
}

// scaledRule is the rule with its step multiplied, to show whether it is what runs.
func scaledRule(factor float64) Rule {
	return func(l *Lesson) {
		for _, n := range l.Neurons {
			l.Add(n, factor*l.Rate*(n.Target-n.Output)*l.Weight)
		}
	}
}

func setUp[X any](t *testing.T, e feature.EncoderOf[X], w weights.Store, x []X, y []int) (*model.Model, *Examples) {
	labels := new(label.Set[int])
	m := model.New(model.Parts{Encoder: e, Weights: w, Readout: model.Classes(labels), Scale: scale.NewUnscaled(scale.MatchedBias)})
	classes, err := labels.NumberAll(t.Context(), y)
	require.NoError(t, err)
	examples := &Examples{Rows: e.Rows(x), Classes: classes, Quantities: []float64{3}}
	require.NoError(t, m.Admit(t.Context(), examples.Rows))
	require.NoError(t, m.Observe(&scale.Survey{Rows: gap.Rows{Rows: examples.Rows}}))
	return m, examples
}

// learnWith returns the course of three epochs with a scanner, and the final weights.
func learnWith(t *testing.T, m *model.Model, e *Examples, s Settings, choose func(Task) Scanner) (course []string) {
	var method Method = Multiclass{}
	if m.Weights.Shape().Neurons == 1 {
		method = Binary{0, 1}
	}
	l := method.New(m, e, s).(*threshold)
	l.Tune()
	scanner := choose(l.task())
	for range 3 {
		l.StartEpoch(1)
		l.scanner = scanner
		require.NoError(t, l.Learn(feature.UpTo(e.Rows.Len()), 0, e.Rows.Len()))
		course = append(course, fmt.Sprint(l.EndEpoch()))
	}
	weights.Each(m.Weights, func(neuron, slot int, c weights.Cell) { course = append(course, fmt.Sprint(neuron, slot, c)) })
	return course
}

func TestEveryScannerGivesWhatTheRuleAloneGives(t *testing.T) {
	every := func(t Task) Scanner { return newEvery(t.Rows) }
	sweep := func(t Task) Scanner { return newSweep(t) }
	stepping := func(task Task) Scanner {
		require.NotZero(t, task.step.Size)
		return newStepping(newSweep(task), task.step, &task.Model.Clock)
	}
	sketched := func(t Task) Scanner { return newSketched(t) }
	kept := func(t Task) Scanner {
		s := newSketched(t)
		s.KeepRows()
		return s
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		width, classes := 1+random.IntN(40), 2+random.IntN(2)*random.IntN(9)
		x, entries, y := make([][]float64, 80), make([]sparse, 80), make([]int, 80)
		for i := range x {
			for range width {
				v := random.NormFloat64()
				x[i] = append(x[i], []float64{v, math.Round(v)}[seed%2])
			}
			entries[i], y[i] = sparse{feature.UpTo(width), x[i]}, int(math.Abs(3*x[i][0]))%classes
		}
		s := Settings{Space: Linear{}, Rule: scaledRule(random.Float64()), Rate: 0.3, Margin: []Margin{NoMargin, FixedMargin(0), DataMargin(func() float64 { return 4 })}[seed%3]}
		dense := func(choose func(Task) Scanner) []string {
			m, e := setUp(t, feature.NewDense[float64](0), weights.NewDense(weights.ValueOnly), x, y)
			return learnWith(t, m, e, s, choose)
		}
		indexed := func(choose func(Task) Scanner) []string {
			m, e := setUp(t, feature.NewIndexed[sparse](0), weights.NewSparse(weights.ValueOnly), entries, y)
			return learnWith(t, m, e, s, choose)
		}
		want := dense(every)
		require.Equal(t, [][]string{want, want, want, want}, [][]string{dense(sweep), dense(stepping), dense(sketched), dense(kept)})
		want = indexed(every)
		require.Equal(t, [][]string{want, want}, [][]string{indexed(sweep), indexed(stepping)})
	}
}

// scaledSetUp returns a scaled and averaged neuron, and noisy rows of mixed units.
func scaledSetUp(t *testing.T, seed uint64) (*model.Model, *Examples) {
	random := rand.New(rand.NewPCG(seed, 0))
	x, e := make([][]float64, 90), new(Examples)
	for i := range x {
		for j := range 1 + seed%41 {
			x[i] = append(x[i], float64(j+1)*random.NormFloat64()/random.Float64()+float64(j))
		}
		e.Classes = append(e.Classes, uint16(min(max(x[i][0]+random.NormFloat64(), 0), 1)))
		e.Quantities = append(e.Quantities, random.Float64())
	}
	encoder := feature.NewDense[float64](0)
	m := model.New(model.Parts{
		Encoder: encoder, Weights: weights.NewDense(weights.ValueAndLag), Readout: model.Lone(),
		Scale: scale.NewColumns(scale.UnitBias), Clock: model.NewClock(true), Threshold: float64(seed % 2),
	})
	e.Rows = encoder.Rows(x)
	require.NoError(t, m.Admit(t.Context(), e.Rows))
	require.NoError(t, m.Observe(&scale.Survey{Context: t.Context(), Rows: gap.Rows{Rows: e.Rows}, Shuffle: func() ([]uint32, error) { return feature.UpTo(len(x)), nil }}))
	return m, e
}

func TestAScaledSweepStepsAsTheRuleDoes(t *testing.T) {
	for seed := range uint64(60) {
		s := Settings{Space: Linear{}, Rule: scaledRule(0.7), Margin: []Margin{NoMargin, FixedMargin(9)}[seed%3%2]}
		m, e := scaledSetUp(t, seed)
		want := learnWith(t, m, e, s, func(t Task) Scanner { return newEvery(t.Rows) })
		m, e = scaledSetUp(t, seed)
		require.Equal(t, want, learnWith(t, m, e, s, func(task Task) Scanner {
			require.NotEmpty(t, task.step.Scaled.By)
			return newStepping(newSweep(task), task.step, &task.Model.Clock)
		}))
	}
}

func TestDescentAgreesWithTheRule(t *testing.T) {
	for seed := range uint64(60) {
		run := func(descend bool) (results []float64) {
			m, e := scaledSetUp(t, seed)
			method := []Method{
				Logistic{}, Delta{simd.Sigmoid, 0.25, m.Threshold, SigmoidCurve}, Delta{func(z float64) float64 { return z }, 1, m.Threshold, IdentityCurve},
			}[seed%3]
			if seed%3 == 0 {
				e.Quantities, m.Threshold = nil, 0
			}
			l := method.New(m, e, Settings{Space: Linear{}, Rule: scaledRule(1)}).(*smooth)
			l.Tune()
			l.StartEpoch(1)
			require.NotNil(t, l.descent)
			if !descend {
				l.descent = nil
			}
			require.NoError(t, l.Learn(feature.UpTo(e.Rows.Len()), 0, e.Rows.Len()))
			weights.Each(m.Weights, func(_, _ int, c weights.Cell) { results = append(results, c.Value, c.In(m.Clock.Shown())) })
			return append(results, l.squaredError, l.weight, float64(m.Clock.Steps))
		}
		require.InEpsilonSlice(t, run(false), run(true), 1e-7, "seed %d", seed)
	}
}

func TestEachMethodShowsTheRuleItsNeurons(t *testing.T) {
	for _, c := range []struct {
		method Method
		y      []int
		want   []Response
	}{
		{Binary{-1, 1}, []int{1, 0}, []Response{{1, -1, 0}}},
		{Multiclass{}, []int{2, 1, 0}, []Response{{1, 0, 2}, {0, 1, 0}}},
		{Delta{Activation: math.Abs, Slope: 1, Threshold: 2}, []int{0}, []Response{{3, 2, 0}}},
		{Logistic{}, []int{1, 0}, []Response{{1, 0.5, 0}}},
		{Softmax{}, []int{1, 0, 2, 3}, []Response{{0, 0.25, 0}, {1, 0.25, 1}, {0, 0.25, 2}, {0, 0.25, 3}}},
	} {
		m, e := setUp(t, feature.NewNamed(0), weights.NewSparse(weights.ValueOnly), make([][]string, len(c.y)), c.y)
		var got []Response
		l := c.method.New(m, e, Settings{Space: Linear{}, Rule: func(l *Lesson) { got = l.Neurons }, Margin: NoMargin})
		l.Tune()
		_, _, err := l.Update()
		require.NoError(t, err)
		require.Equal(t, c.want, got, "%T", c.method)
	}
}

func TestTheErrorOfQuantitiesIsTheirMeanSquare(t *testing.T) {
	m, e := setUp(t, feature.NewNamed(0), weights.NewSparse(weights.ValueOnly), make([][]string, 2), []int{0, 0})
	e.Quantities, e.Weights = []float64{3, 7}, []float64{3, 1}
	l := Delta{Activation: math.Abs, Slope: 1, Threshold: 2}.New(m, e, Settings{Space: Linear{}})
	l.Tune()
	got, err := l.Error(t.Context(), feature.UpTo(2))
	require.NoError(t, err)
	require.InDelta(t, (3*1+1*25)/4.0, got, 1e-12)
}
