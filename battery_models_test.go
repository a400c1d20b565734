package perceptron_test

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A modelKind is a way to build a model for the battery.
type modelKind struct {
	name         string
	build        func(*testing.T) specimen
	mostClasses  int
	keepsRows    bool // as a kernel does
	takesWeights bool
	takesNumbers bool
}

// A specimen is any model, taking the rows of a table.
type specimen interface {
	json.Marshaler
	examples(d table) int // how many sample weights the rows need
	train(d table, opts ...perceptron.TrainOption) error
	trainContext(ctx context.Context, d table) error
	update(d table) error
	predict(x [][]float64) ([]float64, error)
	// checkReaders compares all the ways to read the model. It runs on several goroutines at once.
	checkReaders(row []float64)
	clone() specimen
	reload() specimen
}

type pruner interface{ Prune(weights int) error }

// An editor has the calls that only a Classifier has.
type editor interface {
	correct(row []float64, label float64) error
	calibrate(d table) error
	copyWeights(from specimen) error
	shard(d table, of int) specimen
	merge(shards []specimen) error
}

func updateEach[X, Y any](x []X, y []Y, update func(X, Y) (Y, error)) (err error) {
	for i := 0; i < len(x) && err == nil; i++ {
		_, err = update(x[i], y[i])
	}
	return err
}

type neuronSpecimen struct {
	*perceptron.Perceptron
	t   *testing.T
	low float64 // the target for class 0; that for class 1 is 1
}

func neuronKind(a perceptron.Activation, opts ...perceptron.Option) modelKind {
	low := 0.0
	if a == perceptron.Sign || a == perceptron.Tanh {
		low = -1
	}
	opts = append(slices.Clip(opts), perceptron.WithActivation(a), perceptron.WithEpochs(5))
	return modelKind{name: "Perceptron with " + a.String(), mostClasses: 2, takesNumbers: true, build: func(t *testing.T) specimen {
		return neuronSpecimen{newPerceptron(t, worldColumns, opts...), t, low}
	}}
}

func (s neuronSpecimen) targets(d table) []float64 {
	return mapped(d.y, func(class float64) float64 { return s.low + class*(1-s.low) })
}

func (s neuronSpecimen) examples(d table) int { return len(d.x) }
func (s neuronSpecimen) update(d table) error { return updateEach(d.x, s.targets(d), s.Update) }
func (s neuronSpecimen) clone() specimen      { return neuronSpecimen{s.Clone(), s.t, s.low} }
func (s neuronSpecimen) reload() specimen {
	return neuronSpecimen{reloaded(s.t, s.Perceptron), s.t, s.low}
}

func (s neuronSpecimen) train(d table, opts ...perceptron.TrainOption) error {
	return errorOf(s.Train(d.x, s.targets(d), opts...))
}

func (s neuronSpecimen) trainContext(ctx context.Context, d table) error {
	return errorOf(s.TrainContext(ctx, d.x, s.targets(d)))
}

func (s neuronSpecimen) predict(x [][]float64) ([]float64, error) {
	outputs, err := s.PredictBatch(x)
	return mapped(outputs, func(output float64) float64 { return min(max(math.Round((output-s.low)/(1-s.low)), 0), 1) }), err
}

func (s neuronSpecimen) checkReaders(row []float64) {
	assert.Equal(s.t, must(s.PredictBatch([][]float64{row}))(s.t)[0], must(s.Predict(row))(s.t))
	if !slices.Contains(row, -9999) {
		assert.Equal(s.t, leftToRight(s.Weights(), row)+s.Bias(), must(s.Score(row))(s.t))
	}
	assert.NotEmpty(s.t, s.String())
}

type classifierSpecimen[X perceptron.Input] struct{ pupil[X] }

func classifierKind[X perceptron.Input](name string, form func([]float64) X, opts ...perceptron.Option) modelKind {
	// What a new model refuses tells what it is.
	c, _ := perceptron.NewClassifier[X, float64](opts...)
	_, isRecord := any(form(nil)).(record)
	_, isNamed := any(form(nil)).([]string)
	keepsRows := c.Merge() != nil
	return modelKind{name, func(t *testing.T) specimen {
		return classifierSpecimen[X]{newPupil(t, form, opts...)}
	}, math.MaxInt, keepsRows, !keepsRows && !isRecord, !isNamed}
}

func (s classifierSpecimen[X]) with(c *perceptron.Classifier[X, float64]) specimen {
	return classifierSpecimen[X]{pupil[X]{c, s.t, s.form}}
}

func (s classifierSpecimen[X]) examples(d table) int { return len(d.x) }
func (s classifierSpecimen[X]) clone() specimen      { return s.with(s.Clone()) }
func (s classifierSpecimen[X]) reload() specimen     { return s.with(reloaded(s.t, s.Classifier)) }

func (s classifierSpecimen[X]) train(d table, opts ...perceptron.TrainOption) error {
	return errorOf(s.Train(mapped(d.x, s.form), d.y, opts...))
}

