package perceptron

import (
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Classifier sorts rows of type X into classes labelled L. It has a neuron for
// each class, and predicts the class whose score is highest; a tie goes to the
// first in [Classifier.Classes].
//
// Its defaults are meant for raw data: it standardises numbers, shuffles,
// asks for a margin, and predicts with averaged weights. Classes, and sparse or
// named features, may first appear at any time.
//
// Build one with [NewClassifier], or load one into a zero value. Any number of
// goroutines may read it at once; a call that changes it needs it alone.
type Classifier[X Input, L Label] struct{ core[X, L] }

// NewClassifier returns a classifier that has no classes or features yet.
func NewClassifier[X Input, L Label](opts ...Option) (*Classifier[X, L], error) {
	c, err := newConfig(&classifierKind, inputOf[X](), opts)
	if err != nil {
		return nil, err
	}
	return freshClassifier[X, L](c), nil
}

func freshClassifier[X Input, L Label](c *config) *Classifier[X, L] {
	return &Classifier[X, L]{newCore[X](c, new(label.Set[L]))}
}

func (c *Classifier[X, L]) empty() bool { return c == nil || c.model == nil }

// method returns how the classifier learns its present classes.
func (c *Classifier[X, L]) method() learn.Method {
	switch classes, smooth := c.labels.Len(), c.config.activation.smooth(); {
	case smooth && classes == 2:
		return learn.Logistic{}
	case smooth:
		return learn.Softmax{}
	case classes <= 2:
		return learn.Binary{Low: 0, High: 1}
	}
	return learn.Multiclass{}
}

// Train learns the labels y from the rows x, going on from what the classifier
// already knows. It neither changes nor keeps x and y.
//
// Without [WithEpochs], it stops after an epoch that takes no step, or at the cap
// of [WithMaxEpochs]. Mistakes left over are no error. The history has no snapshots.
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
	call, err := newCall(ctx, c.config, c.model, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	x, y = among(x, call.rowNumbers), among(y, call.rowNumbers)
	return call.transact(func() error {
		m, known := c.model, c.labels.Len()
		classes, err := c.labels.NumberAll(ctx, y)
		if err != nil {
			return err
		}
		e := &learn.Examples{Rows: c.rowsOf(x), Classes: classes, Weights: call.weights()}
		if err := m.Admit(ctx, e.Rows); err != nil {
			return err
		}
		digest := digestOfRows(e.Rows, classes)
		m.Stamp(model.ByTrain, digest)
		m.LastTrain = digest.Short()
		m.Calibration = m.Calibration.Outdated()
		c.welcome(known, classes)
		call.rowClasses = classes
		return call.run(c.method(), e)
	})
}

// Update learns from one row, and returns the guess that the running weights
// made before the step. A new class joins first, at about its share of the rows.
// Update takes its learning rate from the constructor, and without a kernel allocates
// next to nothing once its classes and features are known. After an error the model is unchanged.
func (c *Classifier[X, L]) Update(x X, y L) (guess L, err error) {
	if c.empty() {
		return guess, errNoModel
	}
	err = c.withRow(x, y, func(u *updater[X]) error {
		if c.config.isLinear() { // as no other can be merged
			c.model.Stamp(model.ByUpdate, c.digestOfUpdate())
		}
		if classes := min(c.labels.Len(), 3); u.classes != classes { // as one method serves any number from three up
			u.classes = classes
			c.useMethod(c.method())
		}
		m, row := c.model, &u.reader.X
		isBlank := len(m.Calibration.Blank) > 0 && u.rows.Read(0, row) && m.IsBlank(row)
		guessed, _, err := c.learnOne()
		if err != nil {
			return err
		}
		// Nothing can fail from here on, so what follows need not be undone.
		class := int(u.Classes[0])
		if isBlank {
			m.CountBlank(class)
		}
		c.nudgeForClass(class)
		c.config.measureLeads(m, u.Rows, &u.reader)
		guess = c.labels.Labels()[guessed]
		return nil
	})
	return guess, err
}

// withRow admits one row and its label, and makes a change with them.
func (c *Classifier[X, L]) withRow(x X, y L, change func(*updater[X]) error) error {
	if why := c.config.kind.needsTrain; why != "" && c.labels.Len() == 0 {
		return fmt.Errorf("%w: %s", ErrNotTrained, why)
	}
	return c.model.Transact(func() (err error) {
		u := c.updating()
		u.load(x)
		defer u.unload()
		known := c.labels.Len()
		u.Classes[0], err = c.labels.Number(0, y)
		if err != nil {
			return err
		}
		if err := c.model.Admit(context.Background(), u.rows); err != nil {
			return err
		}
		c.welcome(known, u.Classes)
		return change(u)
	})
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (c *Classifier[X, L]) Clone() *Classifier[X, L] {
	if c.empty() {
		return new(Classifier[X, L])
	}
	return &Classifier[X, L]{c.clone()}
}

func (c *Classifier[X, L]) checkTrained() error {
	if c.empty() {
		return errNoModel
	}
	return c.checkHasClasses()
}

// Predict returns the class of one row. Once warm, it allocates nothing.
func (c *Classifier[X, L]) Predict(x X) (label L, err error) {
	if err := c.checkTrained(); err != nil {
		return label, err
	}
	r := c.borrow(x)
	class, err := c.model.Classify(r.rows, 0, &r.Reader)
	c.giveBack(r)
	if err != nil {
		return label, err
	}
	return c.labels.Labels()[class], nil
}

// PredictBatch returns the class of each row. It uses several cores if the rows are many.
func (c *Classifier[X, L]) PredictBatch(x []X) ([]L, error) {
	if err := c.checkTrained(); err != nil {
		return nil, err
	}
	labels, predicted := c.labels.Labels(), make([]L, len(x))
	err := c.config.kind.space.Classify(context.Background(), c.model, c.rowsOf(x), nil, func(row, class int) { predicted[row] = labels[class] })
	if err != nil {
		return nil, err
	}
	return predicted, nil
}

// Classes returns the classes seen so far, sorted, with false before true.
func (c *Classifier[X, L]) Classes() []L {
	if c.checkTrained() != nil {
		return nil
	}
	return c.classes()
}

// Scores returns the score of each class for one row, in the order of
// [Classifier.Classes]. Each is summed from left to right, with the bias last.
func (c *Classifier[X, L]) Scores(x X) ([]float64, error) {
	r, err := c.score(x)
	if err != nil {
		return nil, err
	}
	defer c.giveBack(r)
	return slices.Clone(r.sorted), nil
}

// score returns a borrowed reader that holds the sorted scores of a row.
func (c *Classifier[X, L]) score(x X) (*reader[X], error) {
	if err := c.checkTrained(); err != nil {
		return nil, err
	}
	r := c.borrow(x)
	scores, err := c.model.Scores(r.rows, 0, &r.Reader)
	if err != nil {
		c.giveBack(r)
		return nil, err
	}
	r.sorted = c.sort(r.sorted, c.model.Unfold(scores))
	return r, nil
}

// sort puts a number for each class, or none, into the order of the labels, in room's memory if that will do.
func (c *Classifier[X, L]) sort(room, byClass []float64) []float64 {
	sorted := weights.Scores(room, len(byClass))
	for place := range sorted {
		sorted[place] = byClass[c.labels.Sorted()[place]]
	}
	return sorted
}

// String describes the classifier on one line, with at most its first eight classes.
func (c *Classifier[X, L]) String() string {
	if c.empty() {
		return "Classifier(empty)"
	}
	return fmt.Sprintf("Classifier(%v, %s input, %s)", c.config.activation, c.config.input.name, c.describe())
}
