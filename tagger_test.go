package perceptron_test

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// sentences returns spans whose type shows only in their first word, so that the rest must be told from the labels before.
func sentences(seed uint64, n int) (x [][][]string, y [][]string) {
	random := seeded(seed)
	for range n {
		var tokens [][]string
		var labels []string
		add := func(word, label string) {
			tokens, labels = append(tokens, []string{word, fmt.Sprint("noise", random.IntN(5))}), append(labels, label)
		}
		for range 1 + random.IntN(4) {
			add("and", "O")
			kind := []string{"PER", "LOC"}[random.IntN(2)]
			add("opens "+kind, "B-"+kind)
			for range random.IntN(3) {
				add("more", "I-"+kind)
			}
		}
		x, y = append(x, tokens), append(y, labels)
	}
	return x, y
}

func trainedTagger[L perceptron.Label](t testing.TB, x [][][]string, y [][]L, opts ...perceptron.Option) *perceptron.Tagger[L] {
	tagger := must(perceptron.NewTagger[L](opts...))(t)
	must(tagger.Train(x, y))(t)
	return tagger
}

func TestTaggerLearnsFromNeighbouringLabels(t *testing.T) {
	x, y := sentences(1, 200)
	testX, testY := sentences(2, 2000)
	for _, opts := range []options{nil, {perceptron.WithValidation(0.2)}, {perceptron.WithAveraging(false)}} {
		assert.Equal(t, testY, must(trainedTagger(t, x, y, opts...).PredictBatch(testX))(t))
	}
	pruned := trainedTagger(t, x, y)
	before := len(saved(t, pruned))
	require.NoError(t, pruned.Prune(40))
	assert.Less(t, len(saved(t, pruned)), before/2)
	assert.Equal(t, testY, must(pruned.PredictBatch(testX))(t))
}

// respelled returns B- and I- labels in another scheme: its marks for the start of a span, its inside, its end, and a span of one.
func respelled(y [][]string, marks ...string) [][]string {
	return mapped(y, func(labels []string) []string {
		labels = slices.Clone(labels)
		for i, label := range labels {
			if label == "O" {
				continue
			}
			ends := i == len(labels)-1 || labels[i+1][0] != 'I'
			mark := map[[2]bool]int{{true, false}: 0, {false, false}: 1, {false, true}: 2, {true, true}: 3}[[2]bool{label[0] == 'B', ends}]
			labels[i] = marks[mark]
			if strings.HasSuffix(marks[mark], "-") {
				labels[i] += label[2:]
			}
		}
		return labels
	})
}

// jumbled returns the tokens of sequences in a random order, in which the likeliest labels make no sense.
func jumbled(x [][][]string) [][][]string {
	tokens := slices.Concat(x...)
	seeded(1).Shuffle(len(tokens), func(i, j int) { tokens[i], tokens[j] = tokens[j], tokens[i] })
	return slices.Collect(slices.Chunk(tokens, 4))
}

func TestTaggerPredictsOnlyLegalSpans(t *testing.T) {
	x, y := sentences(1, 200)
	for _, marks := range [][]string{{"B-", "I-", "I-", "B-"}, {"B-", "I-", "E-", "S-"}, {"B-", "I-", "L-", "U-"}, {"B", "I", "I", "B"}} {
		labels := respelled(y, marks...)
		assert.Equal(t, 1.0, must(perceptron.EvaluateSpans(labels, labels))(t).F1)
		legal := regexp.MustCompile(strings.NewReplacer("b", marks[0], "i", marks[1], "e", marks[2], "s", marks[3]).Replace(
			`^(O |s(PER|LOC)? |b(PER)? (i(PER)? )*e(PER)? |bLOC (iLOC )*eLOC )*$`))
		labels[7][0] = respelled([][]string{{"I-PER", "I-PER"}}, marks...)[0][0] // one stray label
		for _, got := range must(reloaded(t, trainedTagger(t, x, labels)).PredictBatch(jumbled(x)))(t) {
			require.Regexp(t, legal, strings.Join(got, " ")+" ")
		}
	}
}

func TestTaggerLearnsASchemeThatTrainingShows(t *testing.T) {
	x, y := sentences(1, 200)
	for _, marks := range [][]string{{"I-", "I-", "I-", "I-"}, {"B", "M", "E", "S"}} {
		labels := respelled(y, marks...)
		got := must(trainedTagger(t, x, labels).PredictBatch(x))(t)
		assert.Greater(t, must(perceptron.Evaluate(slices.Concat(labels...), slices.Concat(got...)))(t).Accuracy, 0.99, marks)
	}
	for _, labels := range [][]string{{"A", "S", "E"}, {"O", "I-COMMON", "I-RARE"}} { // the last is seen only twice
		x, y := slices.Repeat([][][]string{{{"a"}, {"b"}}}, 200), slices.Repeat([][]string{labels[:2]}, 200)
		x[0], x[1], y[0], y[1] = [][]string{{"c"}}, [][]string{{"c"}}, labels[2:], labels[2:]
		assert.Equal(t, y, must(trainedTagger(t, x, y).PredictBatch(x))(t))
	}
	pairs := trainedTagger(t, [][][]string{{{"port"}, {"ash"}}}, [][]string{{"B-X", "E-X"}})
	assert.Equal(t, []string{"B-X"}, must(pairs.Predict([][]string{{"port"}}))(t), "no legal labels are one token long")
}

