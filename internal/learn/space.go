package learn

import (
	"context"
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/scan"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Space is where a model's weights live: [Linear] or [Curved].
type Space interface {
	// Prepare readies a model and the admitted examples of a call for each other.
	Prepare(ctx context.Context, m *model.Model, e *Examples, rule Rule) error
	// SavePruned saves the model as it would be at a smaller size. It may change the model.
	SavePruned(m *model.Model, f *modelfile.File, size int, rule Rule) error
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
func (Linear) Prepare(context.Context, *model.Model, *Examples, Rule) error { return nil }

// SavePruned implements [Space]. The size is in weights.
func (Linear) SavePruned(m *model.Model, f *modelfile.File, size int, _ Rule) error {
	m.SavePruned(f, size)
	return nil
}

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

// Prepare implements [Space]. It renews codes that are out of date. If they change much,
// it learns the model's answers again under them, and leaves room for what is new.
func (Curved) Prepare(ctx context.Context, m *model.Model, e *Examples, rule Rule) error {
	rows, limit := e.Rows.(*feature.CodedRows), int(m.Encoder.Limit())
	asLearned, err := rows.Renew(ctx, e.Classes)
	if asLearned != nil {
		if m.Encoder.Len() > limit-limit/4 {
			limit = (limit + 1) / 2
		}
		err = relearn(ctx, m, asLearned, limit, rule)
		m.Clock.SetBack(512) // so that the average follows what is new within a few hundred rows
	}
	if err != nil || rows.Len() == 1 { // and one row is coded as it is read
		return err
	}
	return rows.CodeAll(ctx)
}

// SavePruned implements [Space]. The size is in kept rows.
func (Curved) SavePruned(m *model.Model, f *modelfile.File, size int, rule Rule) error {
	if m.Encoder.Len() > size {
		if err := relearn(context.Background(), m, m.Encoder.(feature.Keeper).KeptRows(), size, rule); err != nil {
			return err
		}
	}
	m.SavePruned(f, math.MaxInt)
	f.Kernel.Lookout = modelfile.Lookout{}
	return nil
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
	s.keptRow = simd.Entries{Slots: append(s.keptRow.Slots[:0], slot), Values: append(s.keptRow.Values[:0], part)}
	s.direction.Along = &s.keptRow
	return s.m.Grow()
}
