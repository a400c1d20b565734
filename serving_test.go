package perceptron_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func TestCalibratedConfidenceMatchesAccuracy(t *testing.T) {
	for _, classes := range []int{2, 6} {
		x, y := gaussian(1, 6000, 10, classes)
		c := trainedClassifier(t, x[:2000], y[:2000])
		assert.Zero(t, must(c.Top(x[0], 1))(t)[0].Probability)
		require.NoError(t, c.Calibrate(x[2000:3000], y[2000:3000]))
		confidence := 0.0
		for _, row := range x[3000:] {
			p, top := must(c.Probabilities(row))(t), must(c.Top(row, 3))(t)
			require.InDelta(t, 1, leftToRight(p, slices.Repeat([]float64{1}, classes)), 1e-12)
			require.Equal(t, must(c.Predict(row))(t), top[0].Label)
			require.Equal(t, slices.Max(p), top[0].Probability)
			confidence += top[0].Probability / 3000
		}
		assert.InDelta(t, accuracy(t, c, x[3000:], y[3000:]), confidence, 0.04)

		must(c.Update(x[0], y[0]))(t)
		require.NoError(t, c.Correct(x[1], must(c.Predict(x[1]))(t)))
		require.NoError(t, c.Prune(9))
		assert.Equal(t, must(c.Probabilities(x[0]))(t), must(reloaded(t, c).Probabilities(x[0]))(t))

		before := saved(t, c)
		refused(t, errorOf(c.Train(x[:2], []float64{0, 0.5})), perceptron.ErrTarget)
		refused(t, c.Calibrate(x[:2], []float64{0, 9}), perceptron.ErrTarget, "row 1", "9")
		refused(t, c.Calibrate([][]float64{x[0], nil}, y[:2]), perceptron.ErrShape, "row 1")
		refused(t, c.Calibrate(nil, nil), perceptron.ErrShape)
		assert.Equal(t, before, saved(t, c))

		must(c.Train(x[:10], y[:10]))(t)
		refused(t, errorOf(reloaded(t, c).Probabilities(x[0])), perceptron.ErrOption, "Calibrate again")
		refused(t, errorOf(c.Top(x[0], 1)), perceptron.ErrOption, "Calibrate again")
	}
	two := trainedClassifier(t, gateInputs, andTargets)
	refused(t, two.Calibrate(gateInputs[:3], andTargets[:3]), perceptron.ErrTarget, "both classes")
}

func TestTopIsTheSortedScores(t *testing.T) {
	x, y := gaussian(1, 100, 6, 30)
	c := trainedClassifier(t, mapped(x[:50], asNamed), y[:50], perceptron.WithAveraging(false), perceptron.WithEpochs(1)) // with many ties
	must(c.Update(nil, -1))(t)
	for i, row := range mapped(x, asNamed) {
		var want []perceptron.Guess[float64]
		for k, score := range must(c.Scores(row))(t) {
			want = append(want, perceptron.Guess[float64]{Label: c.Classes()[k], Score: score})
		}
		slices.SortStableFunc(want, func(a, b perceptron.Guess[float64]) int { return cmp.Compare(b.Score, a.Score) })
		require.Equal(t, want[:min(1+i%35, len(want))], must(c.Top(row, 1+i%35))(t))
		require.Equal(t, want[0].Label, must(c.Predict(row))(t))
	}
	refused(t, errorOf(c.Top(nil, 0)), perceptron.ErrOption, "got 0")
}

func checkCorrections[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) {
	for _, classes := range []int{2, 7} {
		x, y := gaussian(1, 300, 12, classes)
		rows := mapped(x, func(row []float64) X { return form(append(row[:11:11], 1e9+row[11])) })
		c := must(perceptron.NewClassifier[X, float64](opts...))(t)
		require.NoError(t, c.Correct(rows[0], y[0]))
		must(c.Train(rows, y))(t)
		taken := 0
		for i, row := range rows[:60] {
			label := float64(i % (classes + 1)) // which is at last a new one
			before := saved(t, c)
			if err := c.Correct(row, label); err != nil {
				_, isText := any(row).([]string)
				require.False(t, isText)
				refused(t, err, perceptron.ErrTarget, "too much like others")
				require.Equal(t, before, saved(t, c))
				continue
			}
			taken++
			require.Equal(t, label, must(reloaded(t, c).Predict(row))(t))
			require.Equal(t, label, must(c.Clone().Update(row, label))(t), "the running weights agree")
		}
		require.Positive(t, taken)
	}
}

