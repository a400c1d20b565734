package perceptron_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/perceptron/perceptron"
)

func TestOneHeavyRowDoesNotStallTheRest(t *testing.T) {
	data, test := plane(1, 5000), plane(2, 10_000)
	weights := slices.Replace(slices.Repeat([]float64{1}, 5000), 0, 1, 10_000)
	lonely := table{data.x, slices.Replace(slices.Clone(data.y), 0, 1, 2)}
	for _, a := range bothActivations {
		fresh := func() pupil[[]float64] { return newPupil(t, asDense, perceptron.WithActivation(a)) }
		clean := fresh().train(data).wrong(test)
		atMost(t, 1, fresh().train(data, perceptron.WithSampleWeights(weights)).wrong(test)-clean, a, "a weight of 10,000")
		atMost(t, 1, fresh().train(lonely, perceptron.WithBalancedClasses()).wrong(test)-clean, a, "a class of one row")
	}
}

func TestWeightsCountAsCopiesOfARow(t *testing.T) {
	sigmoid := perceptron.WithActivation(perceptron.Sigmoid)
	c := must(perceptron.NewClassifier[[]string, int](sigmoid))(t)
	must(c.Train(make([][]string, 3), []int{0, 1, 2}, perceptron.WithSampleWeights([]float64{900, 90, 10})))(t)
	assert.InDeltaSlice(t, []float64{0.9, 0.09, 0.01}, must(c.Probabilities(nil))(t), 0.02)

	rare := make([]int, 5000)
	copy(rare, slices.Repeat([]int{1}, 25))
	c = trainedClassifier(t, make([][]string, len(rare)), rare, sigmoid, perceptron.WithBalancedClasses())
	assert.InDelta(t, 0.5, must(c.Probabilities(nil))(t)[1], 0.02)
}

func checkWeightless[M any, X perceptron.Input, P model[M, X, float64]](t *testing.T, m P, form func([]float64) X, opts ...perceptron.TrainOption) {
	d, random := plane(1, 400), seeded(1)
	var x []X
	var y, all, nonZero []float64
	for i, row := range d.x {
		if i%3 == 0 {
			x, y, all = append(x, form([]float64{1e9, 1, 1, 1, 1, math.NaN(), 1})), append(y, 7), append(all, 0)
		}
		nonZero = append(nonZero, 0.1+random.Float64())
		x, y, all = append(x, form(row)), append(y, d.y[i]), append(all, nonZero[i])
	}
	without := P(m.Clone())
	opts = append(opts, perceptron.WithEpochs(3), perceptron.WithBalancedClasses())
	want := must(without.Train(mapped(d.x, form), d.y, append(opts, perceptron.WithSampleWeights(nonZero))...))(t)
	assert.Equal(t, want, must(m.Train(x, y, append(opts, perceptron.WithSampleWeights(all))...))(t))
	assert.Equal(t, saved(t, without), saved(t, m))

	y[5] = math.NaN()
	refused(t, errorOf(m.Train(x, y, perceptron.WithSampleWeights(all))), perceptron.ErrNotFinite, "row 5 ")
}

func TestRowsOfWeightZeroAreLeftOut(t *testing.T) {
	validation := perceptron.WithValidation(0.2)
	checkWeightless(t, newPerceptron(t, 5, perceptron.WithShuffle(true)), asDense)
	checkWeightless(t, newPerceptron(t, 5, perceptron.WithActivation(perceptron.Sigmoid)), asDense)
	checkWeightless(t, newPupil(t, asDense).Classifier, asDense, validation)
	checkWeightless(t, newPupil(t, asHashed).Classifier, asHashed, validation)
	checkWeightless(t, newPupil(t, asNamed).Classifier, asNamed, validation)

	h := must(newPerceptron(t, 2).Train(gateInputs, andTargets, perceptron.WithEpochs(1),
		perceptron.WithSampleWeights([]float64{0, 1, 0, 1}), perceptron.WithSnapshots(perceptron.PerSample)))(t)
	assert.Equal(t, []int{-1, 1, 3}, mapped(h.Snapshots, func(s perceptron.Snapshot) int { return s.Sample }))
}

func TestValidationIsWeighted(t *testing.T) {
	// One row in four is of the class that loses, and weighs a hundredth as much.
	y, weights := slices.Repeat([]int{0, 0, 0, 1}, 100), slices.Repeat([]float64{1, 1, 1, 0.01}, 100)
	c := must(perceptron.NewClassifier[[]string, int](perceptron.WithValidation(0.2), perceptron.WithEpochs(1)))(t)
	var got float64
	must(c.Train(make([][]string, len(y)), y, perceptron.WithSampleWeights(weights), perceptron.WithProgress(func(p perceptron.Progress) error {
		got = p.ValidationError
		return nil
	})))(t)
	assert.InDelta(t, 0.01/3.01, got, 1e-9)

	for seed := range uint64(20) { // only two rows of each class count
		x, y := slices.Repeat([][]string{{"a"}, {"b"}}, 50), slices.Repeat([]int{0, 1}, 50)
		c := must(perceptron.NewClassifier[[]string, int](perceptron.WithValidation(0.9), perceptron.WithSeed(seed)))(t)
		must(c.Train(x, y, perceptron.WithSampleWeights(append([]float64{1, 1, 1, 1}, make([]float64, 96)...))))(t)
		assert.Equal(t, y, must(c.PredictBatch(x))(t))
	}
}

func TestCrossValidateTakesSampleWeights(t *testing.T) {
	// The rows all look alike, so the heavier class is always the answer.
	x, y := make([][]float64, 90), slices.Repeat([]int{0, 0, 1}, 30)
	for i := range x {
		x[i] = []float64{1}
	}
	weights := slices.Repeat([]float64{1, 1, 9}, 30)
	x[0], weights[0] = nil, 0
	report := must(perceptron.CrossValidate(x, y, 3, perceptron.WithSampleWeights(weights)))(t)
	assert.Equal(t, []perceptron.Confusion[int]{{Want: 0, Got: 1, Count: 59}, {Want: 1, Got: 1, Count: 30}}, report.Confusion)

	x[50] = []float64{math.NaN()}
	refused(t, errorOf(perceptron.CrossValidate(x, y, 3, perceptron.WithSampleWeights(weights))), perceptron.ErrNotFinite, "row 50,")
	refused(t, errorOf(perceptron.CrossValidate(x, y, 3, perceptron.WithSampleWeights(weights[1:]))), perceptron.ErrOption, "89 weights for 90 rows")
}
