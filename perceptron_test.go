package perceptron_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A trace is a training run as a Python textbook implementation gave it.
type trace struct {
	X                        [][]float64
	Y, Loss, Errors, Weights []float64
	Threshold, Bias          float64
	Epochs                   int
	Rate                     float64     `json:"learning_rate"`
	WeightsBefore            [][]float64 `json:"weights_before"`
	StartWeights             []float64   `json:"start_weights"`
	StartBias                float64     `json:"start_bias"`
	SurfaceX                 [][]float64 `json:"surface_x"`
	SurfaceY                 [][]float64 `json:"surface_y"`
	SurfaceZ                 [][]float64 `json:"surface_z"`
}

func readTrace(t *testing.T, name string) (r trace) {
	require.NoError(t, json.Unmarshal(must(os.ReadFile("testdata/"+name))(t), &r))
	return r
}

func TestNANDTrace(t *testing.T) {
	r := readTrace(t, "nand.json")
	p := newPerceptron(t, 3, perceptron.WithThreshold(r.Threshold), perceptron.WithBiasPadding(false))
	h := must(p.Train(r.X, r.Y, perceptron.WithLearningRate(r.Rate), perceptron.WithSnapshots(perceptron.PerSample)))(t)
	assert.Equal(t, r.Loss, h.Loss)
	assert.True(t, h.Converged)
	require.Len(t, h.Snapshots, 37)
	for k, s := range h.Snapshots[1:] {
		assert.Equal(t, r.WeightsBefore[k], h.Snapshots[k].Weights)
		assert.Equal(t, r.Errors[k], s.Error)
		assert.Equal(t, leftToRight(r.WeightsBefore[k], r.X[k%4]), s.Score)
		assert.Equal(t, [2]int{k/4 + 1, k % 4}, [2]int{s.Epoch, s.Sample})
	}
}

func trainAND(t *testing.T) (trace, *perceptron.Perceptron, perceptron.History) {
	r := readTrace(t, "and.json")
	p := newPerceptron(t, 2, perceptron.WithWeights(r.StartWeights, r.StartBias), perceptron.WithLearningRate(r.Rate))
	return r, p, must(p.Train(r.X, r.Y, perceptron.WithEpochs(r.Epochs)))(t)
}

func TestANDTrace(t *testing.T) {
	r, p, h := trainAND(t)
	assert.Equal(t, r.Loss, h.Loss)
	assert.InDeltaSlice(t, r.Weights, p.Weights(), 1e-12)
	assert.InDelta(t, r.Bias, p.Bias(), 1e-12)
}

func TestSixteenGates(t *testing.T) {
	for gate := range 16 {
		y := mapped([]int{0, 1, 2, 3}, func(i int) float64 { return float64(gate >> i & 1) })
		p := newPerceptron(t, 2)
		h, err := p.Train(gateInputs, y)
		if gate == 0b0110 || gate == 0b1001 {
			refused(t, err, perceptron.ErrNotConverged, "of 4 rows wrong", "Classifier")
			assert.Len(t, h.Loss, 1000)
			assert.False(t, h.Converged)
			continue
		}
		require.NoError(t, err)
		assert.True(t, h.Converged)
		assert.Equal(t, y, must(p.PredictBatch(gateInputs))(t))
	}
}

// A textbook is the perceptron as a plain loop.
type textbook struct {
	w                               []float64
	bias, threshold, rate, low, pad float64
	margin                          float64 // negative for none
}

func (m *textbook) output(x []float64) (output, excess float64) {
	excess = leftToRight(m.w, x) + m.bias - m.threshold
	if excess > 0 {
		return 1, excess
	}
	return m.low, excess
}

func (m *textbook) epoch(x [][]float64, y, weights []float64) (mistakes float64, updates int) {
	for i, row := range x {
		output, excess := m.output(row)
		if weights[i] == 0 {
			continue
		}
		if output != y[i] {
			mistakes++
		} else if math.Abs(excess) <= m.margin {
			output = 1 + m.low - output
		}
		if step := m.rate * (y[i] - output) * weights[i]; step != 0 {
			for j, v := range row {
				m.w[j] += float64(step * v)
			}
			m.bias += float64(step * m.pad)
			updates++
		}
	}
	return mistakes, updates
}

