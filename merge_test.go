package perceptron_test

import (
	"encoding/json"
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
	given := func(a, b, c, d float64) *perceptron.Classifier[[]string, string] {
		m := must(perceptron.NewClassifier[[]string, string]())(t)
		features := []perceptron.Feature{{Name: "a", Weight: a}, {Name: "b", Weight: b}, {Name: "c", Weight: c}, {Name: "d", Weight: d}}
		require.NoError(t, m.SetWeights(map[string][]perceptron.Feature{"x": features, "y": nil, "z": nil}, nil))
		return asVersion2(t, m)
	}
	c := given(1, 1, 1, 0)
	require.NoError(t, c.Merge(given(1, 3, 0, 0), given(1, 1, 4, 7), given(1, 1, 1, 0)))
	assert.Equal(t, []float64{1, 3, 2, 7}, mapped([]string{"a", "b", "c", "d"}, func(name string) float64 { return must(c.Scores([]string{name}))(t)[0] }))
}

// asVersion2 returns a model as it loads from a file that has none of the keys of version 3.
func asVersion2[X perceptron.Input, L perceptron.Label](t *testing.T, c *perceptron.Classifier[X, L]) *perceptron.Classifier[X, L] {
	file := decoded[map[string]json.RawMessage](t, []byte(saved(t, c)))
	training := decoded[map[string]json.RawMessage](t, file["training"])
	for _, key := range []string{"lineage", "class_rows", "narrow_lead", "last_train"} {
		delete(training, key)
	}
	file["version"], file["training"] = json.RawMessage("2"), must(json.Marshal(training))(t)
	return decoded[*perceptron.Classifier[X, L]](t, must(json.Marshal(file))(t))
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
	refused(t, newPupil(t, asDense).Merge(good, wider.Classifier), perceptron.ErrShape, "5 columns")
	require.Error(t, p.Merge(good, nil))
	assert.Equal(t, before, saved(t, p))
	curved := newPupil(t, asDense, perceptron.WithKernel())
	refused(t, curved.Merge(curved.Clone()), perceptron.ErrOption, "WithKernel")

	records := must(perceptron.NewClassifier[record, int]())(t)
	refused(t, records.Merge(trainedClassifier(t, []record{{"a": 1.5}, {"a": 2.5}}, []int{0, 1}),
		trainedClassifier(t, []record{{"A": "x"}, {"A": "x"}, {"A": "y"}}, []int{0, 0, 1})), perceptron.ErrShape, "quantity", "category")
}

func TestMergeRefusesShardsOfAnEarlierModel(t *testing.T) {
	data, more := plane(1, 400), plane(2, 200)
	for name, change := range map[string]func(p pupil[[]float64], shard *perceptron.Classifier[[]float64, float64]) error{
		"Merge": func(p pupil[[]float64], shard *perceptron.Classifier[[]float64, float64]) error {
			return p.Merge(shard)
		},
		"Correct": func(p pupil[[]float64], _ *perceptron.Classifier[[]float64, float64]) error {
			return p.Correct(data.x[0], data.y[0])
		},
		"Prune": func(p pupil[[]float64], _ *perceptron.Classifier[[]float64, float64]) error { return p.Prune(2) },
		"Calibrate": func(p pupil[[]float64], _ *perceptron.Classifier[[]float64, float64]) error {
			return p.Calibrate(more.x, more.y)
		},
		"Update": func(p pupil[[]float64], _ *perceptron.Classifier[[]float64, float64]) error {
			return errorOf(p.Update(more.x[0], more.y[0]))
		},
		"Train": func(p pupil[[]float64], _ *perceptron.Classifier[[]float64, float64]) error {
			return errorOf(p.Train(more.x[:2], more.y[:2]))
		},
	} {
		p := newPupil(t, asDense).train(data)
		shards := trainShards(p, dealt(data, 2))
		streamed := pupil[[]float64]{p.Clone(), t, asDense}.stream(plane(3, 1000)).Classifier
		require.NoError(t, p.Clone().Merge(append(shards, streamed)...))
		require.NoError(t, change(p, shards[0]), name)
		before := saved(t, p)
		for _, shard := range []*perceptron.Classifier[[]float64, float64]{shards[1], streamed} {
			refused(t, reloaded(t, p.Classifier).Merge(shard), perceptron.ErrOption, "as it now is")
			refused(t, p.Merge(shard, shard), perceptron.ErrOption, "as it now is")
		}
		assert.Equal(t, before, saved(t, p))
	}
}

func checkLoneUpdates[X perceptron.Input](t *testing.T, oneHot func(int) X) {
	c := trainedClassifier(t, []X{oneHot(0), oneHot(1)}, []int{0, 1})
	must(c.Update(oneHot(0), 0))(t)
	shard := c.Clone()
	must(c.Update(oneHot(12), 1))(t)
	must(shard.Update(oneHot(13), 1))(t)
	refused(t, c.Merge(shard), perceptron.ErrOption, "as it now is")
}

