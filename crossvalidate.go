package perceptron

import (
	"cmp"
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/train"
)

// CrossValidate says how well a [Classifier] with the given options does on rows
// that it has not seen. It deals the rows into so many folds, predicts each fold
// with a model trained on the others, and reports on all the predictions together.
//
// Each class is dealt evenly, in an order that [WithSeed] decides. A class may
// have fewer rows than there are folds; one of a single row is always got wrong.
func CrossValidate[X Input, L Label](x []X, y []L, folds int, opts ...Option) (Report[L], error) {
	fresh, err := NewClassifier[X, L](opts...)
	if err := cmp.Or(err, checkCounts(len(x), len(y))); err != nil {
		return Report[L]{}, err
	}
	if folds < 2 || folds > len(x) {
		return Report[L]{}, fmt.Errorf("%w: CrossValidate: want from 2 folds to one for each of the %d rows, got %d", ErrOption, len(x), folds)
	}
	classes, err := new(label.Set[L]).NumberAll(context.Background(), y)
	if err != nil {
		return Report[L]{}, err
	}
	foldOf, got := train.Deal(classes, folds, fresh.config.seed), make([]L, len(y))
	for fold := range folds {
		var training, test []uint32
		for row := range x {
			if foldOf[row] == fold {
				test = append(test, uint32(row))
			} else {
				training = append(training, uint32(row))
			}
		}
		c := fresh.Clone()
		if _, err := c.Train(pick(x, training), pick(y, training)); err != nil {
			return Report[L]{}, fault.Renumber(err, training)
		}
		predicted, err := c.PredictBatch(pick(x, test))
		if err != nil {
			return Report[L]{}, fault.Renumber(err, test)
		}
		for i, row := range test {
			got[row] = predicted[i]
		}
	}
	return Evaluate(y, got)
}