func TestACorrectionTakesAtOnce(t *testing.T) {
	for _, opts := range []options{nil, {perceptron.WithActivation(perceptron.Sigmoid)}, {perceptron.WithAveraging(false), perceptron.WithScaling(false)}} {
		checkCorrections(t, asDense, opts...)
		checkCorrections(t, asHashed, opts...)
		checkCorrections(t, asRecord, opts...)
		checkCorrections(t, func(row []float64) []string { return slices.Repeat(asNamed(row), 2) }, opts...)
	}
	c := trainedClassifier(t, [][]string{{"a"}, {"b"}}, []int{0, 1}, perceptron.WithBiasPadding(false))
	before := saved(t, c)
	refused(t, c.Correct(nil, 1), perceptron.ErrShape, "no feature")
	assert.Equal(t, before, saved(t, c))
}

// changedBy returns the greatest percentage of answers that one correction
// of a wrong answer changes, and how many of those that it tried were taken.
func changedBy[X perceptron.Input, L perceptron.Label](t *testing.T, c *perceptron.Classifier[X, L], x []X, y []L, tries int) (worst float64, taken int) {
	before := must(c.PredictBatch(x))(t)
	var changed []float64
	for i := 0; i < len(x) && tries > 0; i++ {
		if before[i] == y[i] {
			continue
		}
		tries--
		corrected := c.Clone()
		if err := corrected.Correct(x[i], y[i]); err != nil {
			refused(t, err, perceptron.ErrTarget, "too much like others")
			continue
		}
		changed = append(changed, 100*(1-accuracy(t, corrected, x, before)))
	}
	require.NotEmpty(t, changed)
	return slices.Max(changed), len(changed)
}

// customers are one in ten of class 1, with much overlap.
func customers(seed uint64, rows int) table {
	return generate(seed, rows, 3, func(v []float64, noise float64) bool {
		if noise > 1.28 {
			v[0], v[1] = v[0]+1, v[1]-1
		}
		return noise > 1.28
	})
}

func checkTableCorrections[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) {
	d := customers(1, 1500)
	opening := table{d.x[:5], d.y[:5]}
	for _, p := range []pupil[X]{newPupil(t, form, opts...).train(d), newPupil(t, form, opts...).train(opening).stream(d)} {
		worst, _ := changedBy(t, p.Classifier, mapped(d.x, form), d.y, 60)
		atMost(t, 5, worst, p)
	}
}

func TestACorrectionOfATableChangesFewAnswers(t *testing.T) {
	for _, opts := range []options{nil, {sigmoid}, {perceptron.WithScaling(false)}} {
		checkTableCorrections(t, asDense, opts...)
		checkTableCorrections(t, asHashed, opts...)
		checkTableCorrections(t, asRecord, opts...)
	}
	checkTableCorrections(t, asDense, withKernel)

	d := customers(1, 1500)
	x := mapped(d.x, asRecord)
	c := trainedClassifier(t, x, d.y)
	for i := range x {
		x[i]["account"] = fmt.Sprint("a", i)
	}
	worst, taken := changedBy(t, c, x, d.y, 60)
	assert.Equal(t, 60, taken, "a row that has a feature of its own")
	atMost(t, 5, worst)
}

func TestACorrectionAllowsForTheErrorOfItsSample(t *testing.T) {
	for seed := range uint64(40) {
		d := customers(seed, 1500)
		c := trainedClassifier(t, d.x, d.y, perceptron.WithSeed(seed), perceptron.WithActivation(bothActivations[seed%2]))
		worst, _ := changedBy(t, c, d.x, d.y, 600)
		atMost(t, 5, worst, seed)
	}
}

func TestACorrectionKnowsATableInDisguise(t *testing.T) {
	d := customers(1, 1500)
	pruned := newPupil(t, asRecord).train(d)
	require.NoError(t, pruned.Prune(1))
	worst, _ := changedBy(t, pruned.Classifier, mapped(d.x, asRecord), d.y, 200)
	atMost(t, 5, worst, "pruned")

	x := mapped(d.x, asSparse)
	for i := range x {
		x[i] = perceptron.Sparse{Indices: append(x[i].Indices, uint32(3+i%200)), Values: append(x[i].Values, 1)}
	}
	worst, _ = changedBy(t, trainedClassifier(t, x, d.y), x, d.y, 200)
	atMost(t, 5, worst, "beside a category of 200")

	flags := table{mapped(d.x, func(row []float64) []float64 {
		return mapped(row, func(v float64) float64 { return max(0, math.Copysign(1, v)) })
	}), d.y}
	refused(t, curved(t).train(flags).Correct([]float64{0, 1, 0}, 1), perceptron.ErrTarget, "too much like others")
}

