package perceptron_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func TestTrainingContinues(t *testing.T) {
	x, y := gaussian(1, 100, 12, 2)
	build := func(shuffle bool) *perceptron.Perceptron {
		return newPerceptron(t, 12, perceptron.WithShuffle(shuffle), perceptron.WithAveraging(true), perceptron.WithMargin(1))
	}
	whole, parts := build(true), build(true)
	must(whole.Train(x, y, perceptron.WithEpochs(5)))(t)
	must(parts.Train(x, y, perceptron.WithEpochs(2)))(t)
	clone := parts.Clone()
	for _, p := range []*perceptron.Perceptron{parts, clone} {
		must(p.Train(x, y, perceptron.WithEpochs(3)))(t)
		assert.Equal(t, saved(t, whole), saved(t, p))
	}

	batch, online := build(false), build(false)
	h := must(batch.Train(x, y, perceptron.WithEpochs(1), perceptron.WithSnapshots(perceptron.PerSample)))(t)
	for i := range x {
		assert.Equal(t, h.Snapshots[i+1].Output, must(online.Update(x[i], y[i]))(t))
	}
	assert.Equal(t, saved(t, batch), saved(t, online))
}

func TestNotConvergedRecountsTheFinalWeights(t *testing.T) {
	x, y := gaussian(2, 300, 2, 2)
	p := newPerceptron(t, 2)
	_, err := p.Train(x, y, perceptron.WithMaxEpochs(3))
	report := must(perceptron.Evaluate(y, must(p.PredictBatch(x))(t)))(t)
	refused(t, err, perceptron.ErrNotConverged, fmt.Sprintf("after 3 epochs the weights get %.0f of 300", 300*(1-report.Accuracy)))
}

func TestConvergedDescribesTheWeightsThatPredict(t *testing.T) {
	h := must(newPerceptron(t, 2).Train(gateInputs, andTargets, perceptron.WithMaxEpochs(5)))(t)
	assert.True(t, h.Converged, "the fifth epoch makes the last update")

	outcomes := map[bool]int{}
	for seed := range uint64(40) {
		x, y := gaussian(seed, 12, 8, 2)
		p := newPerceptron(t, 8, perceptron.WithAveraging(true))
		if h, err := p.Train(x, y); err == nil {
			require.Equal(t, slices.Equal(y, must(p.PredictBatch(x))(t)), h.Converged)
			outcomes[h.Converged]++
		}
	}
	assert.Len(t, outcomes, 2)
}

func TestSnapshotModes(t *testing.T) {
	for mode, want := range map[perceptron.SnapshotMode]int{
		perceptron.PerEpoch: 7, perceptron.PerUpdate: 11, perceptron.PerSample: 25, perceptron.NoSnapshots: 0,
	} {
		p := newPerceptron(t, 2)
		h := must(p.Train(gateInputs, andTargets, perceptron.WithSnapshots(mode)))(t)
		require.Len(t, h.Snapshots, want)
		if want > 0 {
			assert.Equal(t, perceptron.Snapshot{Sample: -1, Weights: []float64{0, 0}}, h.Snapshots[0])
			assert.Equal(t, p.Weights(), h.Snapshots[want-1].Weights)
		}
	}
	p := newPerceptron(t, 2, perceptron.WithAveraging(true))
	h := must(p.Train(gateInputs, andTargets, perceptron.WithSnapshots(perceptron.PerUpdate)))(t)
	assert.Equal(t, p.Weights(), h.Snapshots[len(h.Snapshots)-1].Weights, "the average moves on after the last update")
}

func TestSnapshotsAreThinnedEvenly(t *testing.T) {
	const columns, epochs = 100_000, 201
	x, y := gaussian(3, 2, columns, 2)
	h := must(newPerceptron(t, columns).Train(x, y, perceptron.WithEpochs(epochs)))(t)
	assert.True(t, h.Thinned)
	assert.Less(t, len(h.Snapshots)*columns*8, 65<<20)
	last := len(h.Snapshots) - 1
	for i, s := range h.Snapshots[:last] {
		assert.Equal(t, 4*i, s.Epoch)
	}
	assert.Equal(t, epochs, h.Snapshots[last].Epoch)
}

