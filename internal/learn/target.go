package learn

import (
	"context"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// A target is what a method learns of each row: a class, or a quantity.
type target interface {
	// prefetch starts loading that of a row.
	prefetch(e *Examples, row uint32)
	// measure sets the error of the shown weights on each listed row.
	measure(ctx context.Context, s *Stepper, list []uint32, errors []float64) error
}

// A classTarget has an error of 1 if it is wrong.
type classTarget struct{}

func (classTarget) prefetch(e *Examples, row uint32) { simd.Prefetch(e.Classes[row:][:1]) }

func (classTarget) measure(ctx context.Context, s *Stepper, list []uint32, errors []float64) error {
	return s.Space.Classify(ctx, s.Model, s.Examples.Rows, list, func(place, class int) {
		if class != int(s.Examples.Classes[list[place]]) {
			errors[place] = 1
		}
	})
}

// A quantityTarget has a squared error. It gives the output of a lone neuron for a score.
type quantityTarget func(score float64) (output float64)

func (quantityTarget) prefetch(e *Examples, row uint32) { simd.Prefetch(e.Quantities[row:][:1]) }

func (output quantityTarget) measure(ctx context.Context, s *Stepper, list []uint32, errors []float64) error {
	for place, row := range list {
		scores, err := s.Model.Scores(s.Examples.Rows, int(row), &s.reader)
		if err != nil {
			return err
		}
		miss := s.Examples.Quantities[row] - output(scores[0])
		errors[place] = miss * miss
	}
	return fault.Stopped(ctx)
}
