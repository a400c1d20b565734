package perceptron_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A model is what Perceptron and Classifier share; M is the model's own type.
type model[M any, X perceptron.Input, L perceptron.Label] interface {
	*M
	json.Marshaler
	json.Unmarshaler
	Train([]X, []L, ...perceptron.TrainOption) (perceptron.History, error)
	Update(X, L) (L, error)
	Predict(X) (L, error)
	PredictBatch([]X) ([]L, error)
	Clone() *M
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// rarely returns one of the odd choices once in so many calls.
func rarely[T any](random *rand.Rand, odds int, usual T, odd ...T) T {
	if random.IntN(odds) == 0 {
		return oneOf(random, odd...)
	}
	return usual
}

func someOptions[O perceptron.Option](random *rand.Rand, choices ...O) []O {
	return slices.DeleteFunc(choices, func(O) bool { return random.IntN(4) > 0 })
}

// A trial is the random input of one call.
type trial[X perceptron.Input] struct {
	x    []X
	y    []float64
	opts []perceptron.TrainOption

	rate       float64 // 0 if not given
	validation bool
}

func newTrial[X perceptron.Input](random *rand.Rand, form func([]float64) X, classes int) (c trial[X]) {
	for range random.IntN(12) {
		row := make([]float64, rarely(random, 60, 9, 0, 3, 300))
		for j := range row {
			row[j] = rarely(random, 400, float64(random.IntN(2))*normal(random), math.NaN(), math.Inf(1), 1e308, -1e150, 1e-300, 1e30)
		}
		c.x, c.y = append(c.x, form(row)), append(c.y, rarely(random, 80, float64(random.IntN(classes)), math.NaN(), 0.5, -1))
	}
	c.opts = append(someOptions(random, perceptron.WithShuffle(random.IntN(2) == 0),
		perceptron.WithSampleWeights(mapped(c.y, func(float64) float64 { return rarely(random, 10, random.Float64(), 1e-300, 1e308) })),
	), oneOf(random, perceptron.WithEpochs(2), perceptron.WithMaxEpochs(4)))
	c.rate, c.validation = rarely(random, 4, 0, 0.01, 5, 1e300, -1), random.IntN(8) == 0
	if c.rate != 0 {
		c.opts = append(c.opts, perceptron.WithLearningRate(c.rate))
	}
	if c.validation {
		c.opts = append(c.opts, oneOf(random, perceptron.WithBalancedClasses(), perceptron.WithValidation(0.3)))
	}
	return c
}

func asFiniteRecord(row []float64) record {
	return asRecord(mapped(row, func(v float64) float64 { return min(v, 1e300) }))
}

// rowFaults returns what is wrong with rows, for a model that has so many dense columns.
func rowFaults[X perceptron.Input](x []X, columns int) (faults []error) {
	for _, row := range x {
		var values []float64
		width := columns
		switch row := any(row).(type) {
		case []float64:
			values, width = row, len(row)
		case []float32:
			values, width = mapped(row, func(v float32) float64 { return float64(v) }), len(row)
		case perceptron.Sparse:
			values = row.Values
		}
		faults = slices.Concat(faults, when(width != columns, perceptron.ErrShape),
			when(slices.ContainsFunc(values, func(v float64) bool { return v-v != 0 }), perceptron.ErrNotFinite))
	}
	return faults
}

// learning returns the outlook for learning the first n rows.
func (c trial[X]) learning(n int, canLearn func(target float64) bool) outlook {
	badTarget := slices.ContainsFunc(c.y[:n], func(y float64) bool { return !canLearn(y) })
	return outlook{
		faults: slices.Concat(when(n == 0, perceptron.ErrShape), when(badTarget, perceptron.ErrTarget), rowFaults(c.x[:n], 9)),
		risks:  []error{perceptron.ErrDiverged},
	}
}

// exercise makes the same random calls, good and bad, on a model and on a twin
// that is forever being cloned, saved and loaded. The two must stay the same.
func exercise[M any, X perceptron.Input, P model[M, X, float64]](t *testing.T, random *rand.Rand, m P, form func([]float64) X, classes int, canLearn func(float64) bool) (changes int) {
	must(m.Train([]X{form(make([]float64, 9))}, []float64{0}, perceptron.WithEpochs(1)))(t) // which fixes the columns
	twin := P(m.Clone())
	for range 25 {
		c := newTrial(random, form, classes)
		x, y, opts := c.x, c.y, c.opts
		before, action := saved(t, m), random.IntN(3)
		call := func(m P) (result string, mayChange bool) {
			if action == 0 || len(x) == 0 {
				h, err := m.Train(x, y, opts...)
				o := c.learning(len(x), canLearn)
				o.faults = append(o.faults, when(c.rate < 0, perceptron.ErrOption)...)
				o.risks = slices.Concat(o.risks, when(c.validation, perceptron.ErrOption), when(len(h.Loss) == 4, perceptron.ErrNotConverged))
				o.check(t, err)
				require.True(t, len(h.Loss) == 0 || err == nil || errors.Is(err, perceptron.ErrDiverged) || errors.Is(err, perceptron.ErrNotConverged))
				return fmt.Sprint(h, err), len(h.Loss) > 0
			}
			if action == 1 {
				guess, err := m.Update(x[0], y[0])
				c.learning(1, canLearn).check(t, err)
				return fmt.Sprint(guess, err), err == nil
			}
			all, err := m.PredictBatch(x)
			outlook{rowFaults(x, 9), []error{perceptron.ErrNotFinite}}.check(t, err)
			for i, want := range all {
				require.Equal(t, want, must(m.Predict(x[i]))(t))
			}
			return fmt.Sprint(all, err), false
		}
		result, mayChange := call(m)
		twinResult, _ := call(twin)
		after := saved(t, m) // which fails on NaN and Inf
		require.Equal(t, result, twinResult)
		require.Equal(t, after, saved(t, twin))
		require.Equal(t, mayChange, after != before, result)
		twin = oneOf(random, twin.Clone(), reloaded(t, (*M)(twin)))
		if mayChange {
			changes++
		}
	}
	return changes
}

func exerciseClassifier[X perceptron.Input](t *testing.T, random *rand.Rand, opts options, form func([]float64) X) int {
	opts = append(slices.Clip(opts), someOptions(random, perceptron.WithActivation(perceptron.Sigmoid), perceptron.WithMaxFeatures(6))...)
	if random.IntN(4) == 0 {
		opts = append(opts, perceptron.WithKernel(), perceptron.WithMaxRows(20))
	}
	c, err := perceptron.NewClassifier[X, float64](opts...)
	if err != nil {
		refused(t, err, perceptron.ErrOption, "With")
		return 0
	}
	return exercise(t, random, c, form, 2+random.IntN(9), func(y float64) bool { return y == math.Trunc(y) })
}

func TestRandomCalls(t *testing.T) {
	changes := 0
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			opts := someOptions[perceptron.Option](random, perceptron.WithAveraging(random.IntN(2) == 0), perceptron.WithScaling(random.IntN(2) == 0),
				perceptron.WithBiasPadding(false), perceptron.WithSeed(seed), perceptron.WithLearningRate(oneOf(random, 0.1, 1e290)))
			activation := oneOf(random, perceptron.Step, perceptron.Step, perceptron.Sigmoid, perceptron.ReLU, perceptron.Identity)
			canLearn := map[perceptron.Activation]func(float64) bool{
				perceptron.Step:     func(y float64) bool { return y == 0 || y == 1 },
				perceptron.Sigmoid:  func(y float64) bool { return y >= 0 && y <= 1 },
				perceptron.ReLU:     func(y float64) bool { return y >= 0 },
				perceptron.Identity: func(y float64) bool { return !math.IsNaN(y) },
			}[activation]
			changes += exercise(t, random, newPerceptron(t, 9, append(options{perceptron.WithActivation(activation)}, opts...)...), asDense, 2, canLearn) +
				exerciseClassifier(t, random, opts, asDense) + exerciseClassifier(t, random, opts, asFloat32) +
				exerciseClassifier(t, random, opts, asSparse) + exerciseClassifier(t, random, opts, asHashed) +
				exerciseClassifier(t, random, opts, asNamed) + exerciseClassifier(t, random, opts, asFiniteRecord)
		})
	}
	require.Greater(t, changes, 1000, "most calls should be good ones")
}

