package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/rows"
)

// ErrStop is returned by a Report function to end training cleanly.
var ErrStop = errors.New("perceptron: stop training")

// A Job is the rows of one call and how to learn from them.
type Job struct {
	Rows    rows.Set
	Classes []uint16  // per row; for a lone threshold neuron, 1 if it should fire
	Targets []float64 // per row, for a lone smooth neuron
	Weights []float64 // per row, or nil
	Rate    float64   // 0 for the default

	// Watcher, if not nil, is called after each row that takes a step, or with
	// WatchAll after every row, with a lone neuron's response before the step.
	Watcher  func(row int, score, output float64)
	WatchAll bool

	Shuffle    bool
	Validation float64 // the fraction of rows to hold out
	Epochs     int
	AllEpochs  bool // never stop early
	Report     func(Epoch) error
}

// An Epoch is the result of one complete pass. It has the fields of perceptron.Progress.
type Epoch struct {
	Epoch, Updates        int
	Loss, ValidationError float64
}

// An Outcome says how training ended.
type Outcome struct {
	Converged bool
	Capped    bool // it was still going when the epochs ran out
}

// Train runs a job, between [Model.Begin] and [Model.End]. It commits each
// epoch, or with validation each that is the best so far.
func (m *Model) Train(ctx context.Context, job *Job, rule Rule) (Outcome, error) {
	defer m.undo()
	train, held, err := m.holdOut(job)
	if err != nil {
		return Outcome{}, err
	}
	p := &m.pass
	if err := p.prepare(ctx, m, job); err != nil {
		return Outcome{}, err
	}
	order := train
	if job.Shuffle {
		order = make([]uint32, len(train))
	}

	loss, validation := newPlateau(10, 1e-3), newPlateau(5, 0)
	var settled, stop bool
	for e := (Epoch{Epoch: 1}); e.Epoch <= job.Epochs && !stop; e.Epoch++ {
		if job.Shuffle {
			shuffle(order, train, m.Seed, m.Layer.Steps())
		}
		p.chooseSketch(job.Epochs - e.Epoch + 1)
		if err := p.run(rule, order); err != nil {
			if errors.Is(err, ctx.Err()) {
				err = fmt.Errorf("perceptron: training stopped in epoch %d: %w", e.Epoch, err)
			}
			return Outcome{}, err
		}
		e.Updates, e.Loss, settled = p.updates, float64(p.mistakes), p.updates == 0
		if m.Smooth != nil {
			// A loss that has stopped falling because it is climbing has not levelled off.
			e.Loss = p.squaredError / max(p.total, math.SmallestNonzeroFloat64)
			settled = loss.reached(e.Loss) && e.Loss <= 2*loss.best
		}
		if stop = settled; held != nil {
			e.ValidationError = float64(m.mistakes(job, held)) / float64(len(held))
			stop = validation.reached(e.ValidationError) || stop
		}
		if e.ValidationError <= validation.best {
			m.commit()
		}
		stop = stop && !job.AllEpochs
		if err := job.Report(e); errors.Is(err, ErrStop) {
			stop = true
		} else if err != nil {
			return Outcome{}, fmt.Errorf("perceptron: progress callback after epoch %d: %w", e.Epoch, err)
		}
	}

	m.undo() // back to the best epoch
	outcome := Outcome{Converged: settled, Capped: !stop && !job.AllEpochs}
	if clean := p.updates+p.mistakes == 0 && !m.Averaged && held == nil; m.Smooth == nil {
		outcome.Converged = clean || !slices.ContainsFunc(train, func(row uint32) bool { return m.wrong(job, row, &p.Reader) })
	}
	return outcome, nil
}

// Mistakes counts the rows of a job that the model gets wrong.
func (m *Model) Mistakes(job *Job) int { return m.mistakes(job, sequence(job.Rows.Len())) }

// Update learns from a job of one row, between [Model.Begin] and [Model.End].
// It returns the running weights' answer before the step, as a class and as the
// output of a lone neuron.
func (m *Model) Update(job *Job, rule Rule) (class int, output float64, err error) {
	p := &m.pass
	if err := p.prepare(context.Background(), m, job); err != nil {
		return 0, 0, err
	}
	if err := p.run(rule, p.onlyRow[:]); err != nil {
		return 0, 0, err
	}
	m.commit()
	return p.guess, p.output, nil
}

// A plateau watches for a series to stop falling.
type plateau struct {
	patience, waited int
	tolerance        float64 // the least relative fall that counts
	mark, best       float64
}

func newPlateau(patience int, tolerance float64) plateau {
	return plateau{patience: patience, tolerance: tolerance, mark: math.Inf(1), best: math.Inf(1)}
}

// reached takes the next value, and reports whether the series has gone
// patience values without falling.
func (p *plateau) reached(value float64) bool {
	p.best = min(p.best, value)
	if p.waited++; value < p.mark*(1-p.tolerance) {
		p.mark, p.waited = value, 0
	}
	return p.waited >= p.patience
}
