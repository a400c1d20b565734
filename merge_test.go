package perceptron_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func dealt(d table, n int) []table {
	parts := make([]table, n)
	for i := range d.x {
		parts[i%n] = table{append(parts[i%n].x, d.x[i]), append(parts[i%n].y, d.y[i])}
	}
	return parts
}

func trainShards[X perceptron.Input](p pupil[X], parts []table) []*perceptron.Classifier[X, float64] {
	return mapped(parts, func(part table) *perceptron.Classifier[X, float64] {
		return pupil[X]{p.Clone(), p.t, p.form}.train(part, perceptron.WithEpochs(1), perceptron.WithShardCount(len(parts))).Classifier
	})
}

func checkMerging[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) {
	type classifier = *perceptron.Classifier[X, float64]
	reloaded := func(c classifier) classifier { return decoded[classifier](t, []byte(saved(t, c))) }
	for _, classes := range []int{2, 5} {
		var d table
		d.x, d.y = gaussian(4, 2400, 8, classes)
		training, test := table{d.x[:1400], d.y[:1400]}, table{d.x[1400:], d.y[1400:]}
		var few table // with only the last two classes
		for i, y := range training.y[:100] {
			if y >= float64(classes-2) {
				few = table{append(few.x, d.x[i]), append(few.y, y)}
			}
		}
		parts, p := append(dealt(training, 4), few, table{d.x[:1], d.y[:1]}), newPupil(t, form, opts...)
		for range 6 {
			shards := trainShards(p, parts)
			other, one, files := reloaded(p.Classifier), p.Clone(), mapped(shards, func(s classifier) string { return saved(t, s) })
			require.NoError(t, p.Merge(shards...))
			assert.Equal(t, files, mapped(shards, func(s classifier) string { return saved(t, s) }), "the shards do not change")
			require.NoError(t, one.Merge(shards[0]))
			assert.Equal(t, files[0], saved(t, one), "one shard gives that shard")
			slices.Reverse(shards)
			require.NoError(t, other.Merge(mapped(shards, reloaded)...))
			require.Equal(t, saved(t, p), saved(t, reloaded(other)), "in any order, and through JSON")
		}
		atMost(t, newPupil(t, form, opts...).train(training).wrong(test)+3, p.wrong(test), classes, "classes")
	}
}

func TestMergeOfEachInput(t *testing.T) {
	for name, opts := range map[string]options{
		"Step": nil, "Sigmoid": {perceptron.WithActivation(perceptron.Sigmoid)}, "no bias": {perceptron.WithBiasPadding(false), perceptron.WithScaling(false)},
	} {
		t.Run(name, func(t *testing.T) {
			checkMerging(t, asDense, opts...)
			checkMerging(t, asHashed, opts...)
			checkMerging(t, asNamed, opts...)
			checkMerging(t, asRecord, opts...)
		})
	}
}

// checkOddShards merges shards that are tiny, untouched, streamed, pruned or corrected.
func checkOddShards[X perceptron.Input](t *testing.T, form func([]float64) X) {
	for seed := range uint64(40) {
		random := seeded(seed)
		x, y := gaussian(seed, 60, 5, 2+random.IntN(4))
		p := newPupil(t, form, perceptron.WithAveraging(seed%3 > 0), perceptron.WithActivation([]perceptron.Activation{perceptron.Step, perceptron.Sigmoid}[seed%2]))
		for range 4 {
			var shards []*perceptron.Classifier[X, float64]
			for range random.IntN(4) {
				s, from, n := pupil[X]{p.Clone(), t, form}, random.IntN(55), 1+random.IntN(5)
				switch d := (table{x[from:][:n], y[from:][:n]}); random.IntN(4) {
				case 1:
					s.stream(d)
				case 2:
					require.NoError(t, s.train(d).Prune(3))
				case 3:
					require.NoError(t, s.train(d).Correct(form(x[0]), y[1]))
				}
				shards = append(shards, s.Classifier)
			}
			require.NoError(t, p.Merge(shards...))
			loaded := pupil[X]{decoded[*perceptron.Classifier[X, float64]](t, []byte(saved(t, p))), t, form}
			next := table{x[:random.IntN(3)], y}
			require.Equal(t, saved(t, p.stream(next)), saved(t, loaded.stream(next)), "seed %d", seed)
		}
	}
}

func TestMergeOfOddShardsLoadsAndGoesOn(t *testing.T) {
	checkOddShards(t, asDense)
	checkOddShards(t, asHashed)
	checkOddShards(t, asNamed)
	checkOddShards(t, asRecord)
}

