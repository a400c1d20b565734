package perceptron_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/perceptron/perceptron"
)

func TestBadOptions(t *testing.T) {
	neuron := func(opts ...perceptron.Option) error { return errorOf(perceptron.New(2, opts...)) }
	dense := func(opts ...perceptron.Option) error {
		return errorOf(perceptron.NewClassifier[[]float32, int](opts...))
	}
	named := func(opts ...perceptron.Option) error {
		return errorOf(perceptron.NewClassifier[[]string, int](opts...))
	}
	train := func(opts ...perceptron.TrainOption) error {
		return errorOf(newPerceptron(t, 2).Train(gateInputs, andTargets, opts...))
	}
	var noContext context.Context
	for text, err := range map[string]error{
		"option 1 is nil":                          neuron(perceptron.WithSeed(1), nil),
		"option 0 is nil":                          train(nil),
		"context is nil":                           errorOf(newPerceptron(t, 2).TrainContext(noContext, gateInputs, andTargets)),
		"WithThreshold: want a finite":             neuron(perceptron.WithThreshold(math.NaN())),
		"WithActivation(Activation(9)): no such":   neuron(perceptron.WithActivation(9)),
		"WithActivationFunc: the function is nil":  neuron(perceptron.WithActivationFunc(nil)),
		"WithWeights has 1 weights for 2":          neuron(perceptron.WithWeights([]float64{1}, 0)),
		"WithWeights: a weight or the bias is NaN": neuron(perceptron.WithWeights([]float64{1, 2}, math.Inf(1))),
		"bias padding is off":                      neuron(perceptron.WithWeights([]float64{1, 2}, 3), perceptron.WithBiasPadding(false)),
		"WithMargin: want":                         neuron(perceptron.WithMargin(-1)),
		"WithMargin is for Step and Sign":          dense(perceptron.WithMargin(1), perceptron.WithActivation(perceptron.Sigmoid)),
		"WithLearningRate: want":                   train(perceptron.WithLearningRate(0)),
		"above 0, got +Inf":                        train(perceptron.WithLearningRate(math.Inf(1))),
		"WithEpochs: want":                         train(perceptron.WithEpochs(0)),
		"WithMaxEpochs: want":                      train(perceptron.WithMaxEpochs(-1)),
		"WithSnapshots: want":                      train(perceptron.WithSnapshots(4)),
		"WithProgress: the function is nil":        train(perceptron.WithProgress(nil)),
		"give it to Train":                         neuron(perceptron.WithSampleWeights([]float64{1})),
		"has 0 weights for 4 rows":                 train(perceptron.WithSampleWeights(nil)),
		"row 2 has weight -1":                      train(perceptron.WithSampleWeights([]float64{1, 1, -1, 1})),
		"every weight is 0":                        train(perceptron.WithSampleWeights(make([]float64, 4))),
		"WithBalancedClasses needs classes":        neuron(perceptron.WithBalancedClasses(), perceptron.WithActivation(perceptron.ReLU)),
		"WithValidation has no meaning for a Perc": train(perceptron.WithValidation(0.5)),
		"WithValidation: want":                     dense(perceptron.WithValidation(1)),
		"WithMaxFeatures has no meaning":           dense(perceptron.WithMaxFeatures(5)),
		"WithMaxFeatures: want":                    named(perceptron.WithMaxFeatures(0)),
		"WithScaling(true) has no meaning":         named(perceptron.WithScaling(true)),
		"WithThreshold has no meaning":             named(perceptron.WithThreshold(1)),
		"WithActivation(Tanh) has no meaning":      dense(perceptron.WithActivation(perceptron.Tanh)),
		"WithRandomWeights has no meaning":         dense(perceptron.WithRandomWeights()),
		"WithSnapshots has no meaning":             dense(perceptron.WithSnapshots(perceptron.PerEpoch)),
	} {
		refused(t, err, perceptron.ErrOption, text)
	}
	refused(t, errorOf(perceptron.New(0)), perceptron.ErrShape, "got 0")
}

func TestLaterOptionsWin(t *testing.T) {
	p := newPerceptron(t, 2, perceptron.WithRandomWeights(), perceptron.WithWeights([]float64{1, 2}, 3),
		perceptron.WithActivationFunc(math.Sin), perceptron.WithActivation(perceptron.Step),
		perceptron.WithMaxEpochs(2), perceptron.WithEpochs(7))
	assert.Equal(t, "Perceptron(Step, weights [1 2], bias 3, threshold 0)", p.String())

	h, err := p.Train(gateInputs, xorTargets, perceptron.WithMaxEpochs(3))
	refused(t, err, perceptron.ErrNotConverged)
	assert.Len(t, h.Loss, 3)
	assert.Len(t, must(p.Train(gateInputs, xorTargets))(t).Loss, 7, "a call's option holds for that call only")
}

func TestRandomWeightsAreStandardNormal(t *testing.T) {
	p := newPerceptron(t, 10_000, perceptron.WithRandomWeights())
	assert.InDelta(t, 1, leftToRight(p.Weights(), p.Weights())/10_000, 0.05)
	assert.NotZero(t, p.Bias())
	other := newPerceptron(t, 10_000, perceptron.WithRandomWeights(), perceptron.WithSeed(1), perceptron.WithBiasPadding(false))
	assert.InDelta(t, 0, leftToRight(p.Weights(), other.Weights())/10_000, 0.05)
	assert.Zero(t, other.Bias())
}