func TestTaggerLearnsAsWellFromWholeDocuments(t *testing.T) {
	noisy := func(seed uint64) ([][][]string, [][]string) {
		x, y := sentences(seed, 1000)
		random := seeded(seed)
		for _, token := range slices.Concat(x...) {
			token[0], token[1] = rarely(random, 10, token[0], "and", "more", "opens PER"), fmt.Sprint("noise", random.IntN(300))
		}
		return x, y
	}
	x, y := noisy(1)
	testX, testY := noisy(2)
	wrong := func(tagger *perceptron.Tagger[string]) float64 {
		return 100 * (1 - must(perceptron.Evaluate(slices.Concat(testY...), must(tagger.Predict(slices.Concat(testX...)))(t)))(t).Accuracy)
	}
	document, labels := slices.Concat(x...), slices.Concat(y...)
	bySentence, whole := wrong(trainedTagger(t, x, y)), must(perceptron.NewTagger[string]())(t)
	history := must(whole.Train([][][]string{document}, [][]string{labels}))(t)
	atMost(t, 2, wrong(whole)-bySentence, "Train")
	assert.Equal(t, 1, history.Updates[0], "the history counts sequences")

	updated := must(perceptron.NewTagger[string](perceptron.WithAveraging(false)))(t)
	must(updated.Update(document, labels))(t)
	assert.Equal(t, must(updated.Predict(document))(t), must(updated.Update(document, labels))(t), "the guess comes before any step")
	updated = must(perceptron.NewTagger[string]())(t)
	must(updated.Update(document, labels))(t)
	atMost(t, 2, wrong(updated)-wrong(trainedTagger(t, x, y, perceptron.WithEpochs(1))), "Update")
}

func TestTaggerAtTheEdges(t *testing.T) {
	tagger := trainedTagger(t, [][][]string{{}, {{"a"}, {}}}, [][]int{{}, {7, 7}})
	assert.Equal(t, []int{7, 7}, must(tagger.Predict([][]string{{}, {"new"}}))(t), "one label")
	assert.Empty(t, must(tagger.Predict(nil))(t))
	assert.Empty(t, must(tagger.Update(nil, nil))(t))
	x := [][]string{{"a"}, {"b"}}
	for range 50 {
		must(tagger.Update(x, []int{7, 3}))(t)
	}
	assert.Equal(t, []int{3, 7}, tagger.Classes())
	assert.Equal(t, []int{7, 3}, must(tagger.Predict(x))(t))
}

func TestTaggerRefusesBadInputUnchanged(t *testing.T) {
	x, y := sentences(1, 20)
	tagger := trainedTagger(t, x, y)
	before := saved(t, tagger)
	fresh := [][]string{{"fresh"}, {"words"}}
	refused(t, errorOf(tagger.Train([][][]string{fresh, fresh}, [][]string{{"X", "Y"}, {"X"}})), perceptron.ErrShape, "sequence 1", "2 tokens and 1 labels")
	refused(t, errorOf(tagger.Update(fresh, nil)), perceptron.ErrShape)
	refused(t, errorOf(tagger.Train([][][]string{{}}, [][]string{{}})), perceptron.ErrShape, "empty")
	var many []string
	for i := range 1100 {
		many = append(many, fmt.Sprint(i))
	}
	refused(t, errorOf(tagger.Update(make([][]string, len(many)), many)), perceptron.ErrTooLarge, "1024")
	refused(t, errorOf(tagger.Update(make([][]string, 100_000), slices.Repeat(many[:1000], 100))), perceptron.ErrTooLarge, "split it")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, errorOf(tagger.TrainContext(ctx, x, y)), context.Canceled)
	assert.Equal(t, before, saved(t, tagger))

	refused(t, errorOf(must(perceptron.NewTagger[int]())(t).Predict(fresh)), perceptron.ErrNotTrained)
	refused(t, errorOf(perceptron.NewTagger[int](perceptron.WithActivation(perceptron.Sigmoid))), perceptron.ErrOption)
}

func TestTaggerGoesOnToTheSameBits(t *testing.T) {
	x, y := sentences(1, 40)
	tagger := trainedTagger(t, x[:2], y[:2], perceptron.WithEpochs(2))
	copies := []*perceptron.Tagger[string]{tagger, tagger.Clone(), decoded[*perceptron.Tagger[string]](t, []byte(saved(t, tagger)))}
	for _, c := range copies {
		must(c.Update([][]string{{"new"}}, []string{"A"}))(t)
		must(c.Train(x, y))(t)
		assert.Equal(t, saved(t, tagger), saved(t, c))
	}
}

