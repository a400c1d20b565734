package perceptron_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func curved(t *testing.T, opts ...perceptron.Option) pupil[[]float64] {
	return newPupil(t, asDense, append(opts, perceptron.WithKernel())...)
}

func TestAKernelLearnsEveryGate(t *testing.T) {
	for gate := range 16 {
		d := table{gateInputs, mapped([]int{0, 1, 2, 3}, func(i int) float64 { return float64(gate >> i & 1) })}
		for seed := range uint64(5) {
			require.Zero(t, curved(t, perceptron.WithSeed(seed)).train(d).wrong(d))
			require.Zero(t, newPupil(t, asRecord, perceptron.WithKernel(), perceptron.WithSeed(seed)).train(d).wrong(d))
		}
	}
}

func xorOfTwo(v []float64, _ float64) bool { return v[0]*v[1] > 0 }

func TestAKernelLearnsCurves(t *testing.T) {
	// along puts a row near the point of a class's curve that a third value picks.
	along := func(point func(class, u float64) (x, y float64)) func([]float64, float64) bool {
		return func(v []float64, noise float64) bool {
			u := math.Abs(noise) * 1000
			x, y := point(math.Copysign(1, noise), u-math.Floor(u))
			v[0], v[1] = x+0.05*v[0], y+0.05*v[1]
			return noise > 0
		}
	}
	for _, shape := range []struct {
		name    string
		columns int
		limit   float64
		label   func([]float64, float64) bool
	}{
		{"circles", 2, 1, along(func(c, u float64) (x, y float64) { return (3 + c) / 4 * math.Cos(7*u), (3 + c) / 4 * math.Sin(7*u) })},
		{"moons", 2, 1, along(func(c, u float64) (x, y float64) { return c * (math.Cos(3*u) - 0.5), c * (math.Sin(3*u) - 0.25) })},
		{"spirals", 2, 3, along(func(c, u float64) (x, y float64) {
			return c * (0.2 + 2*u) * math.Cos(10*u), c * (0.2 + 2*u) * math.Sin(10*u)
		})},
		{"XOR beside noise", 5, 5, xorOfTwo},
	} {
		atMost(t, shape.limit, curved(t).train(generate(1, 1000, shape.columns, shape.label)).wrong(generate(2, 1000, shape.columns, shape.label)), shape.name)
	}
}

func TestAKernelTakesAwkwardRows(t *testing.T) {
	data, test := generate(1, 600, 3, xorOfTwo), generate(2, 1000, 3, xorOfTwo)
	clean := curved(t).train(data).wrong(test)
	atMost(t, 1, curved(t).train(data.with(0, -999999)).wrong(test)-clean, "a sentinel")
	atMost(t, 1, curved(t).train(table{data.x[:3], data.y[:3]}).train(data).wrong(test)-clean, "three rows first")
	atMost(t, 0.2, curved(t).train(data.scaled(1e300)).wrong(test.scaled(1e300))-clean, "a huge unit")

	few := curved(t, perceptron.WithMaxRows(60)).train(data)
	assert.Contains(t, few.String(), "60 kept rows")
	atMost(t, 8, few.wrong(test)-clean, "few kept rows")
	require.NoError(t, few.Prune(30))
	assert.Contains(t, few.String(), "30 kept rows")
	require.NoError(t, few.Correct(test.x[0], 7))
	assert.Equal(t, 7.0, must(reloaded(t, few.Classifier).Predict(test.x[0]))(t))
}

// Train scores blocks of rows and follows its steps; Update scores each row afresh.
func TestKernelTrainEqualsUpdates(t *testing.T) {
	for _, classes := range []int{2, 5} {
		var d table
		d.x, d.y = gaussian(1, 1100, 11, classes)
		batch := curved(t, perceptron.WithMaxRows(400), perceptron.WithMargin(0.7), perceptron.WithLearningRate(0.3), perceptron.WithEpochs(1),
			perceptron.WithShuffle(false)).train(table{d.x[:600], d.y[:600]})
		online := pupil[[]float64]{batch.Clone(), t, asDense}
		type learned struct {
			Kernel  struct{ Rows []byte }
			Neurons json.RawMessage
		}
		require.Equal(t, decoded[learned](t, []byte(saved(t, online.stream(d)))), decoded[learned](t, []byte(saved(t, batch.train(d)))))
		for i, want := range must(batch.PredictBatch(d.x[:100]))(t) {
			require.Equal(t, want, must(batch.Top(d.x[i], 1))(t)[0].Label)
		}
	}
}

func TestWhatAKernelRefuses(t *testing.T) {
	c := curved(t)
	refused(t, errorOf(c.Update(gateInputs[0], 0)), perceptron.ErrNotTrained, "Train first")
	before := saved(t, c.train(table{gateInputs, xorTargets}))
	_, _, weightsErr := c.Weights(0)
	_, _, explainErr := c.Explain(gateInputs[0], 0)
	for _, err := range []error{
		weightsErr, explainErr, c.SetWeights(nil, nil), errorOf(perceptron.New(2, perceptron.WithKernel())),
		errorOf(perceptron.NewClassifier[[]string, int](perceptron.WithKernel())),
		errorOf(perceptron.NewClassifier[[]float32, int](perceptron.WithMaxRows(5))),
		errorOf(perceptron.NewClassifier[record, int](perceptron.WithKernel(), perceptron.WithActivation(perceptron.Sigmoid))),
	} {
		refused(t, err, perceptron.ErrOption, "WithKernel")
	}
	many := append(slices.Repeat(gateInputs, 20), []float64{0, math.NaN()})
	refused(t, errorOf(c.PredictBatch(many)), perceptron.ErrNotFinite, "row 80")
	refused(t, errorOf(c.Train(many, make([]float64, 81))), perceptron.ErrNotFinite, "row 80")
	for _, edit := range [][2]string{{`"at":1,`, `"at":0,`}, {`"levels":[`, `"levels":[300,`}, {`"reach":`, `"reach":-`}, {`"kernel":true`, `"max_epochs":1`}} {
		require.Contains(t, before, edit[0])
		refused(t, c.UnmarshalJSON([]byte(strings.Replace(before, edit[0], edit[1], 1))), perceptron.ErrFormat, "kernel")
	}
	assert.Equal(t, before, saved(t, c))
}
