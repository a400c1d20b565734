package perceptron

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/perceptron/perceptron/internal/chain"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/scale"
)

// A Tagger gives each token of a sequence a label of type L, such as a word's part
// of speech. A token is a list of named features, which may describe its
// neighbours too. It is the structured perceptron (Collins, 2002): besides a weight
// for each feature and label, it has one for each pair of neighbouring labels, and
// for the first and the last, and it finds the labels that score best together. Of
// equal answers it gives the one with the lowest label where they first differ.
//
// Labels may follow each other in ways that training never showed, unless they
// mark spans as [EvaluateSpans] reads them. Then a span is not begun by "I-" or "E-",
// nor left without its "E-" where there is one, unless training shows that more than rarely.
//
// It takes the options of a [Classifier] of named features, but for Sigmoid, a
// bias and balanced classes. Where they speak of a row, read a sequence; the
// margin and the validation error are by token. A long sequence, such as a whole
// document, is learned in pieces of about a sentence.
//
// Build one with [NewTagger], or load one into a zero value. Any number of
// goroutines may read it at once; a call that changes it needs it alone.
type Tagger[L Label] struct {
	config  *config
	model   *model.Model
	labels  *label.Set[L]
	readers *sync.Pool // of *pathReader
}

type pathReader struct {
	model.PathReader
	path []uint16
}

// NewTagger returns a tagger that has no labels or features yet.
func NewTagger[L Label](opts ...Option) (*Tagger[L], error) {
	c, err := newConfig(taggerKind, opts)
	if err != nil {
		return nil, err
	}
	labels := new(label.Set[L])
	return newTagger(c, labels, newTaggerModel(c, labels)), nil
}

func newTaggerModel(c *config, labels model.TextLabels) *model.Model {
	return model.New(model.Parts{
		Encoder: feature.NewTokens(c.limit()), Weights: sparseWeights(c.planes()), Readout: model.Tags{TextLabels: labels},
		Scale: scale.NewTally(scale.NoBias), Clock: model.NewClock(c.isAveraged()),
	})
}

func newTagger[L Label](c *config, labels *label.Set[L], m *model.Model) *Tagger[L] {
	return &Tagger[L]{c, m, labels, &sync.Pool{New: func() any { return new(pathReader) }}}
}

func (t *Tagger[L]) empty() bool { return t == nil || t.model == nil }

func (t *Tagger[L]) checkTrained() error {
	if t.empty() {
		return errNoModel
	}
	return checkHasClasses("tagger", t.labels)
}

// Train learns the labels y[sequence][token] from the features x[sequence][token],
// as [Classifier.Train] does. The history's loss counts wrong tokens, and its
// updates count sequences.
func (t *Tagger[L]) Train(x [][][]string, y [][]L, opts ...TrainOption) (History, error) {
	return t.TrainContext(context.Background(), x, y, opts...)
}

