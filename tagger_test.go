package perceptron_test

import (
	"context"
	"fmt"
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

func TestTaggerPredictsAStrayInsideOnlyIfTaughtOne(t *testing.T) {
	x, y := sentences(1, 200)
	tagger, stray := trainedTagger(t, x, y), [][]string{{"more"}, {"and"}, {"more", "more", "more"}}
	labels := must(tagger.Predict(stray))(t)
	for i, label := range labels {
		if kind, inside := strings.CutPrefix(label, "I-"); inside {
			require.Positive(t, i)
			assert.Contains(t, []string{"B-" + kind, label}, labels[i-1])
		}
	}
	want := []string{"I-PER", "O", "I-PER"}
	must(tagger.Train([][][]string{stray}, [][]string{want}))(t)
	assert.Equal(t, want, must(decoded[*perceptron.Tagger[string]](t, []byte(saved(t, tagger))).Predict(stray))(t))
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

func TestEvaluateSpansFollowsConlleval(t *testing.T) {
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
