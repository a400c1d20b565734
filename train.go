package perceptron

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/learn"
)

// rule is the perceptron rule (Rosenblatt, 1958). A Perceptron has one neuron, and a
// Classifier or a Tagger one for each class. Train and Update take their steps from it.
//
// For speed, two common cases of Train take theirs in package simd, which stands in for it.
// Neither is used with sample weights or balanced classes.
//
//   - With Step or Sign, where every step has the same size, the rule is asked for that size once.
//   - One dense neuron with Sigmoid or Identity has its own copy of the rule's arithmetic, if it is scaled and
//     averaged and has the default rate. That is a Perceptron, or a Classifier of two classes, which share a neuron.
//
// TestShortcutsAgreeWithTheRule holds both equal to this function: the first bit for bit, the second to rounding.
func rule(row *learn.Lesson) {
	for _, neuron := range row.Neurons { // output = activation(w·x + bias - threshold)
		step := row.Rate * (neuron.Target - neuron.Output) * row.Weight
		row.Add(neuron, step) // w += step * x; bias += step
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
	call, err := newCall(ctx, p.config, p.model, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	x, y = among(x, call.rowNumbers), among(y, call.rowNumbers)
	call.recorder.follow(p.neuron, call.snapshots, y, call.rowNumbers)
	h, err := call.transact(func() error {
		e := &learn.Examples{Rows: p.rowsOf(x), Quantities: y, Weights: call.weights()}
		if !call.activation.smooth() || call.balanced {
			e.Classes = make([]uint16, len(y))
		}
		if err := call.activation.checkTargets(y, e.Classes); err != nil {
			return err
		}
		return call.run(call.neuronMethod(), e)
	})
	if call.outcome.Capped && !call.activation.smooth() {
		return h, p.notConverged(len(h.Loss), x, y)
	}
	return h, err
}

func (p *Perceptron) notConverged(epochs int, x [][]float64, y []float64) error {
	wrong := 0
	for i, row := range x {
		if output, err := p.Predict(row); err != nil || output != y[i] {
			wrong++
		}
	}
	return fmt.Errorf("%w: after %d epochs the weights get %d of %d rows wrong; "+
		"if no straight boundary separates the rows, use a Classifier with WithKernel, or WithEpochs to accept mistakes",
		ErrNotConverged, epochs, wrong, len(x))
}

// Update learns from one row, and returns the output that the running weights
// gave before the step. It takes its learning rate from the constructor. After
// an error the model is unchanged.
func (p *Perceptron) Update(x []float64, y float64) (output float64, err error) {
	if p.empty() {
		return 0, errNoModel
	}
	err = p.model.Transact(func() (err error) {
		u := p.updating()
		if u.learner == nil {
			p.useMethod(p.config.neuronMethod())
		}
		u.load(x)
		u.Quantities[0] = y
		if err := p.config.activation.checkTargets(u.Quantities, u.Classes); err != nil {
			return err
		}
		_, output, err = p.learnOne()
		if err == nil {
			p.nudgeForOutput(y - output)
		}
		return err
	})
	return output, err
}