// TrainContext is [Tagger.Train], but stops soon after ctx ends, as [Classifier.TrainContext] does.
func (t *Tagger[L]) TrainContext(ctx context.Context, x [][][]string, y [][]L, opts ...TrainOption) (History, error) {
	if t.empty() {
		return History{}, errNoModel
	}
	call, err := newCall(ctx, t.config, t.model, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	return call.transact(func() error {
		method, e, err := t.admit(ctx, among(x, call.rowNumbers), among(y, call.rowNumbers))
		if err != nil {
			return err
		}
		if weights := call.weights(); weights != nil {
			e.Weights = pick(weights, method.Sequences)
		}
		call.rowClasses = method.Labels
		return call.run(method, e)
	})
}

// Update learns from one sequence, and returns the labels that the running
// weights gave it before the step. After an error the model is unchanged.
func (t *Tagger[L]) Update(x [][]string, y []L) (guess []L, err error) {
	if t.empty() {
		return nil, errNoModel
	}
	if len(x) == 0 && len(y) == 0 {
		return []L{}, nil
	}
	err = t.model.Transact(func() error {
		ctx := context.Background()
		method, e, err := t.admit(ctx, [][][]string{x}, [][]L{y})
		if err != nil {
			return err
		}
		if err := t.model.Observe(&scale.Survey{Context: ctx, Rows: gap.Rows{Rows: e.Rows}}); err != nil {
			return err
		}
		t.config.forget(t.model)
		learner := method.New(t.model, e, t.config.settings(t.model, nil)).(*learn.SequenceLearner)
		learner.Tune()
		if _, _, err := learner.Update(); err != nil {
			return err
		}
		guess = pick(t.labels.Labels(), learner.Guess)
		return nil
	})
	return guess, err
}

// admit checks sequences, and makes room for their labels and features.
func (t *Tagger[L]) admit(ctx context.Context, x [][][]string, y [][]L) (q learn.Sequence, e *learn.Examples, err error) {
	starts, longest := make([]int, len(x)+1), 0
	for i := range x {
		if len(x[i]) != len(y[i]) {
			return q, nil, fault.Errorf("%w: sequence %d has %d tokens and %d labels", ErrShape, fault.Row(i), len(x[i]), len(y[i]))
		}
		if len(x[i]) > len(x[longest]) {
			longest = i
		}
		starts[i+1] = starts[i] + len(x[i])
	}
	if starts[len(x)] == 0 {
		return q, nil, fmt.Errorf("%w: every sequence is empty", ErrShape)
	}
	known := t.labels.Len()
	q.Labels, err = t.labels.NumberAll(ctx, slices.Concat(y...))
	if err != nil {
		return q, nil, cmp.Or(badLabelIn(y), err)
	}
	if err := chain.CheckSize(longest, len(x[longest]), t.labels.Len()); err != nil {
		return q, nil, err
	}
	q.Context, q.Pieces = ctx, learn.Cut(starts)
	t.model.Grammar = t.model.Grammar.After(t.labels, q.Labels, starts)
	t.model.Encoder.(*feature.Tokens).AdmitLabels(t.labels.Len())
	e = &learn.Examples{Rows: rowsOf(t.model, slices.Concat(x...)), Classes: make([]uint16, len(q.Sequences))}
	if err := t.model.Admit(ctx, e.Rows); err != nil {
		return q, nil, err
	}
	if known == 1 && t.labels.Len() > 1 { // a lone label has learned no lead to hold its tokens by
		t.model.FavourLabel(0, -logOddsOfOneRow(t.model)*t.config.ordinaryStep(t.model)/4)
	}
	return q, e, nil
}

// badLabelIn names the first label that cannot be one, if there is any.
func badLabelIn[L Label](y [][]L) error {
	for i, labels := range y {
		for token, l := range labels {
			if err := label.Check(token, l); err != nil {
				return fault.Errorf("%w, in sequence %d", err, fault.Row(i))
			}
		}
	}
	return nil
}

// Predict returns the labels of one sequence.
func (t *Tagger[L]) Predict(x [][]string) ([]L, error) {
	if err := t.checkTrained(); err != nil {
		return nil, err
	}
	return t.predict(0, x)
}

func (t *Tagger[L]) predict(sequence int, x [][]string) (labels []L, err error) {
	if err := chain.CheckSize(sequence, len(x), t.labels.Len()); err != nil {
		return nil, err
	}
	r := t.readers.Get().(*pathReader)
	defer t.readers.Put(r)
	r.path, err = r.AppendPath(context.Background(), t.model, t.model.Clock.Shown(), r.path[:0], rowsOf(t.model, x), model.Whole(len(x)))
	if err != nil {
		return nil, fmt.Errorf("%w: sequence %d", err, sequence)
	}
	return pick(t.labels.Labels(), r.path), nil
}

// PredictBatch returns the labels of each sequence. It uses several cores if they are many.
func (t *Tagger[L]) PredictBatch(x [][][]string) ([][]L, error) {
	if err := t.checkTrained(); err != nil {
		return nil, err
	}
	tokens, labels := 0, make([][]L, len(x))
	for _, sequence := range x {
		tokens += len(sequence)
	}
	err := parallel.Over(len(x), min(tokens/max(len(x), 1), 1<<16)*256).Try(func(lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			labels[i], err = t.predict(i, x[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return labels, nil
}

// Classes returns the labels seen so far, sorted.
func (t *Tagger[L]) Classes() []L {
	if t.checkTrained() != nil {
		return nil
	}
	return pick(t.labels.Labels(), t.labels.Sorted())
}

// Prune is [Classifier.Prune]. The weights between labels count among those that it keeps.
func (t *Tagger[L]) Prune(weights int) error {
	if err := cmp.Or(t.checkTrained(), checkPrune(weights)); err != nil {
		return err
	}
	return t.model.Transact(func() error {
		f, labels := new(modelfile.File), t.labels.Clone()
		t.model.SavePruned(f, weights)
		m := newTaggerModel(t.config, labels)
		if err := m.Load(f); err != nil {
			return err
		}
		*t = *newTagger(t.config, labels, m)
		return nil
	})
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (t *Tagger[L]) Clone() *Tagger[L] {
	if t.empty() {
		return new(Tagger[L])
	}
	labels := t.labels.Clone()
	return newTagger(t.config, labels, t.model.Clone(model.Tags{TextLabels: labels}))
}

// String describes the tagger on one line, with at most its first eight labels.
func (t *Tagger[L]) String() string {
	if t.empty() {
		return "Tagger(empty)"
	}
	return fmt.Sprintf("Tagger(%s features)", describe(t.labels, t.model))
}