func (s classifierSpecimen[X]) trainContext(ctx context.Context, d table) error {
	return errorOf(s.TrainContext(ctx, mapped(d.x, s.form), d.y))
}

func (s classifierSpecimen[X]) update(d table) error {
	return updateEach(mapped(d.x, s.form), d.y, s.Update)
}

func (s classifierSpecimen[X]) predict(x [][]float64) ([]float64, error) {
	return s.PredictBatch(mapped(x, s.form))
}

func (s classifierSpecimen[X]) checkReaders(row []float64) {
	t, x := s.t, s.form(row)
	label, scores := must(s.Predict(x))(t), must(s.Scores(x))(t)
	best := slices.Index(scores, slices.Max(scores))
	assert.Equal(t, s.Classes()[best], label)
	assert.Equal(t, label, must(s.PredictBatch(slices.Repeat([]X{x}, 40)))(t)[39])
	assert.NotEmpty(t, s.String())

	probabilities, err := s.Probabilities(x)
	outlook{risks: []error{perceptron.ErrOption}}.check(t, err)
	if err == nil {
		assert.InDelta(t, 1, leftToRight(probabilities, slices.Repeat([]float64{1}, len(scores))), 1e-12)
		assert.Equal(t, []perceptron.Guess[float64]{{Label: label, Score: scores[best], Probability: probabilities[best]}}, must(s.Top(x, 1))(t))
	}

	shares, sum, err := s.Explain(x, label)
	outlook{faults: when(s.Merge() != nil, perceptron.ErrOption)}.check(t, err)
	if err == nil {
		for _, share := range shares {
			sum += share.Score
		}
		assert.InDelta(t, scores[best], sum, 1e-9*(1+math.Abs(sum)))
		_, _, err := s.Weights(label)
		assert.NoError(t, err)
	}
}

func (s classifierSpecimen[X]) correct(row []float64, label float64) error {
	err := s.Correct(s.form(row), label)
	if err == nil {
		require.Equal(s.t, label, must(s.Predict(s.form(row)))(s.t))
	}
	return err
}

func (s classifierSpecimen[X]) calibrate(d table) error { return s.Calibrate(mapped(d.x, s.form), d.y) }

func (s classifierSpecimen[X]) copyWeights(from specimen) error {
	if s.Merge() != nil {
		return s.SetWeights(nil, nil)
	}
	weights, biases, _ := allWeights(s.t, from.(classifierSpecimen[X]).Classifier)
	return s.SetWeights(weights, biases)
}

func (s classifierSpecimen[X]) shard(d table, of int) specimen {
	shard := s.clone()
	if s.Merge() == nil {
		require.NoError(s.t, shard.train(d, perceptron.WithEpochs(1), perceptron.WithShardCount(of)))
	}
	return shard
}

func (s classifierSpecimen[X]) merge(shards []specimen) error {
	return s.Merge(mapped(shards, func(shard specimen) *perceptron.Classifier[X, float64] {
		return shard.(classifierSpecimen[X]).Classifier
	})...)
}

// A taggerSpecimen takes the rows of a table as the tokens of a few long sequences.
type taggerSpecimen struct {
	*perceptron.Tagger[float64]
	t *testing.T
}

func taggerKind(name string, opts ...perceptron.Option) modelKind {
	return modelKind{name: name, mostClasses: math.MaxInt, build: func(t *testing.T) specimen {
		return taggerSpecimen{must(perceptron.NewTagger[float64](opts...))(t), t}
	}}
}

func asSequences(d table) (x [][][]string, y [][]float64) {
	const tokens = 60
	return slices.Collect(slices.Chunk(mapped(d.x, asBands), tokens)), slices.Collect(slices.Chunk(d.y, tokens))
}

func (s taggerSpecimen) clone() specimen  { return taggerSpecimen{s.Clone(), s.t} }
func (s taggerSpecimen) reload() specimen { return taggerSpecimen{reloaded(s.t, s.Tagger), s.t} }

func (s taggerSpecimen) examples(d table) int {
	x, _ := asSequences(d)
	return len(x)
}

func (s taggerSpecimen) train(d table, opts ...perceptron.TrainOption) error {
	x, y := asSequences(d)
	return errorOf(s.Train(x, y, opts...))
}

func (s taggerSpecimen) trainContext(ctx context.Context, d table) error {
	x, y := asSequences(d)
	return errorOf(s.TrainContext(ctx, x, y))
}

func (s taggerSpecimen) update(d table) error {
	x, y := asSequences(d)
	return updateEach(x, y, s.Update)
}

func (s taggerSpecimen) predict(x [][]float64) ([]float64, error) {
	return s.Predict(mapped(x, asBands))
}

func (s taggerSpecimen) checkReaders(row []float64) {
	x := [][]string{asBands(row), nil}
	assert.Equal(s.t, must(s.PredictBatch([][][]string{x}))(s.t)[0], must(s.Predict(x))(s.t))
	assert.NotEmpty(s.t, s.String())
}