// harden makes rows that tie, cancel, underflow or are huge, as kind decides.
func harden(x [][]float64, kind int) {
	for _, row := range x {
		for j, v := range row {
			row[j] = [...]float64{v, math.Round(v), math.Round(v) / 10, math.Round(v) * math.Pow10(j%3*8), v * 1e-162, v * 1e140}[kind%6]
		}
	}
}

func TestTrainEqualsThePlainLoop(t *testing.T) {
	for seed := range uint64(300) {
		random := seeded(seed)
		rows, columns, epochs := 1+random.IntN(60), 1+random.IntN(70), 1+random.IntN(6)
		if seed < 6 { // long rows and many epochs, which are read from a packed copy
			rows, columns, epochs = 550, 520, 14
		}
		x, y := gaussian(seed, rows, columns, 2)
		harden(x, int(seed))
		want := textbook{w: make([]float64, columns), rate: []float64{1, 0.1}[random.IntN(2)], pad: float64(random.IntN(2)), margin: -1}
		want.threshold = float64(random.IntN(2)) / 2
		opts := options{perceptron.WithLearningRate(want.rate), perceptron.WithThreshold(want.threshold), perceptron.WithBiasPadding(want.pad == 1)}
		if random.IntN(3) == 0 {
			want.low, y = -1, mapped(y, func(v float64) float64 { return 2*v - 1 })
			opts = append(opts, perceptron.WithActivation(perceptron.Sign))
		}
		if random.IntN(3) == 0 {
			want.margin = float64(random.IntN(3))
			opts = append(opts, perceptron.WithMargin(want.margin))
		}
		weights := slices.Repeat([]float64{1}, rows)
		call := []perceptron.TrainOption{perceptron.WithEpochs(epochs), perceptron.WithSnapshots(perceptron.SnapshotMode(random.IntN(4)))}
		if random.IntN(4) == 0 {
			weights = append(mapped(y[1:], func(float64) float64 { return float64(random.IntN(4)) / 3 }), 1)
			call = append(call, perceptron.WithSampleWeights(weights))
		}
		if seed < 6 {
			call = append(call, perceptron.WithSnapshots(perceptron.PerEpoch))
		}

		p := newPerceptron(t, columns, opts...)
		h := must(p.Train(x, y, call...))(t)
		for epoch := range epochs {
			mistakes, updates := want.epoch(x, y, weights)
			require.Equal(t, mistakes, h.Loss[epoch], "seed %d", seed)
			require.Equal(t, updates, h.Updates[epoch], "seed %d", seed)
		}
		require.Equal(t, want.w, p.Weights(), "seed %d", seed)
		require.Equal(t, want.bias, p.Bias(), "seed %d", seed)
		outputs := mapped(x, func(row []float64) float64 { output, _ := want.output(row); return output })
		require.Equal(t, outputs, must(p.PredictBatch(x))(t))
		right := true
		for i, output := range outputs {
			right = right && (output == y[i] || weights[i] == 0)
		}
		require.Equal(t, right, h.Converged)
		require.Equal(t, leftToRight(want.w, x[0])+want.bias, must(p.Score(x[0]))(t))
	}
}

func TestAverageWeighsStepsByTheirSquare(t *testing.T) {
	x, y := gaussian(1, 50, 5, 2)
	call := []perceptron.TrainOption{perceptron.WithEpochs(3), perceptron.WithSnapshots(perceptron.PerSample)}
	running := must(newPerceptron(t, 5).Train(x, y, call...))(t).Snapshots
	shown := must(newPerceptron(t, 5, perceptron.WithAveraging(true)).Train(x, y, call...))(t).Snapshots
	sum, total := make([]float64, 6), 0.0
	for step := 1; step < len(running); step++ {
		total += float64(step * step)
		for j, w := range append(running[step].Weights, running[step].Bias) {
			sum[j] += float64(step*step) * w
		}
		average := mapped(sum, func(s float64) float64 { return s / total })
		assert.InDeltaSlice(t, average, append(shown[step].Weights, shown[step].Bias), 1e-9)
	}
}

