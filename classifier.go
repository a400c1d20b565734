package perceptron

import (
	"context"
	"sync"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/rows"
)

// A Classifier sorts rows of type X into classes labelled L. It has a neuron for
// each class, and predicts the class whose score is highest; a tie goes to the
// first in [Classifier.Classes].
//
// Its defaults are meant for raw data: it standardises dense columns, shuffles,
// asks for a margin, and predicts with averaged weights. Classes, and sparse or
// named features, may first appear at any time.
//
// Build one with [NewClassifier], or load one into a zero value. Any number of
// goroutines may read it at once; Train, Update and UnmarshalJSON need it alone.
type Classifier[X Input, L Label] struct {
	core    *core[X]
	labels  *labelSet[L]
	readers *sync.Pool // of *single[X]
}

// NewClassifier returns a classifier that has no classes or features yet.
func NewClassifier[X Input, L Label](opts ...Option) (*Classifier[X, L], error) {
	c, err := newConfig(kindOf[X]().model, opts)
	if err != nil {
		return nil, err
	}
	labels, spec := new(labelSet[L]), c.spec()
	spec.Before = labels.before
	spec.Slope *= 2 // a step moves the rivals' scores too
	return newClassifier(newCore[X](c, fit.New(spec), rows.Schema{}), labels), nil
}

func newClassifier[X Input, L Label](k *core[X], labels *labelSet[L]) *Classifier[X, L] {
	return &Classifier[X, L]{k, labels, &sync.Pool{New: func() any {
		s := new(single[X])
		s.bind(&k.schema)
		return s
	}}}
}

func (c *Classifier[X, L]) empty() bool { return c == nil || c.core == nil }

// Train learns the labels y from the rows x, going on from what the classifier
// already knows. It neither changes nor keeps x and y.
//
// Without [WithEpochs], it runs ten epochs, or stops after one that takes no
// step. Mistakes left over are no error. The history has no snapshots.
//
// Bad input changes nothing, not even the classes or the features. After
// [ErrDiverged] the model is as the last complete epoch left it.
func (c *Classifier[X, L]) Train(x []X, y []L, opts ...TrainOption) (History, error) {
	return c.TrainContext(context.Background(), x, y, opts...)
}

// TrainContext is [Classifier.Train], but stops soon after ctx ends. The error
// then wraps ctx's, the model is as the last complete epoch left it (the best,
// with [WithValidation]), and the history covers the complete epochs.
func (c *Classifier[X, L]) TrainContext(ctx context.Context, x []X, y []L, opts ...TrainOption) (History, error) {
	if c.empty() {
		return History{}, errNoModel
	}
	k, labels := c.core, c.labels
	config, err := k.configure(ctx, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	if err := k.model.Begin(); err != nil {
		return History{}, err
	}
	defer end(k, labels)

	job := fit.Job{Rows: newSet(&k.schema, x)}
	job.Classes, err = labels.numberAll(y)
	if err != nil {
		return History{}, err
	}
	if err := k.model.Admit(job.Rows, &k.schema, len(labels.labels)); err != nil {
		return History{}, err
	}
	h, _, err := k.train(ctx, &config, &job)
	return h, err
}

// Update learns from one row, and returns the guess that the running weights
// made before the step. A new class joins first, with weights of zero. Update
// takes its learning rate from the constructor, and allocates nothing once its
// classes and features are known. After an error the model is unchanged.
func (c *Classifier[X, L]) Update(x X, y L) (guess L, err error) {
	if c.empty() {
		return guess, errNoModel
	}
	k := c.core
	if err := k.model.Begin(); err != nil {
		return guess, err
	}
	defer end(k, c.labels)

	job := k.updater.job(x, k.rate)
	job.Classes[0], err = c.labels.number(0, y)
	if err != nil {
		return guess, err
	}
	if err := k.model.Admit(job.Rows, &k.schema, len(c.labels.labels)); err != nil {
		return guess, err
	}
	class, _, err := k.model.Update(job, rule)
	if err != nil {
		return guess, err
	}
	return c.labels.labels[class], nil
}

// end closes a change, and forgets any classes and features that were undone with it.
func end[X Input, L Label](k *core[X], labels *labelSet[L]) {
	k.model.End()
	k.updater.unload()
	k.schema.Truncate(k.model.Layer.Features())
	labels.truncate(k.model.Classes)
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (c *Classifier[X, L]) Clone() *Classifier[X, L] {
	if c.empty() {
		return new(Classifier[X, L])
	}
	k, labels := c.core, c.labels.clone()
	return newClassifier(newCore[X](k.config, k.model.Clone(labels.before), k.schema.Clone()), labels)
}
