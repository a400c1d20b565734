package perceptron

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/sequence"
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
type Tagger[L Label] struct{ core[[]string, L] }

// NewTagger returns a tagger that has no labels or features yet.
func NewTagger[L Label](opts ...Option) (*Tagger[L], error) {
	c, err := newConfig(&taggerKind, &namedInput, opts)
	if err != nil {
		return nil, err
	}
	return &Tagger[L]{newCore[[]string](c, new(label.Set[L]))}, nil
}

func (t *Tagger[L]) empty() bool { return t == nil || t.model == nil }

func (t *Tagger[L]) checkTrained() error {
	if t.empty() {
		return errNoModel
	}
	return t.checkHasClasses()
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
		b := new(sequence.Batch)
		if err := t.admit(ctx, b, among(x, call.rowNumbers), among(y, call.rowNumbers)); err != nil {
			return err
		}
		e := &learn.Examples{Rows: b.Rows, Count: len(b.Sequences)}
		if weights := call.weights(); weights != nil {
			e.Weights = pick(weights, b.Sequences)
		}
		call.rowClasses = b.Labels
		return call.run(b, e)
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
		u := t.updating()
		if u.learner == nil {
			t.useMethod(new(sequence.Batch))
		}
		b := u.method.(*sequence.Batch)
		defer func() {
			if !b.Release(t.model, x) {
				t.updater = nil
			}
		}()
		if err := t.admit(context.Background(), b, [][][]string{x}, [][]L{y}); err != nil {
			return err
		}
		u.rows = b.Rows
		if _, _, err := t.learnOne(); err != nil {
			return err
		}
		guess = pick(t.labels.Labels(), b.Guess)
		return nil
	})
	return guess, err
}

// admit makes sequences the batch.
func (t *Tagger[L]) admit(ctx context.Context, b *sequence.Batch, x [][][]string, y [][]L) error {
	m, known := t.model, t.labels.Len()
	err := sequence.Admit(ctx, b, m, t.labels, x, y)
	if err == nil && known == 1 && t.labels.Len() > 1 { // a lone label has learned no lead to hold its tokens by
		sequence.FavourLabel(m, 0, -logOddsOfOneRow(m)*t.config.ordinaryStep(m)/4)
	}
	return err
}

// Predict returns the labels of one sequence.
func (t *Tagger[L]) Predict(x [][]string) ([]L, error) {
	if err := t.checkTrained(); err != nil {
		return nil, err
	}
	return t.predict(0, x)
}

func (t *Tagger[L]) predict(i int, x [][]string) ([]L, error) {
	r, ok := t.readers.Get().(*sequence.Reader)
	if !ok {
		r = new(sequence.Reader)
	}
	defer t.readers.Put(r)
	path, err := r.Label(t.model, i, x)
	if err != nil {
		return nil, err
	}
	return pick(t.labels.Labels(), path), nil
}

// PredictBatch returns the labels of each sequence. It uses several cores if they are many.
func (t *Tagger[L]) PredictBatch(x [][][]string) ([][]L, error) {
	if err := t.checkTrained(); err != nil {
		return nil, err
	}
	tokens, labels := 0, make([][]L, len(x))
	for i := range x {
		tokens += len(x[i])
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
	return t.classes()
}

// Prune is [Classifier.Prune]. The weights between labels count among those that it keeps.
func (t *Tagger[L]) Prune(weights int) error {
	if err := t.checkTrained(); err != nil {
		return err
	}
	return t.prune(weights)
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (t *Tagger[L]) Clone() *Tagger[L] {
	if t.empty() {
		return new(Tagger[L])
	}
	return &Tagger[L]{t.clone()}
}

// String describes the tagger on one line, with at most its first eight labels.
func (t *Tagger[L]) String() string {
	if t.empty() {
		return "Tagger(empty)"
	}
	return fmt.Sprintf("Tagger(%s)", t.describe())
}
