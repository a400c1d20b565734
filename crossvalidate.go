package perceptron

import (
	"cmp"
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
)

// CrossValidate says how well a [Classifier] with the given options does on rows
// that it has not seen. It deals the rows into so many folds, predicts each fold
// with a model trained on the others, and reports on all the predictions together.
//
// Each class is dealt evenly, in an order that [WithSeed] decides. A class may
// have fewer rows than there are folds; one of a single row is always got wrong.
//
// It takes [WithSampleWeights], with a weight for each row of x. Each model learns
// by its rows' weights. The report counts every row once, and those of weight 0 not at all.
func CrossValidate[X Input, L Label](x []X, y []L, folds int, opts ...Option) (Report[L], error) {
	settings := &config{kind: &classifierKind, input: inputOf[X]()}
	if err := cmp.Or(applyOptions(settings, opts), checkCounts(len(x), len(y))); err != nil {
		return Report[L]{}, err
	}
	rows, err := settings.weightedRows(len(x))
	if err != nil {
		return Report[L]{}, err
	}
	weights := settings.sampleWeights.value
	settings.sampleWeights = optional[[]float64]{}
	report, err := crossValidate(settings, among(x, rows), among(y, rows), among(weights, rows), folds)
	return report, fault.Renumber(err, rows)
}

func crossValidate[X Input, L Label](settings *config, x []X, y []L, weights []float64, folds int) (Report[L], error) {
	if folds < 2 || folds > len(x) {
		return Report[L]{}, fmt.Errorf("%w: CrossValidate: want from 2 folds to one for each of the %d rows, got %d", ErrOption, len(x), folds)
	}
	classes, err := new(label.Set[L]).NumberAll(context.Background(), y)
	if err != nil {
		return Report[L]{}, err
	}
	foldOf, got := learn.Deal(classes, folds, settings.seed), make([]L, len(y))
	for fold := range folds {
		var training, test []uint32
		for row := range x {
			if foldOf[row] == fold {
				test = append(test, uint32(row))
			} else {
				training = append(training, uint32(row))
			}
		}
		var opts []TrainOption
		if weights != nil {
			opts = append(opts, WithSampleWeights(pick(weights, training)))
		}
		c := freshClassifier[X, L](settings)
		if _, err := c.Train(pick(x, training), pick(y, training), opts...); err != nil {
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
