package perceptron

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// Correct changes the model just enough that Predict gives y for x, with a small
// lead. [Classifier.Update] only nudges an average; use Correct when one answer
// must change at once. A wrong label is believed just as firmly, and later changes
// may undo the lead. Like Update, it takes new classes and features.
//
// It leans on the row's rarer features, to spare other rows, and on text it always takes.
// But a row of a table may be so like others that the boundary cannot move past it alone.
// If about one answer in twenty could change with it, Correct changes nothing and returns
// [ErrTarget], as it nearly always does for a new class. Use Update or Train then.
// docs/serving.md says which models are taken for tables.
func (c *Classifier[X, L]) Correct(x X, y L) error {
	if c.empty() {
		return errNoModel
	}
	return c.withRow(x, y, func(u *updater[X]) error {
		c.model.Stamp(model.ByEdit, u.rows.AddTo(feature.Digest(u.Classes[0]), 0))
		if err := c.observeOne(); err != nil {
			return err
		}
		c.model.Clock.Tick(1)
		err := c.correction(u).Apply(c.model, &u.Examples)
		if errors.Is(err, learn.ErrTooAlike) && c.model.Scale.Rows() <= scale.Settled {
			return fmt.Errorf("%w: the model's weights were given, and until it has seen over %d rows it cannot tell whether "+
				"this one looks too much like others; use Update or Train first", ErrTarget, scale.Settled)
		}
		return err
	})
}

// correction returns how the updater's row is corrected. The lead is what an ordinary
// step adds to a score, or with Sigmoid 1 in log-odds; in a table it may be less.
func (c *Classifier[X, L]) correction(u *updater[X]) learn.Correction {
	m, correction := c.model, learn.Correction{Space: c.config.kind.space, Lead: 1}
	if !c.config.activation.smooth() {
		correction.Lead = c.config.ordinaryStep(m)
	}
	u.input.Read(0, &u.reader.X)
	c.config.kind.guard(c.config, m, &u.reader.X, &correction)
	return correction
}

func guardLinear(c *config, m *model.Model, row *feature.Row, correction *learn.Correction) {
	switch {
	case !c.judgesByLeads() || c.input.mayBeText && looksLikeText(m, row):
	case m.Scale.Rows() > scale.Settled:
		spill := cmp.Or(m.NarrowLead, correction.Lead/4)
		correction.Guard, correction.Lead = learn.SpillGuard{MostSpill: spill, Scaled: c.isScaled()}, min(correction.Lead, spill/4)
		correction.RareBoost = 64
	case m.Given: // so it has much to lose, and too few rows to judge by
		correction.Guard, correction.Lead = learn.SpillGuard{}, 0
	}
}

// looksLikeText reports whether a model's sparse rows each have few of the features, and under
// a quarter of those in one row are quantities that nearly every row has.
func looksLikeText(m *model.Model, row *feature.Row) bool {
	quantities := 0
	for _, slot := range row.Slots {
		if centre, _ := m.Scale.Standard(int(slot)); centre != 0 {
			quantities++
		}
	}
	return 24*m.Scale.Entries() < float64(m.UsedFeatures()) && 4*quantities <= len(row.Slots)
}

// judgesByLeads reports whether the model is a classifier with straight boundaries that may hold a table.
func (c *config) judgesByLeads() bool {
	return c.kind.measuresLeads && c.input.scale != nil && !c.isPinned()
}

// measureLeads keeps what Correct needs to know of rows that a model has just learned. r is room for scoring.
func (c *config) measureLeads(m *model.Model, rows feature.Rows, r *model.Reader) {
	if c.judgesByLeads() {
		m.MeasureLeads(rows, r)
	}
}
