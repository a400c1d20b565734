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

// exercise makes the same random calls, good and bad, on a model and on a twin
// that is forever being cloned, saved and loaded. The two must stay the same.
func exercise[M any, X perceptron.Input, P model[M, X, float64]](t *testing.T, random *rand.Rand, m P, form func([]float64) X, classes int) (changes int) {
	twin := P(m.Clone())
	for range 25 {
		x, y := make([]X, random.IntN(12)), []float64{}
		for i := range x {
			row := make([]float64, rarely(random, 60, 9, 0, 3, 300))
			for j := range row {
				row[j] = rarely(random, 400, float64(random.IntN(2))*normal(random), math.NaN(), math.Inf(1), 1e308, -1e150, 1e-300, 1e30)
			}
			x[i], y = form(row), append(y, rarely(random, 80, float64(random.IntN(classes)), math.NaN(), 0.5, -1))
		}
		opts := append(someOptions(random,
			perceptron.WithLearningRate(oneOf(random, 0.01, 5, 1e300, -1)), perceptron.WithShuffle(random.IntN(2) == 0),
			rarely(random, 4, perceptron.WithBalancedClasses(), perceptron.WithValidation(0.3)),
			perceptron.WithSampleWeights(mapped(y, func(float64) float64 { return rarely(random, 10, random.Float64(), 0, 1e308) })),
		), oneOf(random, perceptron.WithEpochs(2), perceptron.WithMaxEpochs(4)))

		before, action := saved(t, m), random.IntN(3)
		call := func(m P) (result string, mayChange bool) {
			if action == 0 || len(x) == 0 {
				h, err := m.Train(x, y, opts...)
				allowed(t, err)
				require.True(t, len(h.Loss) == 0 || err == nil || errors.Is(err, perceptron.ErrDiverged) || errors.Is(err, perceptron.ErrNotConverged))
				return fmt.Sprint(h, err), len(h.Loss) > 0
			}
			if action == 1 {
				guess, err := m.Update(x[0], y[0])
				allowed(t, err)
				return fmt.Sprint(guess, err), err == nil
			}
			all, err := m.PredictBatch(x)
			allowed(t, err)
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
	c, err := perceptron.NewClassifier[X, float64](opts...)
	allowed(t, err)
	if err != nil {
		return 0
	}
	return exercise(t, random, c, form, 2+random.IntN(9))
}

func TestRandomCalls(t *testing.T) {
	changes := 0
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			opts := someOptions[perceptron.Option](random, perceptron.WithAveraging(random.IntN(2) == 0), perceptron.WithScaling(random.IntN(2) == 0),
				perceptron.WithBiasPadding(false), perceptron.WithSeed(seed), perceptron.WithLearningRate(oneOf(random, 0.1, 1e290)))
			activation := oneOf(random, perceptron.Step, perceptron.Step, perceptron.Sigmoid, perceptron.ReLU, perceptron.Identity)
			changes += exercise(t, random, newPerceptron(t, 9, append(options{perceptron.WithActivation(activation)}, opts...)...), asDense, 2) +
				exerciseClassifier(t, random, opts, asDense) + exerciseClassifier(t, random, opts, asFloat32) +
				exerciseClassifier(t, random, opts, asSparse) + exerciseClassifier(t, random, opts, asHashed) +
				exerciseClassifier(t, random, opts, asNamed)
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
	for range 2 {
		allowed(t, errorOf(m.PredictBatch(x)))
		require.Equal(t, saved(t, m), saved(t, P(reloaded(t, (*M)(m)))))
		allowed(t, errorOf(m.Update(x[0], y[0])))
		allowed(t, errorOf(m.Train(x, y, perceptron.WithEpochs(2))))
	}
}

func FuzzLoad(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/v1/*.json"))(f) {
		var file struct{ Model json.RawMessage }
		require.NoError(f, json.Unmarshal(must(os.ReadFile(path))(f), &file))
		f.Add([]byte(file.Model))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		useIfItLoads(t, new(perceptron.Perceptron), file, asDense, 0.0, 1, 1)
		useIfItLoads(t, new(perceptron.Classifier[[]float64, string]), file, asDense, "ant", "fly", "fly")
		useIfItLoads(t, new(perceptron.Classifier[[]float32, bool]), file, asFloat32, true, false, true, true, true)
		useIfItLoads(t, new(perceptron.Classifier[perceptron.Sparse, uint64]), file, asHashed, uint64(1), 1<<63)
		useIfItLoads(t, new(perceptron.Classifier[[]string, int]), file, asNamed, 0, 5, 6)
	})
}
