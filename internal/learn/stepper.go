package learn

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Stepper is what all learners share: the way from a lesson to the weights.
type Stepper struct {
	Settings
	Model    *model.Model
	Examples *Examples

	target    target
	reader    model.Reader // holds the current row
	lesson    Lesson
	direction scale.Direction
	change    weights.Change // the latest

	rate, biasSquare float64
	updates          int // rows of this epoch that took a step
}

// StepAlong shows the rule some neurons, and takes its steps along x as it is, with no bias.
func (s *Stepper) StepAlong(x *simd.Entries, neurons []Response, rate, weight float64) {
	s.direction.Along, s.lesson.Neurons, s.lesson.Rate, s.lesson.Weight = x, neurons, rate, weight
	s.step()
}

// step shows the rule the lesson, and takes its steps along the direction.
func (s *Stepper) step() (stepped bool) {
	s.lesson.steps = s.lesson.steps[:0]
	s.Rule(&s.lesson)
	if len(s.lesson.steps) == 0 {
		return false
	}
	c := &s.change
	c.Steps, c.Direction, c.BiasInput, c.Age = s.lesson.steps, s.direction.Along, s.biasSquare-s.direction.Shift, s.Model.Clock.Age()
	s.Model.Weights.Add(c)
	s.updates++
	return true
}

// caution returns a factor for the default rate. Steps under a scale of very few
// rows can be far too large, which would spoil weights that were given.
func (s *Stepper) caution() float64 {
	if !s.Model.Given {
		return 1
	}
	part := min(float64(s.Model.Scale.Rows())/scale.Settled, 1)
	return part * part * part
}

// watched reports whether a watcher wants to be told of the current row.
func (s *Stepper) watched(stepped bool) bool {
	return s.Watcher != nil && (stepped || s.Watcher.WantsEveryRow())
}

const overflowAdvice = "lower the learning rate or scale the data down"

// unscored explains why a row has no finite score.
func unscored(rows feature.Rows, row int) error {
	if err := rows.Check(row); err != nil {
		return err
	}
	return fault.Errorf("%w: the score of row %d overflows; %s", fault.ErrDiverged, fault.Row(row), overflowAdvice)
}

// Overflowed returns the error for weights that are no longer finite.
func Overflowed() error {
	return fmt.Errorf("%w: the weights or the loss overflow; %s", fault.ErrDiverged, overflowAdvice)
}

// BlockSize implements [Learner].
func (s *Stepper) BlockSize() int { return s.Space.BlockSize(s.Model, s.Examples.Rows) }

// Error implements [Learner].
func (s *Stepper) Error(ctx context.Context, examples []uint32) (float64, error) {
	errors := make([]float64, len(examples))
	if err := s.target.measure(ctx, s, examples, errors); err != nil {
		return 0, err
	}
	return s.Examples.WeightedMean(examples, func(place int) (part, whole float64) { return errors[place], 1 }), nil
}

// NoError reports whether a learner's model gets all the listed examples right.
// There is usually a mistake among the first few.
func NoError(ctx context.Context, l Learner, examples []uint32) bool {
	for size := 8; len(examples) > 0; size = min(8*size, 1<<20) {
		part := examples[:min(size, len(examples))]
		if wrong, err := l.Error(ctx, part); err != nil || wrong > 0 {
			return false
		}
		examples = examples[len(part):]
	}
	return true
}