func TestProgressCanStopTraining(t *testing.T) {
	own := errors.New("disk full")
	for _, stop := range []error{perceptron.ErrStop, own} {
		p, want := newPerceptron(t, 2), newPerceptron(t, 2)
		wantHistory := must(want.Train(gateInputs, xorTargets, perceptron.WithEpochs(3)))(t)
		h, err := p.Train(gateInputs, xorTargets, perceptron.WithProgress(func(e perceptron.Progress) error {
			assert.Equal(t, perceptron.Progress{Epoch: e.Epoch, Loss: wantHistory.Loss[e.Epoch-1], Updates: wantHistory.Updates[e.Epoch-1]}, e)
			assert.Equal(t, wantHistory.Snapshots[e.Epoch].Weights, p.Weights())
			assert.ErrorContains(t, errorOf(p.Update(gateInputs[0], 1)), "already being trained")
			if e.Epoch == 3 {
				return stop
			}
			return nil
		}))
		assert.Equal(t, errors.Is(stop, own), errors.Is(err, own))
		assert.Equal(t, errors.Is(stop, own), err != nil)
		assert.Equal(t, wantHistory, h)
		assert.Equal(t, saved(t, want), saved(t, p))
	}
}

func TestIndicesChangedByACallbackAreNotFollowed(t *testing.T) {
	for _, result := range []error{nil, perceptron.ErrStop} { // a clean stop goes on to recount the mistakes
		x := mapped(gateInputs, asSparse)
		c := must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t)
		_, err := c.Train(x, xorTargets, perceptron.WithProgress(func(perceptron.Progress) error {
			x[0] = perceptron.Sparse{Indices: []uint32{math.MaxUint32}, Values: []float64{1}}
			return result
		}))
		refused(t, err, perceptron.ErrShape, "changed during training")
	}
}

// An impatient context ends after it has been asked so many times.
type impatient struct {
	context.Context
	patience int
}

