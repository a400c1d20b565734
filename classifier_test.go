package perceptron_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// plainClassifier is the rule for several classes as a plain loop, with no bias.
func plainClassifier(x [][]float64, y []float64, epochs int, margin float64) (scores func([]float64) []float64, loss []float64) {
	classes := slices.Compact(slices.Sorted(slices.Values(y)))
	w := mapped(classes, func(float64) []float64 { return make([]float64, len(x[0])) })
	scores = func(row []float64) []float64 {
		return mapped(w, func(w []float64) float64 { return leftToRight(w, row) })
	}
	loss = make([]float64, epochs)
	for epoch := range loss {
		for i, row := range x {
			s, class := scores(row), slices.Index(classes, y[i])
			own, wrong := s[class], slices.Index(s, slices.Max(s)) != class
			s[class] = math.Inf(-1)
			rival := slices.Index(s, slices.Max(s))
			if wrong {
				loss[epoch]++
			}
			for j := 0; j < len(row) && own-s[rival] <= margin; j++ {
				w[class][j] += row[j]
				w[rival][j] -= row[j]
			}
		}
	}
	return scores, loss
}

func checkAgainstPlain[X perceptron.Input](t *testing.T, x [][]float64, y []float64, epochs int, margin float64, form func([]float64) X) {
	t.Helper()
	scores, loss := plainClassifier(x, y, epochs, margin)
	c := must(perceptron.NewClassifier[X, float64](perceptron.WithMargin(margin), perceptron.WithShuffle(false),
		perceptron.WithAveraging(false), perceptron.WithScaling(false), perceptron.WithBiasPadding(false)))(t)
	rows := mapped(x, form)
	require.Equal(t, loss, must(c.Train(rows, y, perceptron.WithEpochs(epochs)))(t).Loss)
	predicted := must(c.PredictBatch(rows))(t)
	for i, row := range x[:min(len(x), 60)] {
		want := scores(row)
		require.Equal(t, want, must(c.Scores(rows[i]))(t))
		require.Equal(t, c.Classes()[slices.Index(want, slices.Max(want))], predicted[i])
	}
}

func TestClassifierEqualsThePlainLoop(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			rows, columns, classes, epochs := 1+random.IntN(80), 1+random.IntN(40), 2+random.IntN(11), 3
			if seed < 8 { // enough to be scored from packed copies, kept or not
				rows, columns, classes, epochs = 430, 620, 10+int(seed)/4*7, 6
			}
			x, y := gaussian(seed, rows, columns, classes)
			harden(x, int(seed))
			margin := float64(random.IntN(3))
			checkAgainstPlain(t, x, y, epochs, margin, asDense)
			checkAgainstPlain(t, x, y, epochs, margin, asSparse)
			checkAgainstPlain(t, x, y, epochs, margin, asHashed)
			if seed%6 < 2 { // the kinds that float32 can hold
				checkAgainstPlain(t, x, y, epochs, margin, asFloat32)
			}
		})
	}
}

func allScores[X perceptron.Input](t *testing.T, x [][]float64, y []float64, form func([]float64) X) [][]float64 {
	rows := mapped(x, form)
	c := trainedClassifier(t, rows, y, perceptron.WithScaling(false))
	return mapped(rows, func(row X) []float64 { return must(c.Scores(row))(t) })
}

func TestEveryFormOfInputLearnsTheSame(t *testing.T) {
	for _, classes := range []int{2, 5} {
		x, y := gaussian(1, 200, 30, classes)
		x = mapped(x, func(row []float64) []float64 {
			return mapped(row, func(v float64) float64 { return max(0, min(1, math.Floor(v))) })
		})
		want := allScores(t, x, y, asDense)
		assert.Equal(t, want, allScores(t, x, y, asFloat32))
		assert.Equal(t, want, allScores(t, x, y, asSparse))
		assert.Equal(t, want, allScores(t, x, y, asHashed))
		assert.Equal(t, want, allScores(t, x, y, asNamed))
	}
}

