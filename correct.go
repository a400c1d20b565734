package perceptron

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/lineage"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// Correct changes the model just enough that Predict gives y for x, with a small
// lead. [Classifier.Update] only nudges an average; use Correct when one answer
// must change at once. A wrong label is believed just as firmly, and later changes
// may undo the lead. Like Update, it takes new classes and features.
//
// It leans on the row's rarer features, to spare other rows. Text always has some. But
// a row of a table may be so like others that no straight boundary can move past it
// alone. If about one answer in twenty would change with it, Correct changes nothing
// and returns [ErrTarget]. Use Update or Train then, or [WithKernel].
func (c *Classifier[X, L]) Correct(x X, y L) error {
	if c.empty() {
		return errNoModel
	}
	return c.withRow(x, y, func(u *updater[X]) error {
		c.model.Stamp(lineage.Edit, digestOfRow(lineage.Digest(u.Classes[0]), &x))
		if err := u.observe(c.config, c.model); err != nil {
			return err
		}
		c.model.Clock.Tick(1)
		return c.correction().Apply(c.model, c.readout(), &u.Examples)
	})
}

// correction returns how the classifier is corrected. The lead is what an ordinary
// step adds to a score, or with Sigmoid 1 in log-odds; in a table it may be less.
func (c *Classifier[X, L]) correction() learn.Correction {
	m, correction := c.model, learn.Correction{Space: c.config.space, Lead: 1, Scaled: c.config.isScaled()}
	if !c.config.activation.smooth() {
		correction.Lead = c.config.ordinaryStep(m)
	}
	switch {
	case !c.config.guardsCorrections() || c.looksLikeText():
		return correction
	case m.Scale.Rows() > scale.Settled:
		correction.MostSpill = cmp.Or(m.NarrowLead, correction.Lead/4)
	case m.Given: // so it has much to lose, and has seen too few rows to judge by
		correction.MostSpill = 0x1p-1000
	default:
		return correction
	}
	correction.Lead = min(correction.Lead, correction.MostSpill/4)
	return correction
}

// looksLikeText reports whether the rows are sparse, and each has few of the features.
func (c *Classifier[X, L]) looksLikeText() bool {
	tally, ok := c.model.Scale.(interface{ Entries() float64 })
	return ok && c.config.kind == sparseKind && 24*tally.Entries() < float64(c.model.UsedFeatures())
}

// guardsCorrections reports whether the model is a classifier that may hold a table, and has straight boundaries.
func (c *config) guardsCorrections() bool {
	return c.kind&(denseKind|sparseKind|recordKind) != 0 && !c.kernel && !c.isPinned()
}

// measureLeads keeps what Correct needs to know of rows that a model has just learned. r is space for scoring.
func (c *config) measureLeads(m *model.Model, rows feature.Rows, r *model.Reader) {
	if c.guardsCorrections() {
		m.MeasureLeads(rows, r)
	}
}
