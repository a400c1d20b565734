package perceptron

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/rows"
)

// rule is the perceptron rule (Rosenblatt, 1958), by which every model here
// learns. A Perceptron has one neuron, and a Classifier one for each class.
// Next passes over the rows on which every output is certain to be right.
func rule(row *fit.Pass) {
	for row.Next() { // score = w·x + bias
		for _, neuron := range row.Neurons { // output = activation(score - threshold)
			step := row.Rate * (neuron.Target - neuron.Output) * row.Weight
			row.Add(neuron, step) // w += step * x; bias += step
		}
	}
}

// Train learns the targets y from the rows x, going on from the present
// weights. It neither changes nor keeps x and y.
//
// Without [WithEpochs], it stops after the first epoch that takes no step, or
// when a smooth activation's loss levels off. If a model with [Step] or [Sign]
// reaches the cap on epochs and still makes mistakes, it keeps what it learned,
// and Train returns the history and [ErrNotConverged].
//
// Bad input changes nothing. After [ErrDiverged] the model is as the last
// complete epoch left it, and the history covers the epochs up to that one.
func (p *Perceptron) Train(x [][]float64, y []float64, opts ...TrainOption) (History, error) {
	return p.TrainContext(context.Background(), x, y, opts...)
}

// TrainContext is [Perceptron.Train], but stops soon after ctx ends.
// The error then wraps ctx's, the model is as the last complete epoch left it,
// and the history covers the epochs up to that one.
func (p *Perceptron) TrainContext(ctx context.Context, x [][]float64, y []float64, opts ...TrainOption) (History, error) {
	if p.empty() {
		return History{}, errNoModel
	}
	c, err := p.core.configure(ctx, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	job := fit.Job{Rows: &rows.Dense[float64]{Schema: &p.core.schema, X: x}, Targets: y}
	if !c.activation.smooth() || c.balanced {
		job.Classes = make([]uint16, len(y))
	}
	if err := c.activation.checkTargets(y, job.Classes); err != nil {
		return History{}, err
	}
	m := p.core.model
	if err := m.Begin(); err != nil {
		return History{}, err
	}
	defer m.End()

	h, capped, err := p.core.train(ctx, &c, &job)
	if capped && !h.Converged && !c.activation.smooth() {
		err = fmt.Errorf("%w: after %d epochs the weights get %d of %d rows wrong; "+
			"if no straight boundary separates the rows, use a Classifier, or WithEpochs to accept mistakes",
			ErrNotConverged, len(h.Loss), m.Mistakes(&job), len(x))
	}
	return h, err
}

// Update learns from one row, and returns the output that the running weights
// gave before the step. It takes its learning rate from the constructor. After
// an error the model is unchanged.
func (p *Perceptron) Update(x []float64, y float64) (output float64, err error) {
	if p.empty() {
		return 0, errNoModel
	}
	c, m := p.core, p.core.model
	if err := m.Begin(); err != nil {
		return 0, err
	}
	defer m.End()

	job := c.updater.job(x, c.rate)
	job.Targets[0] = y
	if err := c.activation.checkTargets(job.Targets, job.Classes); err != nil {
		return 0, err
	}
	_, output, err = m.Update(job, rule)
	return output, err
}
