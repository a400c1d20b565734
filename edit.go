package perceptron

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
)

// Prune keeps at most so many weights, the biases aside, to make a model small.
// It keeps the strongest, rounds them to three digits, and forgets the features
// that are left with none, which frees their places under [WithMaxFeatures].
// Training can go on, from the weights that predict.
//
// With [WithKernel] the number is of kept rows, as in [WithMaxRows]. The model learns
// its own answers again with so few, which takes about as long as training on the rows that it had kept.
func (c *Classifier[X, L]) Prune(weights int) error {
	if err := c.checkTrained(); err != nil {
		return err
	}
	if err := c.prune(weights); err != nil {
		return err
	}
	c.model.Lineage.Add(model.ByEdit, feature.Digest(weights))
	return nil
}

func (c *core[X, L]) prune(size int) error {
	if size < 1 {
		return fmt.Errorf("%w: Prune: want 1 or more weights, got %d", ErrOption, size)
	}
	return c.replace(func() (core[X, L], error) {
		labels := c.labels.Clone()
		pruned, err := c.config.kind.space.Prune(c.model, labels, size, rule)
		return coreOf[X](c.config, pruned, labels), err
	})
}

// SetWeights replaces all that the classifier has learned with the given weights
// and biases, which are by class, as [Classifier.Weights] returns them. It keeps
// its options, and training can go on. It keeps none of the gaps that [WithScaling] finds:
// to copy a model whole, clone or save it. For [Record] input it is an [ErrOption].
//
// Of a [Feature] it reads Weight, and Name for named input or else Index. What is
// not listed is 0, and dense rows end at the greatest index. Two classes are
// stored as half the difference of their weights, which predicts the same.
func (c *Classifier[X, L]) SetWeights(weights map[L][]Feature, biases map[L]float64) error {
	if c.empty() {
		return errNoModel
	}
	if err := c.config.checkLinear("SetWeights"); err != nil {
		return err
	}
	if _, ok := c.model.Encoder.(feature.Giver); !ok {
		return fmt.Errorf("%w: SetWeights has no meaning for a %s", ErrOption, c.config.title())
	}
	classes := slices.AppendSeq(slices.Collect(maps.Keys(weights)), maps.Keys(biases))
	slices.SortFunc(classes, label.Compare)
	labels := new(label.Set[L])
	if _, err := labels.NumberAll(context.Background(), classes); err != nil {
		return err
	}
	if labels.Len() < 2 {
		return fmt.Errorf("%w: SetWeights needs two or more classes, got %d", ErrShape, labels.Len())
	}
	given := make([]model.GivenClass, labels.Len())
	var digest feature.Digest // a sum, which does not depend on the order of the weights
	for k, class := range labels.Labels() {
		given[k] = model.GivenClass{Class: label.Show(class), Bias: biases[class]}
		if given[k].Bias != 0 && !c.config.isPadded() {
			return fmt.Errorf("%w: SetWeights: class %s has a bias, but bias padding is off", ErrOption, given[k].Class)
		}
		digest += feature.Digest(k).WithValue(biases[class])
		for _, w := range weights[class] {
			digest += feature.Digest(k).With(uint64(uint32(w.Index))).WithTexts(w.Name).WithValue(w.Weight)
			given[k].Weights = append(given[k].Weights, model.GivenWeight{Index: w.Index, Name: w.Name, Weight: w.Weight})
		}
	}
	return c.replace(func() (core[X, L], error) {
		m, err := newCore[X](c.config, labels).model.Give(labels, given)
		if err != nil {
			return c.core, err
		}
		if c.config.input.isDense && m.Encoder.Len() == 0 {
			return c.core, fmt.Errorf("%w: SetWeights needs a weight for the last column, even if it is 0", ErrShape)
		}
		m.Lineage.Add(model.ByEdit, digest)
		return coreOf[X](c.config, m, labels), nil
	})
}