func TestACorrectionOfAKernelSparesRowsThatAreAllAlike(t *testing.T) {
	d := customers(1, 1500)
	for i := 0; i < len(d.x); i += 3 {
		d.x[i], d.y[i] = []float64{0, 0, 0}, 0
	}
	c := curved(t).train(d)
	refused(t, c.Correct([]float64{0.001, 0, 0}, 1), perceptron.ErrTarget, "too much like others")
	require.NoError(t, c.Correct([]float64{0.2, 0, 0}, 1))
	assert.Zero(t, must(c.Predict(d.x[0]))(t))
}

func TestALoadedModelOfRecordsIsCorrectedAsItsOriginalIs(t *testing.T) {
	d := customers(1, 330) // whose ids are many features, few of which are saved
	x := mapped(d.x, asRecord)
	for i := range x {
		x[i]["id"] = fmt.Sprint("n", i)
	}
	c := must(perceptron.NewClassifier[record, float64]())(t)
	require.NoError(t, updateEach(x, d.y, c.Update))
	loaded, row := reloaded(t, c), record{"c0": 1, "tags": []string{"column 0"}, "id": "new"}
	require.Equal(t, c.Correct(row, 1), loaded.Correct(row, 1))
	assert.Equal(t, saved(t, c), saved(t, loaded))
}

func TestACorrectionLeansOnRareWords(t *testing.T) {
	// Every row has the same five words beside its own, and every class has weights for those.
	x, y := topics(3000, 20, 2000)
	for i := range x {
		x[i] = append(x[i], "please", "help", "me", "with", "this")
	}
	c := trainedClassifier(t, x[:2000], y[:2000])
	before := must(c.Scores([]string{"please", "help", "me", "with", "this"}))(t)
	row, label := []string{"please", "help", "me", "with", "this", "rare", "words"}, slices.Index(before, slices.Min(before))
	require.NoError(t, c.Correct(row, label))
	common := must(c.Scores(row[:5]))(t)[label] - before[label]
	assert.Less(t, common, (must(c.Scores(row))(t)[label]-before[label])/4, "five words of seven take under a quarter of the change")
}

func TestCorrectionsSpareOtherRows(t *testing.T) {
	x, y := topics(3000, 20, 2000)
	c := trainedClassifier(t, x[:2000], y[:2000])
	before := accuracy(t, c, x[2020:], y[2020:])
	wrong := mapped(y[2000:2020], func(class int) int { return (class + 1) % 20 })
	for i, label := range wrong {
		require.NoError(t, c.Correct(x[2000+i], label))
	}
	assert.Greater(t, accuracy(t, c, x[2000:2020], wrong), 0.85)
	assert.InDelta(t, before, accuracy(t, c, x[2020:], y[2020:]), 0.005)
}

func allWeights[X perceptron.Input](t *testing.T, c *perceptron.Classifier[X, float64]) (weights map[float64][]perceptron.Feature, biases map[float64]float64, count int) {
	weights, biases = map[float64][]perceptron.Feature{}, map[float64]float64{}
	for _, class := range c.Classes() {
		w, bias, err := c.Weights(class)
		require.NoError(t, err)
		weights[class], biases[class] = w, bias
		count += len(slices.DeleteFunc(slices.Clone(w), func(f perceptron.Feature) bool { return f.Weight == 0 }))
	}
	return weights, biases, count
}

// padded returns rows whose first three columns decide their class, and whose others are far from 0.
func padded(classes int) table {
	x, y := gaussian(1, 1500, 3, classes)
	noise, _ := gaussian(2, 1500, 9, 2)
	for i := range x {
		x[i] = slices.Concat(x[i], noise[i][:5], mapped(noise[i][5:], func(v float64) float64 { return 1000 + v }))
	}
	return table{x, y}
}

func checkPruning[X perceptron.Input](t *testing.T, form func([]float64) X) {
	d := padded(4)
	p := newPupil(t, form).train(d)
	before, size, twin := p.wrong(d), len(saved(t, p)), reloaded(t, p.Classifier)
	require.NoError(t, p.Prune(24))
	require.NoError(t, twin.Prune(24))
	assert.Equal(t, saved(t, p), saved(t, twin))
	_, _, count := allWeights(t, p.Classifier)
	assert.Equal(t, 24, count)
	assert.InDelta(t, before, p.wrong(d), 2.5)
	assert.Less(t, len(saved(t, p)), size*3/4)
	assert.InDelta(t, before, p.train(d).wrong(d), 2.5)
	refused(t, p.Prune(0), perceptron.ErrOption, "got 0")
}

