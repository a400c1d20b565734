package perceptron

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/layer"
)

func (c *Classifier[X, L]) trained() error {
	switch {
	case c.empty():
		return errNoModel
	case len(c.labels.labels) == 0:
		return fmt.Errorf("%w: the classifier has no classes yet; call Train or Update first", ErrNotTrained)
	}
	return nil
}

func (c *Classifier[X, L]) borrow() *single[X] { return c.readers.Get().(*single[X]) }

func (c *Classifier[X, L]) giveBack(s *single[X]) {
	s.unload()
	c.readers.Put(s)
}

// Predict returns the class of one row. Once warm, it allocates nothing.
func (c *Classifier[X, L]) Predict(x X) (label L, err error) {
	if err := c.trained(); err != nil {
		return label, err
	}
	s := c.borrow()
	defer c.giveBack(s)
	class, err := c.core.model.Classify(s.load(x), 0, &s.reader)
	if err != nil {
		return label, err
	}
	return c.labels.labels[class], nil
}

// PredictBatch returns the class of each row. It uses several cores if the rows are many.
func (c *Classifier[X, L]) PredictBatch(x []X) ([]L, error) {
	if err := c.trained(); err != nil {
		return nil, err
	}
	labels, predicted := c.labels.labels, make([]L, len(x))
	err := c.core.model.ClassifyAll(newSet(&c.core.schema, x), func(row, class int) { predicted[row] = labels[class] })
	if err != nil {
		return nil, err
	}
	return predicted, nil
}

// Classes returns the classes seen so far, sorted, with false before true.
func (c *Classifier[X, L]) Classes() []L {
	if c.trained() != nil {
		return nil
	}
	return pick(c.labels.labels, c.labels.sorted)
}

// Scores returns the score of each class for one row, in the order of
// [Classifier.Classes]. Each is summed from left to right, with the bias last.
func (c *Classifier[X, L]) Scores(x X) ([]float64, error) {
	if err := c.trained(); err != nil {
		return nil, err
	}
	s := c.borrow()
	defer c.giveBack(s)
	scores, err := c.core.model.Scores(s.load(x), 0, &s.reader)
	if err != nil {
		return nil, err
	}
	return pick(scores, c.labels.sorted), nil
}

func pick[T any](from []T, numbers []uint16) []T {
	picked := make([]T, len(numbers))
	for i, n := range numbers {
		picked[i] = from[n]
	}
	return picked
}

// Probabilities returns the probability of each class for one row, in the order
// of [Classifier.Classes]: the softmax of the scores. The classifier must have
// been built with WithActivation(Sigmoid).
func (c *Classifier[X, L]) Probabilities(x X) ([]float64, error) {
	if !c.empty() && c.core.activation != Sigmoid {
		return nil, fmt.Errorf("%w: Probabilities needs a classifier built with WithActivation(Sigmoid)", ErrOption)
	}
	scores, err := c.Scores(x)
	if err != nil {
		return nil, err
	}
	fit.Softmax(scores, math.Inf(1))
	return scores, nil
}

// A Feature is the weight that one class gives to one column or name.
type Feature struct {
	Index int    // the dense column, or the sparse index as int(index); -1 for a name
	Name  string // empty unless the input is named
	// Weight is in the units of the data. Strength is Weight times the column's
	// spread if the model is scaled, and otherwise Weight: use it to compare features.
	Weight, Strength float64
}

// Weights returns the weights and the bias with which a class is scored, from
// the feature that speaks most for it to the one that speaks most against it.
// Sparse and named features whose weight is 0 are left out.
func (c *Classifier[X, L]) Weights(class L) (w []Feature, bias float64, err error) {
	if err := c.trained(); err != nil {
		return nil, 0, err
	}
	number, ok := c.labels.numbers[class]
	if !ok {
		return nil, 0, fmt.Errorf("%w: the classifier has no class %s", ErrTarget, showLabel(class))
	}
	m := c.core.model
	for slot := range m.Layer.Features() {
		weight := m.Weight(int(number), slot)
		if weight == 0 && m.Sparse {
			continue
		}
		index, name := c.core.schema.Feature(slot)
		f := Feature{int(index), name, weight, weight}
		if m.Scale != nil {
			f.Strength *= m.Scale.Spread(slot)
		}
		w = append(w, f)
	}
	slices.SortFunc(w, func(a, b Feature) int {
		if a.Strength != b.Strength {
			return cmp.Compare(b.Strength, a.Strength)
		}
		return cmp.Or(cmp.Compare(uint32(a.Index), uint32(b.Index)), strings.Compare(a.Name, b.Name))
	})
	return w, m.Weight(int(number), layer.Bias), nil
}
