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

// uneven has overlapping classes, of which each but the first has the given share of the rows.
func uneven(seed uint64, rows int, shares ...float64) table {
	d, random := plane(seed, rows), seeded(seed+100)
	for i, row := range d.x {
		d.y[i] = 0
		for k, left := 0, random.Float64(); k < len(shares) && left >= 0; k++ {
			left -= shares[k]
			if left < 0 {
				d.y[i] = float64(k + 1)
				row[k] += 1.5
			}
		}
	}
	return d
}

func (p pupil[X]) meanProbabilities(d table) []float64 {
	means := make([]float64, len(p.Classes()))
	for _, row := range d.x {
		for k, probability := range must(p.Probabilities(p.form(row)))(p.t) {
			means[k] += probability / float64(len(d.x))
		}
	}
	return means
}

func (p pupil[X]) calibrate(d table) pupil[X] {
	require.NoError(p.t, p.Calibrate(mapped(d.x, p.form), d.y))
	return p
}

func (p pupil[X]) recall(d table, class int) float64 {
	return must(perceptron.Evaluate(d.y, must(p.PredictBatch(mapped(d.x, p.form)))(p.t)))(p.t).Classes[class].Recall
}

func (d table) shares(classes int) []float64 {
	shares := make([]float64, classes)
	for _, class := range d.y {
		shares[int(class)] += 1 / float64(len(d.y))
	}
	return shares
}

func TestCalibrationGivesEachClassItsShare(t *testing.T) {
	for _, shares := range [][]float64{{0.1}, {0.03, 0.03}, {0.3, 0.1, 0.05, 0.01}} {
		data, held := uneven(1, 1500, shares...), uneven(2, 600, shares...)
		for name, opts := range map[string]options{
			"Step": nil, "Sigmoid": {sigmoid}, "balanced": {balanced}, "a kernel": {withKernel},
			"a balanced kernel": {withKernel, balanced}, "no bias": {perceptron.WithBiasPadding(false)},
		} {
			p := newPupil(t, asDense, opts...).train(data)
			before := must(p.PredictBatch(held.x))(t)
			assert.InDeltaSlice(t, held.shares(len(shares)+1), p.calibrate(held).meanProbabilities(held), 0.01, name)
			if slices.Contains([]string{"balanced", "a balanced kernel", "no bias"}, name) {
				assert.Equal(t, before, must(p.PredictBatch(held.x))(t), name)
				continue
			}
			for i, predicted := range must(reloaded(t, p.Classifier).PredictBatch(held.x[:100]))(t) {
				probabilities := must(p.Probabilities(held.x[i]))(t)
				require.Equal(t, slices.Max(probabilities), probabilities[int(predicted)], name)
			}
		}
	}
}

func TestARowOfUnknownWordsGetsTheShares(t *testing.T) {
	var x [][]string
	var y []string
	for i := range 1000 {
		class := []string{"misc", "misc", "misc", "bill", "ship"}[i%5]
		x, y = append(x, []string{fmt.Sprint(class, i%7), fmt.Sprint("w", i%11)}), append(y, class)
	}
	unknown := []string{"unheard"}
	for _, opts := range []options{{balanced}, {sigmoid}, nil} {
		c := trainedClassifier(t, x[:800], y[:800], opts...)
		require.NoError(t, c.Calibrate(x[800:], y[800:]))
		assert.InDeltaSlice(t, []float64{0.2, 0.6, 0.2}, must(reloaded(t, c).Probabilities(unknown))(t), 0.01)
		if opts != nil {
			continue
		}
		assert.Equal(t, "misc", must(c.Predict(unknown))(t))
		_, base, err := c.Explain(unknown, "misc")
		require.NoError(t, err)
		assert.Equal(t, must(c.Top(unknown, 1))(t)[0].Score, base)
		must(c.Update(x[0], "typo"))(t)
		assert.InDeltaSlice(t, []float64{0.2, 0.6, 0.2, 0}, must(reloaded(t, c).Probabilities(unknown))(t), 0.01)
		taught := c.Clone()
		require.NoError(t, updateEach(make([][]string, 20), slices.Repeat([]string{"bill"}, 20), taught.Update))
		assert.Equal(t, []string{"bill", "misc"}, []string{must(taught.Predict(nil))(t), must(c.Predict(nil))(t)})
		require.NoError(t, c.Correct(nil, "ship"))
		assert.Equal(t, "ship", must(c.Predict(nil))(t))
	}
}

