package learn

import (
	"context"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// A Space is what a model has weights for: in [Linear] space the features of its input, and in that of package neighbour some kept rows.
type Space interface {
	// Input returns the encoder that reads the caller's rows.
	Input(m *model.Model) feature.Encoder
	// Present returns such rows as the model's weights see them.
	Present(m *model.Model, input feature.Rows) feature.Rows
	// Prepare readies a model and the admitted examples of a call for each other.
	Prepare(ctx context.Context, m *model.Model, e *Examples, rule Rule) error
	// Prune is [model.Model.Prune], to a size in the space's own unit. It may change the model.
	Prune(m *model.Model, labels model.Labels, size int, rule Rule) (*model.Model, error)
	// Classify is the fastest [model.ClassifyOneByOne].
	Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error

	// BlockSize returns how many rows take a millisecond or so to learn.
	BlockSize(m *model.Model, rows feature.Rows) int
	// Chooser returns the way to scan a task.
	Chooser(t Task) Chooser
	// Direct works out the direction of a step on row i. x is room for the row, and held says that it has been read into that.
	Direct(m *model.Model, rows feature.Rows, i int, x *feature.Row, held bool, d *scale.Direction) error
}

// Linear has a weight for each feature of the input.
type Linear struct{}

// Input implements [Space].
func (Linear) Input(m *model.Model) feature.Encoder { return m.Encoder }

// Present implements [Space].
func (Linear) Present(_ *model.Model, input feature.Rows) feature.Rows { return input }

// Prepare implements [Space].
func (Linear) Prepare(context.Context, *model.Model, *Examples, Rule) error { return nil }

// Prune implements [Space]. The size is in weights.
func (Linear) Prune(m *model.Model, labels model.Labels, size int, _ Rule) (*model.Model, error) {
	return m.Prune(labels, size)
}

// Classify implements [Space].
func (Linear) Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error {
	return model.ClassifyOneByOne(ctx, m, rows, list, found)
}

// BlockSize implements [Space]. Assembly cannot be preempted, so a block also bounds each call to it.
func (Linear) BlockSize(m *model.Model, rows feature.Rows) int {
	return 1 + (1<<20)/m.Work(rows.Size()+16)
}

// Chooser implements [Space].
func (Linear) Chooser(t Task) Chooser { return newFastest(t) }

// Direct implements [Space].
func (Linear) Direct(m *model.Model, rows feature.Rows, i int, x *feature.Row, held bool, d *scale.Direction) error {
	if !held && !rows.Read(i, x) {
		return unscored(rows, i)
	}
	m.Scale.Direct(x, d)
	return nil
}