func TestDefaultsDoNotDependOnUnits(t *testing.T) {
	x, y := gaussian(2, 1500, 6, 4)
	raw := mapped(x, func(v []float64) []float64 {
		return []float64{v[0] * 1e6, v[1] * 1e-6, v[2] + 1e4, 1.7e12 + v[3]*1e7, v[4], v[5], 42}
	})
	for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		activation := perceptron.WithActivation(a)
		clean := accuracy(t, trainedClassifier(t, x[:1000], y[:1000], activation), x[1000:], y[1000:])
		assert.Greater(t, clean, 0.87)
		assert.InDelta(t, clean, accuracy(t, trainedClassifier(t, raw[:1000], y[:1000], activation), raw[1000:], y[1000:]), 0.003)

		late := trainedClassifier(t, [][]float64{raw[0], mapped(raw[0], func(v float64) float64 { return v * (1 + 1e-9) })}, []float64{1, 2}, activation)
		online := late.Clone()
		must(late.Train(raw[:1000], y[:1000]))(t)
		for i := range 10_000 {
			must(online.Update(raw[i%1000], y[i%1000]))(t)
		}
		assert.InDelta(t, clean, accuracy(t, late, raw[1000:], y[1000:]), 0.02, "late %v", a)
		assert.InDelta(t, clean, accuracy(t, online, raw[1000:], y[1000:]), 0.02, "online %v", a)
	}
}

func TestOnlyTheRatiosOfSampleWeightsMatter(t *testing.T) {
	x, y := gaussian(6, 200, 5, 3)
	for _, a := range []perceptron.Activation{perceptron.Step, perceptron.Sigmoid} {
		c := must(perceptron.NewClassifier[[]float64, float64](perceptron.WithActivation(a)))(t)
		want := must(c.Clone().Train(x, y))(t)
		assert.Equal(t, want, must(c.Train(x, y, perceptron.WithSampleWeights(slices.Repeat([]float64{1.0 / 256}, 200))))(t))
	}
}

func TestClassesArriveAtAnyTime(t *testing.T) {
	dense := must(perceptron.NewClassifier[[]float64, int](perceptron.WithScaling(false)))(t)
	named := must(perceptron.NewClassifier[[]string, int]())(t)
	const classes = 23
	row := func(class int) []float64 { return slices.Replace(make([]float64, classes), class, class+1, 1) }
	for step := range 20 * classes {
		class := step * 7 % classes
		guess := must(dense.Update(row(class), class))(t)
		require.Equal(t, guess, must(named.Update(asNamed(row(class)), class))(t))
		require.Equal(t, must(dense.Scores(row(0)))(t), must(named.Scores(asNamed(row(0))))(t))
		require.True(t, slices.IsSorted(named.Classes()))
		require.True(t, guess == class || step > 0 && step < 10*classes)
	}
}