// useIfItLoads checks that whatever loads can predict, train, and be saved and loaded again.
func useIfItLoads[M any, X perceptron.Input, L perceptron.Label, P model[M, X, L]](t *testing.T, m P, file []byte, form func([]float64) X, y ...L) {
	if err := m.UnmarshalJSON(file); err != nil {
		refused(t, err, perceptron.ErrFormat)
		return
	}
	rows, _ := gaussian(1, len(y), 4, 2)
	x := mapped(rows, form)
	// The file decides the columns, the activation, the options and how large the weights are.
	predicting := outlook{risks: []error{perceptron.ErrShape, perceptron.ErrNotFinite, perceptron.ErrNotTrained}}
	updating := outlook{risks: []error{perceptron.ErrShape, perceptron.ErrTarget, perceptron.ErrDiverged}}
	training := outlook{risks: append([]error{perceptron.ErrOption}, updating.risks...)}
	for range 2 {
		predicting.check(t, errorOf(m.PredictBatch(x)))
		require.Equal(t, saved(t, m), saved(t, P(reloaded(t, (*M)(m)))))
		updating.check(t, errorOf(m.Update(x[0], y[0])))
		training.check(t, errorOf(m.Train(x, y, perceptron.WithEpochs(2))))
	}
}

func FuzzLoad(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/v*/*.json"))(f) {
		var file struct{ Model json.RawMessage }
		require.NoError(f, json.Unmarshal(must(os.ReadFile(path))(f), &file))
		f.Add([]byte(file.Model))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		useIfItLoads(t, new(perceptron.Perceptron), file, asDense, 0.0, 1, 1)
		useIfItLoads(t, new(perceptron.Classifier[[]float64, string]), file, asDense, "ant", "fly", "fly")
		useIfItLoads(t, new(perceptron.Classifier[[]float32, bool]), file, asFloat32, true, false, true, true, true)
		useIfItLoads(t, new(perceptron.Classifier[perceptron.Sparse, uint64]), file, asHashed, uint64(1), 1<<63)
		useIfItLoads(t, new(perceptron.Classifier[[]float64, float64]), file, asDense, 0.0, 1, 5)
		useIfItLoads(t, new(perceptron.Classifier[perceptron.Sparse, float64]), file, asSparse, 0.0, 1, 5)
		useIfItLoads(t, new(perceptron.Classifier[record, float64]), file, asRecord, 0.0, 1, 5)
		useIfItLoads(t, new(perceptron.Classifier[[]string, int]), file, asNamed, 0, 5, 6)
		tagIfItLoads(t, file)
	})
}