func TestMergeAveragesEachWeightOverTheShardsThatChangedIt(t *testing.T) {
	type weights = map[string][]perceptron.Feature
	given := func(a, b, c, d float64) *perceptron.Classifier[[]string, string] {
		m := must(perceptron.NewClassifier[[]string, string]())(t)
		features := []perceptron.Feature{{Name: "a", Weight: a}, {Name: "b", Weight: b}, {Name: "c", Weight: c}, {Name: "d", Weight: d}}
		require.NoError(t, m.SetWeights(weights{"x": features, "y": nil, "z": nil}, nil))
		return m
	}
	c := given(1, 1, 1, 0)
	require.NoError(t, c.Merge(given(1, 3, 0, 0), given(1, 1, 4, 7), given(1, 1, 1, 0)))
	assert.Equal(t, []float64{1, 3, 2, 7}, mapped([]string{"a", "b", "c", "d"}, func(name string) float64 { return must(c.Scores([]string{name}))(t)[0] }))
}

func TestMergeCountsNothingTwice(t *testing.T) {
	var d table
	d.x, d.y = gaussian(1, 300, 4, 3)
	p := newPupil(t, asDense).train(d, perceptron.WithEpochs(2))
	require.NoError(t, p.Merge(trainShards(p, dealt(d, 3))...))
	assert.Contains(t, saved(t, p), `"steps":900`)
	assert.Contains(t, saved(t, p), `"columns":{"rows":600`)
}

func TestMergeKeepsBiasesInStepWithAColumnThatOneShardSeesVary(t *testing.T) {
	var d table
	d.x, d.y = gaussian(1, 2000, 4, 2)
	for i := range d.x {
		d.x[i] = append(d.x[i], 1e6)
		if i%40 == 0 {
			d.x[i][4]++
		}
	}
	p := newPupil(t, asDense)
	require.NoError(t, p.Merge(trainShards(p, dealt(d, 4))...))
	atMost(t, newPupil(t, asDense).train(d).wrong(d)+3, p.wrong(d))
}

func TestMergeKeepsToMaxFeatures(t *testing.T) {
	c := trainedClassifier(t, [][]string{{"old"}, {}}, []int{0, 1}, perceptron.WithMaxFeatures(3))
	require.NoError(t, c.Merge(mapped([]string{"a", "b", "c"}, func(own string) *perceptron.Classifier[[]string, int] {
		shard := c.Clone()
		must(shard.Train([][]string{{own, "shared"}, {}}, []int{0, 1}))(t)
		return shard
	})...))
	assert.Contains(t, saved(t, c), `"names":["a","old","shared"]`)
}

func TestMergeRefusesStrangersUnchanged(t *testing.T) {
	var d table
	d.x, d.y = gaussian(1, 200, 4, 3)
	p := newPupil(t, asDense).train(d)
	before, good := saved(t, p), trainShards(p, dealt(d, 2))[0]
	refused(t, p.Merge(good, newPupil(t, asDense, perceptron.WithSeed(1)).train(d).Classifier), perceptron.ErrOption, "shard 1", "seed")
	refused(t, p.Merge(newPupil(t, asDense).Classifier, good), perceptron.ErrOption, "shard 0", "0 steps")
	wider := newPupil(t, func(x []float64) []float64 { return append(x[:4:4], 1) }).train(d, perceptron.WithEpochs(20))
	refused(t, p.Merge(good, wider.Classifier), perceptron.ErrShape, "4 columns")
	require.Error(t, p.Merge(good, nil))
	assert.Equal(t, before, saved(t, p))
	curved := newPupil(t, asDense, perceptron.WithKernel())
	refused(t, curved.Merge(curved.Clone()), perceptron.ErrOption, "WithKernel")

	records := must(perceptron.NewClassifier[record, int]())(t)
	refused(t, records.Merge(trainedClassifier(t, []record{{"a": 1.5}, {"a": 2.5}}, []int{0, 1}),
		trainedClassifier(t, []record{{"A": "x"}, {"A": "x"}, {"A": "y"}}, []int{0, 0, 1})), perceptron.ErrShape, "quantity", "category")
}

// BenchmarkMerge joins shards of a model that has a million features.
func BenchmarkMerge(b *testing.B) {
	x, y := sparseRows(1<<14, 64, 1<<20, 2)
	rows := mapped(x, names)
	c := trainedClassifier(b, rows, y, perceptron.WithEpochs(1))
	for _, n := range []int{8, 64} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			shards, start := make([]*perceptron.Classifier[[]string, int], n), liveBytes()
			for i := range shards {
				shards[i] = c.Clone()
				must(shards[i].Train(rows[i*len(x)/n:][:len(x)/n], y[:len(x)/n], perceptron.WithEpochs(1)))(b)
			}
			size, peak := liveBytes()-start, 0.0
			for b.Loop() {
				peak = peakBytes(func() { require.NoError(b, c.Clone().Merge(shards...)) })
			}
			b.ReportMetric(size/1e6, "MB-of-shards")
			b.ReportMetric(peak/1e6, "MB-more")
		})
	}
}