func TestTaggerTakesOneLongSequence(t *testing.T) {
	x, y := sentences(1, 20_000)
	long, labels := slices.Concat(x...), slices.Concat(y...)
	assert.True(t, slices.Equal(labels, must(trainedTagger(t, x[:200], y[:200]).Predict(long))(t)))
}

// tagIfItLoads checks that whatever loads can tag, learn, and be saved and loaded again.
func tagIfItLoads(t *testing.T, file []byte) {
	var tagger perceptron.Tagger[string]
	if err := tagger.UnmarshalJSON(file); err != nil {
		refused(t, err, perceptron.ErrFormat)
		return
	}
	x, y := sentences(1, 1)
	outlook{risks: []error{perceptron.ErrNotFinite, perceptron.ErrNotTrained}}.check(t, errorOf(tagger.Predict(x[0])))
	outlook{risks: []error{perceptron.ErrDiverged, perceptron.ErrTooLarge}}.check(t, errorOf(tagger.Update(x[0], y[0])))
	require.NoError(t, tagger.UnmarshalJSON([]byte(saved(t, tagger))))
}

func TestEvaluateSpans(t *testing.T) {
	for _, c := range []struct {
		want, got         string
		precision, recall float64
	}{
		{"B-A I-A O B-B", "B-A I-A O B-B", 1, 1},
		{"B-A I-A O B-B", "B-A O O B-B", 0.5, 0.5},        // both ends must match
		{"B-A I-A", "I-A I-A", 1, 1},                      // a stray I- opens a span
		{"B-A B-A", "B-A I-A", 0, 0},                      // B- splits spans of one type
		{"B-A I-B O", "B-A B-B B-C", 2.0 / 3, 1},          // so does a change of type
		{"S-A B-A E-A I-A", "B-A B-A I-A B-A", 1, 1},      // S- and E- close a span
		{"B-A | I-A", "B-A | B-A", 1, 1},                  // and so does the end of a sequence
		{"B-x-y I-x-y B-x-z", "B-x-y I-x-y O", 1, 1. / 2}, // a type may have a hyphen
		{"U-A B-A L-A", "S-A B-A E-A", 1, 1},              // U- and L- are other spellings
		{"B I O B", "B I O I", 1, 1},                      // and a mark may be bare
		{"O O", "O O", 0, 0},
	} {
		split := func(text string) [][]string { return mapped(strings.Split(text, "|"), strings.Fields) }
		r := must(perceptron.EvaluateSpans(split(c.want), split(c.got)))(t)
		assert.InDeltaSlice(t, []float64{c.precision, c.recall, 2 * c.precision * c.recall / max(c.precision+c.recall, 1e-9)},
			[]float64{r.Precision, r.Recall, r.F1}, 1e-12, "%v", c)
	}
	refused(t, errorOf(perceptron.EvaluateSpans([][]string{{"NOUN"}}, [][]string{{"O"}})), perceptron.ErrTarget, "NOUN", "use Evaluate")
	refused(t, errorOf(perceptron.EvaluateSpans([][]string{{"O"}}, [][]string{{}})), perceptron.ErrShape, "sequence 0")
}

// BenchmarkMillionTokens times an epoch on one sequence, and its prediction.
func BenchmarkMillionTokens(b *testing.B) {
	x, y := sentences(1, 140_000)
	for _, tokens := range []int{100_000, 1_000_000} {
		long, labels := slices.Concat(x...)[:tokens], slices.Concat(y...)[:tokens]
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(trainedTagger(b, [][][]string{long}, [][]string{labels}, perceptron.WithEpochs(1)).Predict(long))(b)
			}
		})
	}
}

func TestTaggerUpdateAllocatesLittle(t *testing.T) {
	x, y := [][]string{{"in"}, {"new", "capital"}, {"york", "capital"}}, []string{"O", "B-place", "I-place"}
	tagger := must(perceptron.NewTagger[string]())(t)
	require.LessOrEqual(t, testing.AllocsPerRun(200, func() { _, _ = tagger.Update(x, y) }), 2.0, "the guess, and the numbers of the labels")
	require.Equal(t, y, must(tagger.Predict(x))(t))
}

func TestTaggerUpdateKeepsNoLargeMemory(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	token, tagger := slices.Repeat([]string{"a"}, 500_000), must(perceptron.NewTagger[int]())(t)
	before := heap()
	must(tagger.Update([][]string{token, token}, []int{0, 1}))(t)
	assert.Less(t, heap()-before, int64(2<<20))
	assert.Len(t, must(tagger.Predict([][]string{token}))(t), 1)
}
