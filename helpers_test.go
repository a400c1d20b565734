package perceptron_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

var (
	gateInputs = [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	andTargets = []float64{0, 0, 0, 1}
	xorTargets = []float64{0, 1, 1, 0}
)

type options = []perceptron.Option

var (
	sigmoid    = perceptron.WithActivation(perceptron.Sigmoid)
	balanced   = perceptron.WithBalancedClasses()
	withKernel = perceptron.WithKernel()
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// normal has the same bits on every CPU.
func normal(random *rand.Rand) float64 { return float64(float32(random.NormFloat64())) }

// gaussian returns normal rows, labelled from 0 by random hyperplanes, with one label in twenty wrong.
func gaussian(seed uint64, rows, columns, classes int) (x [][]float64, y []float64) {
	random := seeded(seed)
	values := make([]float64, (classes+rows)*columns)
	for i := range values {
		values[i] = normal(random)
	}
	all := slices.Collect(slices.Chunk(values, columns))
	scores := make([]float64, classes)
	for _, row := range all[classes:] {
		for k := range scores {
			scores[k] = leftToRight(all[k], row)
		}
		class := slices.Index(scores, slices.Max(scores))
		if random.IntN(20) == 0 {
			class = (class + 1) % classes
		}
		y = append(y, float64(class))
	}
	return all[classes:], y
}

func leftToRight(w, x []float64) (sum float64) {
	for i, v := range x {
		sum += float64(w[i] * v)
	}
	return sum
}

func mapped[A, B any](in []A, f func(A) B) []B {
	out := make([]B, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}

// The same row in each form of input. A named row has the columns that are above 0.

func asDense(row []float64) []float64 { return row }

func asFloat32(row []float64) []float32 {
	return mapped(row, func(v float64) float32 { return float32(v) })
}

func asSparse(row []float64) (x perceptron.Sparse) {
	for j, v := range row {
		if v != 0 {
			x.Indices, x.Values = append(x.Indices, uint32(j)), append(x.Values, v)
		}
	}
	return x
}

func asHashed(row []float64) perceptron.Sparse {
	x := asSparse(row)
	x.Indices = mapped(x.Indices, func(j uint32) uint32 { return ^(j * 2654435761) })
	return x
}

func asNamed(row []float64) (names []string) {
	for j, v := range row {
		if v > 0 {
			names = append(names, fmt.Sprint("column ", j))
		}
	}
	return names
}

// must(f())(t) is the value that f returns, which must come with no error.
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return v
	}
}

func errorOf[T any](_ T, err error) error { return err }

func newPerceptron(t testing.TB, inputs int, opts ...perceptron.Option) *perceptron.Perceptron {
	t.Helper()
	return must(perceptron.New(inputs, opts...))(t)
}

func trainedClassifier[X perceptron.Input, L perceptron.Label](t testing.TB, x []X, y []L, opts ...perceptron.Option) *perceptron.Classifier[X, L] {
	t.Helper()
	c := must(perceptron.NewClassifier[X, L](opts...))(t)
	must(c.Train(x, y))(t)
	return c
}

// saved is a model's whole state.
func saved(t testing.TB, model json.Marshaler) string {
	t.Helper()
	return string(must(model.MarshalJSON())(t))
}

func accuracy[X perceptron.Input, L perceptron.Label](t testing.TB, c *perceptron.Classifier[X, L], x []X, y []L) float64 {
	t.Helper()
	return must(perceptron.Evaluate(y, must(c.PredictBatch(x))(t)))(t).Accuracy
}

// refused checks an error's kind and text.
func refused(t testing.TB, err, kind error, texts ...string) {
	t.Helper()
	require.ErrorIs(t, err, kind)
	require.Regexp(t, "^perceptron: ", err.Error())
	for _, text := range texts {
		require.ErrorContains(t, err, text)
	}
}

// An outlook says how a call may end.
type outlook struct {
	faults []error // of its input; if there are any, it must fail
	risks  []error // that it may run into
}

// check requires success, or an error that the outlook accounts for.
func (o outlook) check(t testing.TB, err error) {
	t.Helper()
	if err == nil {
		require.Empty(t, o.faults, "the call should have failed")
		return
	}
	kinds := slices.Concat(o.faults, o.risks)
	require.True(t, slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }), "%v is none of %v", err, kinds)
}

// when returns kind if the condition holds.
func when(condition bool, kind error) []error {
	if condition {
		return []error{kind}
	}
	return nil
}
