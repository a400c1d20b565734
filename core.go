package perceptron

import (
	"context"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/rows"
)

// A core is what a Perceptron and a Classifier have in common.
type core[X Input] struct {
	config
	model   *fit.Model
	schema  rows.Schema
	updater single[X]
}

func newCore[X Input](c config, model *fit.Model, schema rows.Schema) *core[X] {
	k := &core[X]{config: c, model: model, schema: schema}
	k.schema.Limit = c.maxFeatures
	k.updater.bind(&k.schema)
	return k
}

// configure checks the arguments that every Train call has, and applies its options.
func (k *core[X]) configure(ctx context.Context, rows, targets int, opts []TrainOption) (config, error) {
	if ctx == nil {
		return config{}, fmt.Errorf("%w: the context is nil", ErrOption)
	}
	if err := checkCounts(rows, targets); err != nil {
		return config{}, err
	}
	return withOptions(k.config, opts)
}

func checkCounts(rows, targets int) error {
	switch {
	case rows != targets:
		return fmt.Errorf("%w: x has %d rows and y has %d", ErrShape, rows, targets)
	case rows == 0:
		return fmt.Errorf("%w: there are no rows", ErrShape)
	case int64(rows) > math.MaxInt32:
		return fmt.Errorf("%w: %d rows is past the limit of %d for one call", ErrTooLarge, rows, math.MaxInt32)
	}
	return nil
}

// train completes a job from c and runs it through the rule. It reports whether
// the cap on epochs cut training short.
func (k *core[X]) train(ctx context.Context, c *config, job *fit.Job) (h History, capped bool, err error) {
	if c.sampleWeights.set {
		if err := job.SetWeights(c.sampleWeights.value); err != nil {
			return History{}, false, err
		}
	}
	if c.balanced {
		job.Balance()
	}
	job.Rate, job.Validation = c.rate, c.validation
	job.Shuffle = c.shuffle.or(c.refined())
	job.Epochs, job.AllEpochs = c.maxEpochs(), c.allEpochs

	r := record(job, k.model, c)
	outcome, err := k.model.Train(ctx, job, rule)
	return r.finish(outcome.Converged), outcome.Capped, err
}