func (c *impatient) Err() error {
	c.patience--
	if c.patience < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationKeepsCompleteEpochs(t *testing.T) {
	x, y := gaussian(4, 3000, 700, 2) // an epoch asks the context three times
	for _, patience := range []int{0, 1, 4, 8} {
		opts := options{perceptron.WithScaling(true), perceptron.WithAveraging(true), perceptron.WithSnapshots(perceptron.PerUpdate)}
		p, want := newPerceptron(t, 700, opts...), newPerceptron(t, 700, opts...)
		h, err := p.TrainContext(&impatient{t.Context(), patience}, x, y)
		refused(t, err, context.Canceled)
		require.Len(t, h.Loss, patience/3)
		if len(h.Loss) > 0 {
			assert.Equal(t, must(want.Train(x, y, perceptron.WithEpochs(len(h.Loss))))(t).Snapshots, h.Snapshots)
		}
		assert.Equal(t, saved(t, want), saved(t, p))
	}
}

// A ticking context ends after it has been looked at so many times, in any way.
type ticking struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (c *ticking) Done() <-chan struct{} {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Done()
}

func checkCancellation[X perceptron.Input](t *testing.T, x []X, y []float64) {
	c := trainedClassifier(t, x[:20], y[:20])
	before, stages := saved(t, c), 0
	for ; ; stages++ {
		ctx := new(ticking)
		ctx.Context, ctx.cancel = context.WithCancel(t.Context())
		ctx.left.Store(int64(stages))
		h, err := c.TrainContext(ctx, x, y, perceptron.WithValidation(0.1), perceptron.WithEpochs(1))
		if len(h.Loss) > 0 {
			break
		}
		refused(t, err, context.Canceled)
		require.Equal(t, before, saved(t, c))
	}
	assert.Greater(t, stages, 10, "the work before the first epoch's end should look at the context often")
}

func TestCancellationBeforeTheFirstEpochChangesNothing(t *testing.T) {
	x, y := gaussian(1, 9000, 30, 3)
	checkCancellation(t, x, y)
	checkCancellation(t, mapped(x, asHashed), y)
	checkCancellation(t, mapped(x, asNamed), y)
	checkCancellation(t, mapped(x, asRecord), y)
}

func TestOverflowKeepsCompleteEpochs(t *testing.T) {
	x, y := gaussian(5, 20, 3, 2)
	opts := options{perceptron.WithActivation(perceptron.Identity), perceptron.WithLearningRate(3)}
	p, want := newPerceptron(t, 3, opts...), newPerceptron(t, 3, opts...)
	h, err := p.Train(x, y)
	refused(t, err, perceptron.ErrDiverged, "learning rate")
	must(want.Train(x, y, perceptron.WithEpochs(len(h.Loss))))(t)
	assert.Equal(t, saved(t, want), saved(t, p))

	// Here it is the very last step that overflows, and no score shows it.
	p = newPerceptron(t, 1, perceptron.WithLearningRate(math.MaxFloat64))
	refused(t, errorOf(p.Train([][]float64{{2}}, []float64{1}, perceptron.WithEpochs(1))), perceptron.ErrDiverged)
	refused(t, errorOf(p.Update([]float64{2}, 1)), perceptron.ErrDiverged)
	assert.Equal(t, []float64{0}, p.Weights())
}

func TestPanicInACallbackLeavesAUsableModel(t *testing.T) {
	calls := 0
	p := newPerceptron(t, 2, perceptron.WithActivationFunc(func(z float64) float64 {
		calls++
		if calls == 7 {
			panic("mine")
		}
		return z
	}))
	assert.PanicsWithValue(t, "mine", func() { _, _ = p.Train(gateInputs, andTargets) })
	want := newPerceptron(t, 2, perceptron.WithActivation(perceptron.Identity))
	must(want.Train(gateInputs, andTargets, perceptron.WithEpochs(1)))(t)
	assert.Equal(t, want.Weights(), p.Weights())
	must(p.Train(gateInputs, andTargets))(t)

	c := must(perceptron.NewClassifier[[]float64, float64]())(t)
	assert.PanicsWithValue(t, "mine", func() {
		_, _ = c.Train(gateInputs, andTargets, perceptron.WithProgress(func(perceptron.Progress) error { panic("mine") }))
	})
	assert.Equal(t, []float64{0, 1}, c.Classes())
	must(c.Update(gateInputs[0], 2))(t)
}

func TestBalancedClassesEqualTheirSampleWeights(t *testing.T) {
	p, want := newPerceptron(t, 2), newPerceptron(t, 2)
	must(p.Train(gateInputs, andTargets, perceptron.WithBalancedClasses(), perceptron.WithSampleWeights([]float64{1, 2, 1, 4})))(t)
	must(want.Train(gateInputs, andTargets, perceptron.WithSampleWeights([]float64{2. / 3, 4. / 3, 2. / 3, 8})))(t)
	assert.Equal(t, saved(t, want), saved(t, p))
}

// Sample weights, even of 1, make every step come from the rule itself.
func TestShortcutsAgreeWithTheRule(t *testing.T) {
	type weightsAfter func(...perceptron.TrainOption) []float64
	neuron := func(low float64, opts ...perceptron.Option) weightsAfter {
		return func(more ...perceptron.TrainOption) []float64 {
			x, y := gaussian(1, 500, 9, 2)
			p := newPerceptron(t, 9, opts...)
			must(p.Train(x, mapped(y, func(class float64) float64 { return low + class*(1-low) }), more...))(t)
			return append(p.Weights(), p.Bias())
		}
	}
	plain := options{perceptron.WithScaling(false), perceptron.WithAveraging(false), perceptron.WithMargin(1)}
	for name, c := range map[string]struct {
		weightsAfter
		tolerance float64
	}{
		"textbook":                 {neuron(0), 0},
		"Sign":                     {neuron(-1, perceptron.WithActivation(perceptron.Sign)), 0},
		"scaled and averaged":      {neuron(0, refined...), 0},
		"Sigmoid":                  {neuron(0, sigmoid), 1e-9},
		"Identity":                 {neuron(-3, perceptron.WithActivation(perceptron.Identity)), 1e-9},
		"two classes":              {scoresAfter(t, 2, asDense), 0},
		"two classes with Sigmoid": {scoresAfter(t, 2, asDense, sigmoid), 1e-9},
		"five classes":             {scoresAfter(t, 5, asFloat32, plain...), 0},
		"sparse rows":              {scoresAfter(t, 5, asSparse, plain...), 0},
	} {
		epochs := perceptron.WithEpochs(3)
		byRule := c.weightsAfter(epochs, perceptron.WithSampleWeights(slices.Repeat([]float64{1}, 500)))
		require.NotZero(t, byRule[0], name)
		require.InDeltaSlice(t, byRule, c.weightsAfter(epochs), c.tolerance, name)
	}
}

// scoresAfter returns a function that trains a new classifier on 500 rows, and gives its scores for the first.
func scoresAfter[X perceptron.Input](t *testing.T, classes int, form func([]float64) X, opts ...perceptron.Option) func(...perceptron.TrainOption) []float64 {
	return func(more ...perceptron.TrainOption) []float64 {
		x, y := gaussian(1, 500, 9, classes)
		c := must(perceptron.NewClassifier[X, float64](opts...))(t)
		must(c.Train(mapped(x, form), y, more...))(t)
		return must(c.Scores(form(x[0])))(t)
	}
}