func TestPruneKeepsTheStrongestWeights(t *testing.T) {
	checkPruning(t, asDense)
	checkPruning(t, asHashed)
	checkPruning(t, asNamed)
	checkPruning(t, asRecord)
}

func TestAFullVocabularyHasTheCommonestFeatures(t *testing.T) {
	x, y := [][]string{{"rare", "odd"}, {"a"}, {"b"}, {"a", "once"}, {"b"}}, []int{0, 0, 1, 0, 1}
	limit := perceptron.WithMaxFeatures(2)
	c := trainedClassifier(t, x, y, limit)
	assert.Contains(t, saved(t, c), `"names":["a","b"]`)
	assert.Contains(t, saved(t, trainedClassifier(t, mapped(x, func(names []string) (s perceptron.Sparse) {
		for _, name := range names {
			s.Indices, s.Values = append(s.Indices, uint32(name[0])), append(s.Values, 1)
		}
		return s
	})[:3], y[:3], limit)), `"indices":[111,114]`, "the first of equals")
	records := mapped(x, func(names []string) record { return record{"words": names} })
	assert.Contains(t, saved(t, trainedClassifier(t, records, y, perceptron.WithMaxFeatures(3))), `"values":["a","b"]`)

	must(c.Update([]string{"new"}, 0))(t)
	assert.NotContains(t, saved(t, c), "new")
	require.NoError(t, c.Prune(1))
	must(c.Update([]string{"new"}, 0))(t)
	assert.Contains(t, saved(t, c), "new")
}

func checkSetWeights[X perceptron.Input](t *testing.T, form func([]float64) X) {
	for _, classes := range []int{2, 5} {
		d := padded(classes)
		from, to := newPupil(t, form).train(d), newPupil(t, form)
		weights, biases, _ := allWeights(t, from.Classifier)
		require.NoError(t, to.SetWeights(weights, biases))
		to.Classifier = reloaded(t, to.Classifier)
		for _, row := range mapped(d.x[:50], form) {
			require.Equal(t, must(from.Scores(row))(t), must(to.Scores(row))(t))
		}
		assert.InDelta(t, from.wrong(d), to.stream(d).wrong(d), 4)
	}
}

func TestSetWeightsIsTheInverseOfWeights(t *testing.T) {
	checkSetWeights(t, asDense)
	checkSetWeights(t, asFloat32)
	checkSetWeights(t, asHashed)
	checkSetWeights(t, asNamed)
}

func TestSetWeightsRefusesBadWeights(t *testing.T) {
	type features = []perceptron.Feature
	c := trainedClassifier(t, gateInputs, andTargets, perceptron.WithBiasPadding(false))
	before := saved(t, c)
	set := func(w features, bias float64) error {
		return c.SetWeights(map[float64]features{0: w}, map[float64]float64{1: bias})
	}
	refused(t, set(features{{Weight: math.NaN()}}, 0), perceptron.ErrNotFinite, "class 0")
	refused(t, set(features{{Weight: 1}, {Weight: 2}}, 0), perceptron.ErrShape, "listed twice")
	refused(t, set(features{{Index: -1}}, 0), perceptron.ErrShape, "out of range")
	refused(t, set(features{{Name: "a"}}, 0), perceptron.ErrShape, "has a Name")
	refused(t, set(features{{Index: 1 << 29}}, 0), perceptron.ErrTooLarge)
	refused(t, set(nil, 0), perceptron.ErrShape, "last column")
	refused(t, set(features{{}}, 1), perceptron.ErrOption, "padding is off")
	refused(t, c.SetWeights(nil, nil), perceptron.ErrShape, "two or more")
	refused(t, c.SetWeights(map[float64]features{0.5: nil, 1: nil}, nil), perceptron.ErrTarget)
	refused(t, newPupil(t, asRecord).SetWeights(nil, nil), perceptron.ErrOption, "records")
	assert.Equal(t, before, saved(t, c))

	require.NoError(t, c.SetWeights(map[float64]features{3: {{Index: 2, Weight: 4}}, 5: {{Weight: 1}}}, nil))
	assert.Equal(t, []float64{1.5, -1.5}, must(c.Scores([]float64{1, 1, 1}))(t))
	assert.Equal(t, "Classifier(Step, float64 input, classes [3 5], 2 features)", fmt.Sprint(c))
}
