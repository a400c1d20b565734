package learn

import (
	"context"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scan"
)

// A Space is where a model's weights live: [Linear] or [Curved].
type Space interface {
	// Prepare readies the admitted examples of a Train call.
	Prepare(ctx context.Context, e *Examples) error
	// Classify is the fastest way to predict many rows.
	Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error

	blockSize(s *stepper) int
	scanner(t *threshold, epochsLeft int) scan.Scanner
	// direct works out the direction of a step on a row, which the reader may already hold.
	direct(s *stepper, row int, held bool) error
}

// Linear has a weight for each feature of the input.
type Linear struct{}

// Prepare implements [Space].
func (Linear) Prepare(context.Context, *Examples) error { return nil }

// Classify implements [Space].
func (Linear) Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error {
	return model.ClassifyOneByOne(ctx, m, rows, list, found)
}

// Assembly cannot be preempted, so a block also bounds each call to it.
func (Linear) blockSize(s *stepper) int { return 1 + (1<<20)/s.m.Work(s.examples.Rows.Size()+16) }

func (Linear) scanner(t *threshold, epochsLeft int) scan.Scanner {
	if t.Watcher != nil && t.Watcher.WantsEveryRow() {
		return scan.NewEvery(t.examples.Rows)
	}
	if t.chooser == nil {
		t.chooser = scan.NewChooser(t.task(), t.plainStep())
	}
	return t.chooser.Choose(epochsLeft, t.rows, t.updates)
}

func (Linear) direct(s *stepper, row int, held bool) error {
	if !held && !s.examples.Rows.Read(row, &s.reader.X) {
		return s.unscored(row)
	}
	s.m.Scale.Direct(&s.reader.X, &s.direction)
	return nil
}

// Curved is the kernel perceptron (Aizerman, Braverman and Rozonoer, 1964). It has
// a weight for each kept row, and a step keeps its row. The rows must be [feature.CodedRows].
type Curved struct{}

// Prepare implements [Space].
func (Curved) Prepare(ctx context.Context, e *Examples) error {
	return e.Rows.(*feature.CodedRows).Prepare(ctx, e.Classes)
}

// Classify implements [Space].
func (Curved) Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error {
	return model.ClassifyInBlocks(ctx, m, rows, list, found)
}

func (Curved) blockSize(s *stepper) int { return s.m.BlockSize(s.examples.Rows.(*feature.CodedRows)) }

func (Curved) scanner(t *threshold, _ int) scan.Scanner {
	t.lesson.steps = t.lesson.steps[:0] // which the new scanner finds in the weights
	return scan.NewNear(t.task(), t.m, &t.keptRow)
}

func (Curved) direct(s *stepper, row int, _ bool) error {
	slot, part := s.examples.Rows.(*feature.CodedRows).Keep(row, &s.reader.X)
	s.keptRow = kernel.Entries{Slots: append(s.keptRow.Slots[:0], slot), Values: append(s.keptRow.Values[:0], part)}
	s.direction.Along = &s.keptRow
	return s.m.Grow()
}
