package perceptron

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/lineage"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
	store "github.com/perceptron/perceptron/internal/weights"
)

// Prune keeps at most so many weights, the biases aside, to make a model small.
// It keeps the strongest, rounds them to three digits, and forgets the features
// that are left with none, which frees their places under [WithMaxFeatures].
// Training can go on, from the weights that predict.
//
// With [WithKernel] the number is of kept rows, as in [WithMaxRows]. The model learns
// its own answers again with so few, which takes about as long as training on the rows that it had kept.
func (c *Classifier[X, L]) Prune(weights int) error {
	if err := cmp.Or(c.checkTrained(), checkPrune(weights)); err != nil {
		return err
	}
	return c.replace(c.labels.Clone(), func(f *modelfile.File) error {
		if err := c.config.space.SavePruned(c.model, f, weights, rule); err != nil {
			return err
		}
		f.Training.Lineage = c.edited(lineage.Digest(weights))
		return nil
	})
}

// edited returns the classifier's lineage with one more edit.
func (c *Classifier[X, L]) edited(edit lineage.Digest) lineage.Lineage {
	l := c.model.Lineage.Clone()
	l.Add(lineage.Edit, edit)
	return *l
}

func checkPrune(weights int) error {
	if weights < 1 {
		return fmt.Errorf("%w: Prune: want 1 or more weights, got %d", ErrOption, weights)
	}
	return nil
}

// replace makes c the model that fill describes, with the same options and the given classes.
func (c *Classifier[X, L]) replace(labels *label.Set[L], fill func(*modelfile.File) error) error {
	return c.model.Transact(func() error {
		f := &modelfile.File{Kind: classifierFile[X, L]()}
		if err := fill(f); err != nil {
			return err
		}
		m := newClassifierModel[X](c.config, labels)
		if err := m.Load(f); err != nil {
			return err
		}
		*c = *newClassifier[X](c.config, labels, m)
		return nil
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
	if c.config.kind == recordKind {
		return fmt.Errorf("%w: SetWeights has no meaning for a %v", ErrOption, c.config.kind)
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
	return c.replace(labels, func(f *modelfile.File) error {
		given := make([]modelfile.Given, labels.Len())
		var digest lineage.Digest // a sum, which does not depend on the order of the weights
		for k, class := range labels.Labels() {
			given[k] = modelfile.Given{Class: label.Show(class), Bias: biases[class]}
			if given[k].Bias != 0 && !c.config.isPadded() {
				return fmt.Errorf("%w: SetWeights: class %s has a bias, but bias padding is off", ErrOption, given[k].Class)
			}
			digest += lineage.Digest(k).WithValue(biases[class])
			for _, w := range weights[class] {
				digest += lineage.Digest(k).With(uint64(uint32(w.Index))).WithTexts(w.Name).WithValue(w.Weight)
				given[k].Weights = append(given[k].Weights, modelfile.GivenWeight{Index: w.Index, Name: w.Name, Weight: w.Weight})
			}
		}
		if err := f.SetWeights(given); err != nil {
			return err
		}
		f.Training.Lineage.Add(lineage.Edit, digest)
		if !c.config.limit().Allows(f.Len()) {
			return fmt.Errorf("%w: SetWeights has %d features, past WithMaxFeatures(%d)", ErrTooLarge, f.Len(), c.config.maxFeatures)
		}
		return model.CheckShape(store.Shape{Neurons: len(f.Neurons), Features: f.Len()})
	})
}