func TestCalibrateIsNotMisledByItsRows(t *testing.T) {
	shares := []float64{0.15, 0.15, 0.15, 0.15}
	data, held := uneven(1, 1500, shares...), uneven(2, 600, shares...)
	p := newPupil(t, asDense).train(data)
	before, wrong := must(p.PredictBatch(data.x))(t), p.wrong(held)
	for _, most := range []float64{0, 3} {
		var some table
		for i, class := range held.y {
			if class <= most {
				some = table{append(some.x, held.x[i]), append(some.y, class)}
			}
		}
		assert.Equal(t, before, must(p.calibrate(some).PredictBatch(data.x))(t), "with no class above %v", most)
	}
	for seed := range uint64(10) {
		atMost(t, 3, pupil[[]float64]{p.Clone(), t, asDense}.calibrate(uneven(10+seed, 25, shares...)).wrong(held)-wrong, "after 25 rows")
	}

	p.calibrate(data) // which five weights a class cannot know by heart
	curved := newPupil(t, asDense, withKernel).train(data)
	refused(t, curved.Calibrate(data.x, data.y), perceptron.ErrOption, "rows of the last Train")
}

func TestCalibrateTakesVeryManyRowsThatTakeTurns(t *testing.T) {
	x, y := slices.Repeat([][]string{{"a"}, {"b"}, {"a"}, {"a"}}, 55_000), slices.Repeat([]int{0, 1}, 110_000)
	c := trainedClassifier(t, x[:1000], y[:1000])
	require.NoError(t, c.Calibrate(x, y))
	assert.InDelta(t, 2.0/3, must(c.Probabilities(x[0]))(t)[0], 0.01)
}

func TestABalancedModelStaysBalanced(t *testing.T) {
	for _, share := range []float64{0.1, 0.01} {
		data, more, test := uneven(1, 5000, share), uneven(2, 20_000, share), uneven(3, 10_000, share)
		for _, a := range bothActivations {
			built := newPupil(t, asDense, perceptron.WithActivation(a), balanced)
			trained := newPupil(t, asDense, perceptron.WithActivation(a)).train(data, balanced)
			trained.Classifier = reloaded(t, trained.Classifier)
			recall, wrong := trained.recall(test, 1), trained.wrong(test)
			require.Greater(t, recall, 0.6)
			for _, p := range []pupil[[]float64]{built.stream(more), trained.calibrate(uneven(4, 1000, share)).stream(more)} {
				atMost(t, 0.1, recall-p.recall(test, 1), a, share, "recall lost")
				atMost(t, 6, p.wrong(test)-wrong, a, share, "error gained")
			}
			atMost(t, share/2, math.Abs(trained.meanProbabilities(test)[1]-share), a, share, "mean probability")
			assert.Less(t, trained.train(data).stream(more).recall(test, 1), 0.5, "until it is trained without")
		}
	}

	data, test := uneven(1, 10_000, 0.1), uneven(3, 3000, 0.1)
	p := newPerceptron(t, 5, sigmoid, balanced)
	require.NoError(t, updateEach(data.x, data.y, p.Update))
	assert.InDelta(t, 0.5, must(p.Predict([]float64{0.75, 0, 0, 0, 0}))(t), 0.1, "half way between the classes")
	assert.Len(t, must(reloaded(t, p).PredictBatch(test.x))(t), 3000)
}

func TestTheTextbookKindsTakeEveryUpdateAlike(t *testing.T) {
	d := uneven(1, 500, 0.1)
	pinned := options{perceptron.WithScaling(false), perceptron.WithAveraging(false), perceptron.WithMargin(1), perceptron.WithEpochs(1)}
	assert.Equal(t, digest(t, newPupil(t, asDense, pinned...).stream(d).Classifier), digest(t, newPupil(t, asDense, append(pinned, balanced)...).stream(d).Classifier))
	plain, weighted := newPerceptron(t, 5), newPerceptron(t, 5, balanced)
	require.NoError(t, updateEach(d.x, d.y, plain.Update))
	require.NoError(t, updateEach(d.x, d.y, weighted.Update))
	assert.Equal(t, plain.Weights(), weighted.Weights())
}