func TestRowsWithNoFeaturesTeachTheBiases(t *testing.T) {
	y := slices.Repeat([]int{11, 11, 11, 11, 11, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 20)
	c := trainedClassifier(t, make([][]string, len(y)), y, perceptron.WithActivation(perceptron.Sigmoid))
	assert.Equal(t, 11, must(reloaded(t, c).Predict([]string{"new"}))(t))
	plain := trainedClassifier(t, make([]perceptron.Sparse, len(y)), y, perceptron.WithAveraging(false), perceptron.WithMargin(0))
	assert.InDelta(t, 0, leftToRight(must(plain.Scores(perceptron.Sparse{}))(t), slices.Repeat([]float64{1}, 12)), 0, "each step adds and takes 1")
}

func TestOneAndTwoClasses(t *testing.T) {
	c := trainedClassifier(t, [][]string{{"a"}}, []bool{true}, perceptron.WithActivation(perceptron.Sigmoid), perceptron.WithAveraging(false))
	assert.True(t, must(c.Predict([]string{"b"}))(t))
	assert.Equal(t, []float64{1}, must(c.Probabilities(nil))(t))
	assert.False(t, must(c.Update([]string{"b"}, false))(t), "the new class joins at zero, and wins the tie")
	assert.Equal(t, []bool{false, true}, c.Classes())
	scores := must(c.Scores([]string{"b"}))(t)
	assert.Positive(t, scores[0])
	assert.Equal(t, -scores[0], scores[1])
	assert.InDelta(t, 1/(1+math.Exp(-2*scores[0])), must(c.Probabilities([]string{"b"}))(t)[0], 1e-15)
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	var x [][]string
	var y []string
	for i := range 6000 {
		x, y = append(x, []string{"coin"}), append(y, string("aaaaaabbbc"[i%10]))
	}
	c := trainedClassifier(t, x, y, perceptron.WithActivation(perceptron.Sigmoid))
	assert.InDeltaSlice(t, []float64{0.6, 0.3, 0.1}, must(c.Probabilities(x[0]))(t), 0.05)
	c = trainedClassifier(t, x, y, perceptron.WithActivation(perceptron.Sigmoid), perceptron.WithBalancedClasses())
	assert.InDeltaSlice(t, []float64{1. / 3, 1. / 3, 1. / 3}, must(c.Probabilities(x[0]))(t), 0.05)
	refused(t, errorOf(trainedClassifier(t, x, y).Probabilities(x[0])), perceptron.ErrOption, "WithActivation(Sigmoid)")
}

func TestWeightsGiveTheScores(t *testing.T) {
	for _, classes := range []int{2, 3} {
		x, y := gaussian(3, 300, 4, classes)
		for _, row := range x {
			row[1] *= 1000
		}
		c := trainedClassifier(t, x, y)
		for k, class := range c.Classes() {
			features, score, err := c.Weights(class)
			require.NoError(t, err)
			for i, f := range features {
				score += f.Weight * x[0][f.Index]
				assert.InEpsilon(t, []float64{1, 1000, 1, 1}[f.Index], f.Strength/f.Weight, 0.15)
				assert.True(t, i == 0 || f.Strength <= features[i-1].Strength)
			}
			assert.InDelta(t, must(c.Scores(x[0]))(t)[k], score, 1e-9)
		}
		_, _, err := c.Weights(7)
		refused(t, err, perceptron.ErrTarget, "no class 7")
	}
}

func TestUnknownAndRepeatedFeatures(t *testing.T) {
	c := trainedClassifier(t, [][]string{{"a", "b"}, {"c", "d"}}, []int{0, 1}, perceptron.WithMaxFeatures(3), perceptron.WithBiasPadding(false))
	score := func(names ...string) float64 { return must(c.Scores(names))(t)[1] }
	assert.Positive(t, score("c"))
	assert.Equal(t, 2*score("c"), score("c", "d", "never", "c"))

	// Rows past the cap, and past the room for looking them up once, are still learned.
	x, y := gaussian(4, 1500, 200, 2)
	assert.Equal(t, allScores(t, x, y, asSparse), allScores(t, x, y, asHashed))
	cut := mapped(x, func(row []float64) perceptron.Sparse { return asHashed(row[:150]) })
	capped := trainedClassifier(t, mapped(x, asHashed), y, perceptron.WithMaxFeatures(150))
	assert.Equal(t, must(trainedClassifier(t, cut, y).Scores(cut[0]))(t), must(capped.Scores(asHashed(x[0])))(t))
}

func TestValidationKeepsTheBestEpoch(t *testing.T) {
	x, y := gaussian(5, 300, 40, 3)
	c := must(perceptron.NewClassifier[[]float64, float64](perceptron.WithAveraging(false)))(t)
	best, since, want := 1.0, 0, ""
	must(c.Train(x, y, perceptron.WithValidation(0.2), perceptron.WithProgress(func(p perceptron.Progress) error {
		since++
		if p.ValidationError < best {
			since = 0
		}
		if p.ValidationError <= best {
			best, want = p.ValidationError, saved(t, c)
		}
		assert.InDelta(t, math.Round(60*p.ValidationError), 60*p.ValidationError, 1e-9, "60 rows are held out")
		return nil
	})))(t)
	assert.Equal(t, 5, since)
	assert.Equal(t, want, saved(t, c))
	refused(t, errorOf(c.Train(x[:2], y[:2], perceptron.WithValidation(0.1))), perceptron.ErrOption, "holds out none")
}

func TestClassifierRefusesBadInput(t *testing.T) {
	dense := must(perceptron.NewClassifier[[]float32, float64]())(t)
	refused(t, errorOf(dense.Predict([]float32{1})), perceptron.ErrNotTrained, "Train")
	fresh := saved(t, dense)
	nan := math.NaN()
	refused(t, errorOf(dense.Train([][]float32{{1, 2}, {3}}, []float64{0, 1})), perceptron.ErrShape, "row 1 has 1 columns")
	refused(t, errorOf(dense.Train([][]float32{{}}, []float64{0})), perceptron.ErrShape, "no columns")
	refused(t, errorOf(dense.Train([][]float32{{1}, {float32(nan)}}, []float64{0, 1})), perceptron.ErrNotFinite, "row 1, column 0")
	refused(t, errorOf(dense.Train([][]float32{{1}, {2}}, []float64{0, nan})), perceptron.ErrNotFinite, "row 1")
	refused(t, errorOf(dense.Update([]float32{1}, 0.5)), perceptron.ErrTarget, "Perceptron", "Identity")
	assert.Equal(t, fresh, saved(t, dense))
	assert.Empty(t, dense.Classes())

	good := perceptron.Sparse{Indices: []uint32{1, 1 << 31}, Values: []float64{1, 2}}
	sparse := trainedClassifier(t, []perceptron.Sparse{good, {}}, []string{"a", "b"}, perceptron.WithMaxFeatures(3))
	before := saved(t, sparse)
	for _, c := range []struct {
		x    perceptron.Sparse
		kind error
		text string
	}{
		{perceptron.Sparse{Indices: []uint32{7}}, perceptron.ErrShape, "1 indices and 0 values"},
		{perceptron.Sparse{Indices: []uint32{1}, Values: []float64{nan}}, perceptron.ErrNotFinite, "column 1 is NaN"},
		{perceptron.Sparse{Indices: []uint32{7, 8}, Values: []float64{1, math.Inf(1)}}, perceptron.ErrNotFinite, "column 8 is +Inf"},
	} {
		refused(t, errorOf(sparse.Train([]perceptron.Sparse{good, c.x}, []string{"c", "d"})), c.kind, "row 1", c.text)
		refused(t, errorOf(sparse.PredictBatch([]perceptron.Sparse{good, c.x})), c.kind, "row 1", c.text)
		refused(t, errorOf(sparse.Update(c.x, "c")), c.kind, c.text)
		refused(t, errorOf(sparse.Predict(c.x)), c.kind, c.text)
		refused(t, errorOf(sparse.Scores(c.x)), c.kind, c.text)
	}
	refused(t, errorOf(sparse.Update(perceptron.Sparse{Indices: []uint32{9}, Values: []float64{1e200}}, "c")), perceptron.ErrDiverged, "1e+200")
	assert.Equal(t, before, saved(t, sparse))

	for _, c := range []*perceptron.Classifier[[]string, int]{nil, {}} {
		_, _, err := c.Weights(0)
		for _, err := range []error{
			err, errorOf(c.Train(nil, nil)), errorOf(c.Update(nil, 0)), errorOf(c.Predict(nil)),
			errorOf(c.PredictBatch(nil)), errorOf(c.Probabilities(nil)), errorOf(c.Clone().Scores(nil)),
		} {
			refused(t, err, perceptron.ErrNotTrained, "NewClassifier")
		}
	}
}