func TestSmoothActivationsRecoverTheirOwnOutputs(t *testing.T) {
	softsign := func(z float64) float64 { return z / (1 + math.Abs(z)) }
	for name, activation := range map[string]perceptron.Option{
		"Sigmoid": perceptron.WithActivation(perceptron.Sigmoid), "Tanh": perceptron.WithActivation(perceptron.Tanh),
		"ReLU": perceptron.WithActivation(perceptron.ReLU), "Identity": perceptron.WithActivation(perceptron.Identity),
		"own": perceptron.WithActivationFunc(softsign),
	} {
		t.Run(name, func(t *testing.T) {
			x, _ := gaussian(2, 200, 3, 2)
			w := []float64{0.5, -1, 0.25}
			y := must(newPerceptron(t, 3, activation, perceptron.WithWeights(w, 0.3)).PredictBatch(x))(t)
			z := leftToRight(w, x[0]) + 0.3
			assert.InDelta(t, map[string]float64{
				"Sigmoid": 1 / (1 + math.Exp(-z)), "Tanh": math.Tanh(z), "ReLU": max(z, 0), "Identity": z, "own": softsign(z),
			}[name], y[0], 1e-15)

			p := newPerceptron(t, 3, activation)
			h := must(p.Train(x, y))(t)
			assert.True(t, h.Converged && h.Smooth)
			assert.InDeltaSlice(t, w, p.Weights(), 1e-3)
			assert.InDelta(t, 0.3, p.Bias(), 1e-3)
		})
	}
}

func TestRegressionOnAwkwardColumns(t *testing.T) {
	for name, c := range map[string]struct {
		third func(i int) float64
		opts  options
	}{
		"constant":       {third: func(int) float64 { return 7 }},
		"rounding noise": {third: func(i int) float64 { return 0.3 + float64(i%2)*0x1p-54 }},
		"timestamps":     {third: func(i int) float64 { return 1.7e12 + float64(i) }},
		"one outlier":    {third: func(i int) float64 { return float64(i/199) * 1e9 }},
		"own bias":       {func(int) float64 { return 1 }, options{perceptron.WithBiasPadding(false)}},
	} {
		t.Run(name, func(t *testing.T) {
			random := seeded(3)
			x, y := make([][]float64, 200), make([]float64, 200)
			for i := range x {
				x[i] = []float64{random.Float64(), 5000 * random.Float64(), c.third(i)}
				y[i] = 3*x[i][0] + 0.01*x[i][1] + 100
			}
			p := newPerceptron(t, 3, append(c.opts, perceptron.WithActivation(perceptron.Identity))...)
			must(p.Train(x, y))(t)
			assert.InDeltaSlice(t, y, must(p.PredictBatch(x))(t), 0.05)
			assert.Equal(t, name == "constant", p.Weights()[2] == 0)
		})
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	for _, activation := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		for _, columns := range []int{3, 40} {
			x, y := gaussian(4, 30, columns, 2)
			p := newPerceptron(t, columns, perceptron.WithActivation(activation))
			must(p.Train(x, y, perceptron.WithEpochs(1)))(t)
			before := saved(t, p)
			with := func(v float64) []float64 { return slices.Replace(slices.Clone(x[0]), 2, 3, v) }
			for _, c := range []struct {
				row  []float64
				kind error
				text string
			}{
				{with(math.NaN()), perceptron.ErrNotFinite, ", column 2 is NaN"},
				{with(math.Inf(-1)), perceptron.ErrNotFinite, ", column 2 is -Inf"},
				{x[0][1:], perceptron.ErrShape, fmt.Sprintf(" has %d columns, want %d", columns-1, columns)},
				{append(with(0), 1), perceptron.ErrShape, fmt.Sprintf(" has %d columns", columns+1)},
				{nil, perceptron.ErrShape, " has 0 columns"},
			} {
				bad := slices.Replace(slices.Clone(x), 29, 30, c.row)
				h, err := p.Train(bad, y)
				refused(t, err, c.kind, "row 29"+c.text)
				assert.Zero(t, h)
				refused(t, errorOf(p.PredictBatch(bad)), c.kind, "row 29"+c.text)
				refused(t, errorOf(p.Update(c.row, 1)), c.kind, c.text)
				refused(t, errorOf(p.Predict(c.row)), c.kind, c.text)
				refused(t, errorOf(p.Score(c.row)), c.kind, c.text)
			}
			refused(t, errorOf(p.Train(nil, nil)), perceptron.ErrShape, "no rows")
			refused(t, errorOf(p.Train(x, y[1:])), perceptron.ErrShape, "30 rows and y has 29")
			refused(t, errorOf(p.Train(x[:2], []float64{0, -1})), perceptron.ErrTarget, "row 1", "use WithActivation(")
			refused(t, errorOf(p.Update(x[0], math.NaN())), perceptron.ErrNotFinite, "NaN")
			assert.Equal(t, before, saved(t, p))
		}
	}
}

