package learn

import (
	"context"
	"errors"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
)

// Totals sums up an epoch.
type Totals struct {
	Updates int
	Loss    float64
	Settled bool // further epochs would gain nothing
}

// An Epoch is the report of one complete pass. It has the fields of perceptron.Progress.
type Epoch struct {
	Epoch, Updates        int
	Loss, ValidationError float64
}

// A Length says how many epochs to run.
type Length struct{ Least, Most int }

// A Plan is the examples of a call, and how to go through them.
type Plan struct {
	Split
	Order  Order
	Length Length
	Report func(Epoch) error // may return [fault.ErrStop]
}

// An Outcome says how training ended.
type Outcome struct {
	Converged bool
	Capped    bool // the epochs ran out before it converged or settled
}

// Run trains a model, within a transaction. An epoch visits each training example once, in blocks, and
// can be cancelled between them. Held-out examples only measure the error. Run commits each epoch, or with
// held-out examples each that is the best so far, and ends at the last commit.
func Run(ctx context.Context, m *model.Model, l Learner, p Plan) (Outcome, error) {
	stopped, err := runEpochs(ctx, m, l, p)
	m.Undo()
	m.Weights.Trim()
	if err != nil {
		return Outcome{}, err
	}
	if l.Converged(ctx, p.Training) {
		return Outcome{Converged: true}, nil
	}
	if err := fault.Stopped(ctx); err != nil { // which may have cut the count short
		return Outcome{}, err
	}
	return Outcome{Capped: !stopped && p.Length.Least < p.Length.Most}, nil
}

func runEpochs(ctx context.Context, m *model.Model, l Learner, p Plan) (stopped bool, err error) {
	validation, nextOrder := newPlateau(5, 0), p.Order(p.Training)
	for epoch := 1; epoch <= p.Length.Most && !stopped; epoch++ {
		l.StartEpoch(p.Length.Most - epoch + 1)
		order, err := nextOrder(ctx, m.Clock.Steps)
		if err != nil {
			return false, err
		}
		totals, err := runEpoch(ctx, l, epoch, order)
		if err != nil {
			return false, err
		}
		report, settled := Epoch{Epoch: epoch, Updates: totals.Updates, Loss: totals.Loss}, totals.Settled
		if len(p.HeldOut) > 0 {
			report.ValidationError, err = l.Error(ctx, p.HeldOut)
			if err != nil {
				return false, err
			}
			validation.Add(report.ValidationError)
			settled = settled || validation.Reached()
		}
		if report.ValidationError <= validation.Best {
			m.Commit()
		}
		err = p.Report(report)
		if err != nil && !errors.Is(err, fault.ErrStop) {
			return false, fmt.Errorf("perceptron: progress callback after epoch %d: %w", epoch, err)
		}
		stopped = err != nil || settled && epoch >= p.Length.Least
	}
	return stopped, nil
}

func runEpoch(ctx context.Context, l Learner, epoch int, order []uint32) (Totals, error) {
	for from, size := 0, l.BlockSize(); from < len(order); {
		if err := ctx.Err(); err != nil {
			return Totals{}, fmt.Errorf("perceptron: training stopped in epoch %d: %w", epoch, err)
		}
		to := from + min(size, len(order)-from)
		if err := l.Learn(order, from, to); err != nil {
			return Totals{}, err
		}
		from = to
	}
	return l.EndEpoch()
}