func TestMergeTellsUpdatesApartThatDifferInOneFeature(t *testing.T) {
	oneHot := func(j int) []float64 { return slices.Replace(make([]float64, 20), j, j+1, 1) }
	checkLoneUpdates(t, oneHot)
	checkLoneUpdates(t, func(j int) perceptron.Sparse { return asSparse(oneHot(j)) })
	checkLoneUpdates(t, func(j int) []string { return asNamed(oneHot(j)) })
	checkLoneUpdates(t, func(j int) record { return record{"shop": fmt.Sprint("s", j)} })
}

func TestVersion2FilesStillMerge(t *testing.T) {
	data := plane(1, 400)
	p := newPupil(t, asDense).train(data)
	shards := mapped(trainShards(p, dealt(data, 2)), func(s *perceptron.Classifier[[]float64, float64]) *perceptron.Classifier[[]float64, float64] {
		return asVersion2(t, s)
	})
	old := pupil[[]float64]{asVersion2(t, p.Classifier), t, asDense}
	require.NoError(t, old.Clone().Merge(shards...))
	require.NoError(t, old.Clone().Merge(trainShards(old, dealt(data, 2))...))
	refused(t, old.Merge(newPupil(t, asDense).train(plane(2, 2000)).Classifier), perceptron.ErrOption, "as it now is")
	require.NoError(t, old.Merge(shards[0]))
	refused(t, old.Merge(shards[1]), perceptron.ErrOption, "as it now is")
}

func checkUnequalShards[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) {
	for _, classes := range []int{2, 5} {
		x, y := gaussian(1, 3000, 12, classes)
		test, worst := table{x[2500:], y[2500:]}, 0.0
		p := newPupil(t, form, opts...)
		large := trainShards(p, []table{{x[:2000], y[:2000]}, {x[:1], y[:1]}})[0]
		for from := 2000; from < 2500; from += 50 {
			merged := pupil[X]{p.Clone(), t, form}
			small := mapped([]int{2, 3, 5, 20}, func(n int) table { return table{x[from+n:][:n], y[from+n:][:n]} })
			require.NoError(t, merged.Merge(append(trainShards(p, small), large)...))
			worst = max(worst, merged.wrong(test))
		}
		atMost(t, 2, worst-pupil[X]{large, t, form}.wrong(test), classes, "classes")
	}
}

func TestTinyShardsDoNotSpoilALargeOne(t *testing.T) {
	for _, a := range bothActivations {
		checkUnequalShards(t, asDense, perceptron.WithActivation(a))
		checkUnequalShards(t, asHashed, perceptron.WithActivation(a))
		checkUnequalShards(t, asNamed, perceptron.WithActivation(a))
		checkUnequalShards(t, asRecord, perceptron.WithActivation(a))
	}
}

func TestMergeRefusesShardsThatAreSortedByLabel(t *testing.T) {
	for _, shares := range [][]int{{1, 1}, {19, 1}, slices.Repeat([]int{1}, 40)} {
		d := plane(1, 2000)
		var labels []float64
		for class, share := range shares {
			labels = append(labels, slices.Repeat([]float64{float64(class)}, share)...)
		}
		for i := range d.y {
			d.y[i] = labels[i*len(labels)/len(d.y)]
		}
		for _, n := range []int{2, 5, 40} {
			p, sorted := newPupil(t, asDense), make([]table, n)
			for i := range sorted {
				sorted[i] = table{d.x[i*2000/n:][:2000/n], d.y[i*2000/n:][:2000/n]}
			}
			refused(t, p.Merge(trainShards(p, sorted)...), perceptron.ErrOption, "at random")
			shuffled := table{d.x, slices.Clone(d.y)}
			seeded(1).Shuffle(2000, func(i, j int) { shuffled.y[i], shuffled.y[j] = shuffled.y[j], shuffled.y[i] })
			require.NoError(t, p.Merge(trainShards(p, dealt(shuffled, n))...))
		}
	}
}

func TestMergeKeepsBiasesInStepWithACentredSparseFeature(t *testing.T) {
	// The large shard's bias makes up for its weight on a feature near a million, which the small one lacks.
	d := plane(1, 2100)
	for i := range 2000 {
		d.x[i][4] += 1e6
	}
	large, small := table{d.x[:2000], d.y[:2000]}, table{mapped(d.x[2000:], func(row []float64) []float64 { return row[:4] }), d.y[2000:]}
	p := newPupil(t, asHashed)
	require.NoError(t, p.Merge(trainShards(p, []table{large, small})...))
	atMost(t, 7, p.wrong(large))
}

func TestMergeLeavesOutIDsThatASmallShardLearned(t *testing.T) {
	x, y := passengers(300)
	for _, sizes := range [][]int{{200, 10}, {15, 15, 15, 15}} {
		c, from := must(perceptron.NewClassifier[record, bool]())(t), 0
		require.NoError(t, c.Merge(mapped(sizes, func(n int) *perceptron.Classifier[record, bool] {
			from += n
			return trainedClassifier(t, x[from-n:from], y[from-n:from])
		})...))
		assert.NotContains(t, saved(t, c), "passenger")
		assert.Contains(t, saved(t, c), "female")
	}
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
