package learn

import (
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// A stepper is what all learners share: the way from a lesson to the weights.
type stepper struct {
	Settings
	m        *model.Model
	examples *Examples

	reader    model.Reader // holds the current row
	lesson    Lesson
	direction scale.Direction
	keptRow   simd.Entries // the direction, in [Curved] space
	change    weights.Change

	rate, biasSquare float64
	updates          int // rows of this epoch that took a step
}

// step shows the rule the lesson, and takes its steps along the direction.
func (s *stepper) step() (stepped bool) {
	s.lesson.steps = s.lesson.steps[:0]
	s.Rule(&s.lesson)
	if len(s.lesson.steps) == 0 {
		return false
	}
	c := &s.change
	c.Steps, c.Direction, c.BiasInput, c.Age = s.lesson.steps, s.direction.Along, s.biasSquare-s.direction.Shift, s.m.Clock.Age()
	s.m.Weights.Add(c)
	s.updates++
	return true
}

// caution returns a factor for the default rate. Steps under a scale of very few
// rows can be far too large, which would spoil weights that were given.
func (s *stepper) caution() float64 {
	if !s.m.Given {
		return 1
	}
	part := min(float64(s.m.Scale.Rows())/scale.Settled, 1)
	return part * part * part
}

// watched reports whether a watcher wants to be told of the current row.
func (s *stepper) watched(stepped bool) bool {
	return s.Watcher != nil && (stepped || s.Watcher.WantsEveryRow())
}

const overflowAdvice = "lower the learning rate or scale the data down"

// unscored explains why a row has no finite score.
func (s *stepper) unscored(row int) error {
	if err := s.examples.Rows.Check(row); err != nil {
		return err
	}
	return fault.Errorf("%w: the score of row %d overflows; %s", fault.ErrDiverged, fault.Row(row), overflowAdvice)
}

func overflowed() error {
	return fmt.Errorf("%w: the weights or the loss overflow; %s", fault.ErrDiverged, overflowAdvice)
}

// BlockSize implements [train.Learner].
func (s *stepper) BlockSize() int { return s.Space.blockSize(s) }

// Error implements [train.Learner].
func (s *stepper) Error(ctx context.Context, examples []uint32) (float64, error) {
	wrong := make([]bool, len(examples))
	err := s.Space.Classify(ctx, s.m, s.examples.Rows, examples, func(place, class int) {
		wrong[place] = class != int(s.examples.Classes[examples[place]])
	})
	if err != nil {
		return 0, err
	}
	return s.examples.weightedFraction(examples, func(place int) (part, whole int) {
		if wrong[place] {
			return 1, 1
		}
		return 0, 1
	}), nil
}

// noError reports whether a learner's model gets all the listed examples right.
// There is usually a mistake among the first few.
func noError(ctx context.Context, l train.Learner, examples []uint32) bool {
	for size := 8; len(examples) > 0; size = min(8*size, 1<<20) {
		part := examples[:min(size, len(examples))]
		if wrong, err := l.Error(ctx, part); err != nil || wrong > 0 {
			return false
		}
		examples = examples[len(part):]
	}
	return true
}