func TestAMistypedLabelTakesNextToNothing(t *testing.T) {
	for _, shares := range [][]float64{{0.1}, {0.3, 0.2}} {
		data, held, test := uneven(1, 2000, shares...), uneven(2, 500, shares...), uneven(3, 1000, shares...)
		for name, opts := range map[string]options{"Sigmoid": {sigmoid}, "Step": nil, "a kernel": {withKernel}, "balanced": {sigmoid, balanced}} {
			p := newPupil(t, asDense, opts...).train(data)
			if name != "Sigmoid" {
				p.calibrate(held)
			}
			before, wrong := p.meanProbabilities(test), p.wrong(test)
			p.stream(table{data.x[:1], []float64{7}})
			assert.InDeltaSlice(t, append(before, 0), p.meanProbabilities(test), 0.005, name)
			atMost(t, 0.5, p.wrong(test)-wrong, name, "at once")
			assert.Less(t, p.stream(held).meanProbabilities(test)[len(before)], 0.005, name)
			assert.NotContains(t, must(p.PredictBatch(test.x[:200]))(t), 7.0, name)
		}
		for _, a := range bothActivations {
			p := newPupil(t, asDense, perceptron.WithActivation(a)).train(data)
			wrong := p.wrong(test)
			atMost(t, 1, p.train(table{data.x[:1], []float64{7}}).wrong(test)-wrong, a, "in a Train")
		}
	}
}

func TestARealNewClassIsSoonHeldBackNoMore(t *testing.T) {
	p := newPupil(t, asDense, sigmoid).train(uneven(1, 5000, 0.3))
	require.Contains(t, saved(t, p.stream(uneven(2, 30, 0.3, 0.3))), "held_back")
	require.NotContains(t, saved(t, p.stream(uneven(3, 300, 0.3, 0.3))), "held_back")
}

func TestANewClassIsStillReleasedAfterAMerge(t *testing.T) {
	p := newPupil(t, asDense, sigmoid).train(uneven(1, 5000, 0.3)).stream(uneven(2, 30, 0.3, 0.3))
	require.NoError(t, p.Merge(trainShards(p, dealt(uneven(3, 200, 0.3), 2))...))
	assert.Contains(t, saved(t, p), "held_back")
}

func TestAFewMistypedLabelsSpareABalancedModel(t *testing.T) {
	p, test, typos := newPupil(t, asDense, balanced).train(uneven(1, 10_000, 0.4)), uneven(2, 2000, 0.4), uneven(3, 30, 0.4)
	copy(typos.y, []float64{77, 77, 77})
	before := p.wrong(test)
	atMost(t, 3, p.train(typos).wrong(test)-before)
}

func TestSmallTrainsKeepAModelBalanced(t *testing.T) {
	test := uneven(3, 5000, 0.05)
	for _, a := range bothActivations {
		p := newPupil(t, asDense, perceptron.WithActivation(a), balanced).train(uneven(1, 2000, 0.05))
		recall := p.recall(test, 1)
		atMost(t, 0.1, recall-p.inBatches(uneven(2, 3000, 0.05), 5).recall(test, 1), a)
	}
}

func TestASmallTrainTeachesAnOldModelANewClass(t *testing.T) {
	// The average of 200,000 steps would all but ignore the next thousand, if its clock were not set back.
	clusters := func(seed uint64, rows, classes int) table {
		d := plane(seed, rows)
		for i, row := range d.x {
			row[i%classes] += 6
			d.y[i] = float64(i % classes)
		}
		return d
	}
	for _, a := range bothActivations {
		p := newPupil(t, asDense, perceptron.WithActivation(a)).train(clusters(1, 20_000, 3)).train(clusters(2, 120, 4))
		atMost(t, 3, p.wrong(clusters(3, 1000, 4)), a)
	}
}
