package neighbour

import (
	"context"
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// Space has a weight for each kept row, and a step in it keeps its row. It is for a model that has had [Plug].
type Space struct{}

// Input implements [learn.Space].
func (Space) Input(m *model.Model) feature.Encoder { return keeperOf(m).base }

// Present implements [learn.Space].
func (Space) Present(m *model.Model, input feature.Rows) feature.Rows {
	return &codedRows{Rows: input, keeper: keeperOf(m)}
}

// Prepare implements [learn.Space]. It renews codes that are out of date. If they change much,
// it learns the model's answers again under them, and leaves room for what is new.
func (Space) Prepare(ctx context.Context, m *model.Model, e *learn.Examples, rule learn.Rule) error {
	rows, limit := e.Rows.(*codedRows), int(m.Encoder.Limit())
	asLearned, err := rows.renew(ctx, e.Classes)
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
	return rows.codeAll(ctx)
}

// Prune implements [learn.Space]. The size is in kept rows.
func (Space) Prune(m *model.Model, labels model.Labels, size int, rule learn.Rule) (*model.Model, error) {
	if m.Encoder.Len() > size {
		if err := relearn(context.Background(), m, keeperOf(m).keptRows(), size, rule); err != nil {
			return nil, err
		}
	}
	return m.Prune(labels, math.MaxInt)
}

// BlockSize implements [learn.Space].
func (Space) BlockSize(m *model.Model, rows feature.Rows) int { return blockSize(m, rows.(*codedRows)) }

// Chooser implements [learn.Space].
func (Space) Chooser(t learn.Task) learn.Chooser { return chooser(t) }

// Direct implements [learn.Space].
func (Space) Direct(m *model.Model, rows feature.Rows, i int, x *feature.Row, _ bool, d *scale.Direction) error {
	slot, part := rows.(*codedRows).Keep(i, x)
	d.Along, d.Scratch.Slots, d.Scratch.Values = &d.Scratch, append(d.Scratch.Slots[:0], slot), append(d.Scratch.Values[:0], part)
	return m.Grow()
}

// Epochs returns how many epochs suit so many rows. It falls as they grow, since each compares every row with every kept one.
func Epochs(rows uint64) int { return int(min(max(160_000/max(rows, 1), 3), 10)) }
