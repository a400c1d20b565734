package perceptronbeam

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

type (
	row        = Row[[]string, string]
	classifier = perceptron.Classifier[[]string, string]
)

func init() { Register[[]string, string]() }

func TestMain(m *testing.M) { ptest.Main(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func someRows() (rows []row) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		y := random.IntN(3)
		rows = append(rows, row{[]string{fmt.Sprint("a", y+random.IntN(2)), fmt.Sprint("b\xff", random.IntN(20))}[:random.IntN(3)], fmt.Sprint(y)})
	}
	return rows
}

func encoded(r row) []byte {
	var f encodeFn[[]string, string]
	f.Setup()
	return must(f.ProcessElement(r))
}

// deal returns each shard's rows, in the order of their bytes.
func deal(rows []row, n int) [][]row {
	copies, byBytes, shards := make(map[string]int), make(map[string]row), make([][]row, n)
	var keys []string
	for _, r := range rows {
		key := string(encoded(r))
		copies[key]++
		keys, byBytes[key] = append(keys, key), r
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		(&dealFn{n}).ProcessElement([]byte(key), copies[key], func(shard int, _ []byte) { shards[shard] = append(shards[shard], byBytes[key]) })
	}
	return shards
}

func TestTrainEqualsAPlainLoop(t *testing.T) {
	const shards, rounds = 4, 3
	c := must(perceptron.NewClassifier[[]string, string](perceptron.WithSeed(7)))
	pipeline, s := beam.NewPipelineWithRoot()
	model := must(Train(s, beam.CreateList(s, someRows()), shards, rounds, c))
	for range rounds {
		var trained []*classifier
		for _, rows := range deal(someRows(), shards) {
			var x [][]string
			var y []string
			for _, r := range rows {
				x, y = append(x, r.X), append(y, r.Y)
			}
			shard := c.Clone()
			must(shard.Train(x, y, perceptron.WithEpochs(1), perceptron.WithShardCount(shards)))
			trained = append(trained, shard)
		}
		require.NoError(t, c.Merge(trained...))
	}
	passert.Equals(s, model, string(must(c.MarshalJSON())))
	ptest.RunAndValidate(t, pipeline)
}

func TestCopiesOfARowAreSpreadEvenly(t *testing.T) {
	for _, shard := range deal(slices.Repeat(someRows()[:1], 800), 8) {
		assert.Len(t, shard, 100)
	}
}

func iterate(items [][]byte) func(*[]byte) bool {
	return func(next *[]byte) bool {
		if len(items) == 0 {
			return false
		}
		*next, items = items[0], items[1:]
		return true
	}
}

// A runner may give the same DoFn a bundle again, with its groups in another order.
func TestARepeatedBundleGivesTheSameOutput(t *testing.T) {
	encode, deal, train, merge := new(encodeFn[[]string, string]), &dealFn{3}, &trainFn[[]string, string]{3}, new(mergeFn[[]string, string])
	encode.Setup()
	start := must(must(perceptron.NewClassifier[[]string, string]()).MarshalJSON())
	run := func(arrange func([][]byte)) (outputs [][]byte) {
		groups := make([][][]byte, 3)
		for _, r := range someRows() {
			deal.ProcessElement(must(encode.ProcessElement(r)), 2, func(shard int, row []byte) { groups[shard] = append(groups[shard], row) })
		}
		var trained [][]byte
		for shard, rows := range groups {
			outputs = append(outputs, rows...)
			arrange(rows)
			trained = append(trained, must(train.ProcessElement(shard, iterate(rows), start)))
		}
		outputs = append(outputs, trained...)
		arrange(trained)
		return append(outputs, must(merge.ProcessElement(start, iterate(trained))))
	}
	assert.Equal(t, run(func([][]byte) {}), run(slices.Reverse))
}

func TestTrainRefusesBadArguments(t *testing.T) {
	_, s := beam.NewPipelineWithRoot()
	rows, c := beam.CreateList(s, someRows()), must(perceptron.NewClassifier[[]string, string]())
	_, err := Train(s, rows, 0, 1, c)
	require.ErrorIs(t, err, perceptron.ErrOption)
	_, err = Train(s, beam.Create(s, "text"), 1, 1, c)
	require.ErrorIs(t, err, perceptron.ErrShape)
	_, err = Train(s, rows, 1, 1, must(perceptron.NewClassifier[[]string, int]()))
	require.ErrorContains(t, err, "Register")
}