func TestTargetsOutsideTheRange(t *testing.T) {
	for a, target := range map[perceptron.Activation]float64{
		perceptron.Step: 0.5, perceptron.Sign: 0, perceptron.Sigmoid: 1.1, perceptron.Tanh: -2, perceptron.ReLU: -1e-300,
	} {
		_, err := newPerceptron(t, 1, perceptron.WithActivation(a)).Update([]float64{1}, target)
		refused(t, err, perceptron.ErrTarget, a.String())
	}
}

func TestPredictRefusesWhatIsNotFinite(t *testing.T) {
	p := newPerceptron(t, 2, perceptron.WithWeights([]float64{1e300, 1e300}, 0))
	refused(t, errorOf(p.Predict([]float64{1e10, 1})), perceptron.ErrNotFinite, "overflows")
	p = newPerceptron(t, 1, perceptron.WithActivationFunc(math.Log))
	refused(t, errorOf(p.PredictBatch([][]float64{{1}})), perceptron.ErrNotFinite, "activation")
	refused(t, errorOf(p.Update([]float64{1}, 1)), perceptron.ErrNotFinite, "activation")
}

func TestNilAndZeroPerceptron(t *testing.T) {
	for _, p := range []*perceptron.Perceptron{nil, {}, (*perceptron.Perceptron)(nil).Clone()} {
		for _, err := range []error{
			errorOf(p.Train(gateInputs, andTargets)), errorOf(p.Update(gateInputs[0], 0)), errorOf(p.Predict(nil)),
			errorOf(p.PredictBatch(nil)), errorOf(p.Score(nil)), errorOf(perceptron.PlotDecisionPlane(p, gateInputs, andTargets)),
		} {
			refused(t, err, perceptron.ErrNotTrained, "New")
		}
		assert.Nil(t, p.Weights())
		assert.Zero(t, p.Bias()+p.Threshold())
		assert.Equal(t, "Perceptron(empty)", p.String())
	}
	refused(t, errorOf(perceptron.Perceptron{}.MarshalJSON()), perceptron.ErrNotTrained)
}

func TestSlicesAreNeverShared(t *testing.T) {
	w := []float64{1, 2}
	p := newPerceptron(t, 2, perceptron.WithWeights(w, 0), perceptron.WithScaling(true))
	w[0], p.Weights()[1] = 9, 9
	assert.Equal(t, []float64{1, 2}, p.Weights())

	x, y := gaussian(5, 20, 2, 2)
	h := must(p.Train(x, y, perceptron.WithEpochs(2), perceptron.WithShuffle(true)))(t)
	sameX, sameY := gaussian(5, 20, 2, 2)
	assert.Equal(t, sameX, x)
	assert.Equal(t, sameY, y)
	h.Snapshots[2].Weights[0] = 9
	assert.NotEqual(t, 9.0, p.Weights()[0])
}
