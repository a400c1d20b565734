package perceptron

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
)

// A call is one call of Train, on any model.
type call struct {
	config
	ctx      context.Context
	model    *model.Model
	recorder recorder
	outcome  learn.Outcome

	classes    int      // as the call began
	narrowLead float64  // likewise
	rowsBefore uint64   // likewise
	rowClasses []uint16 // the class of each row or token, if it may be a new one
	rowNumbers []uint32 // of the rows whose weight is not 0; nil if that is all of them
}

// newCall checks the arguments that every Train has, and applies its options.
func newCall(ctx context.Context, defaults *config, m *model.Model, rows, targets int, opts []TrainOption) (*call, error) {
	if ctx == nil {
		return nil, fmt.Errorf("%w: the context is nil", ErrOption)
	}
	if err := checkCounts(rows, targets); err != nil {
		return nil, err
	}
	c := &call{config: *defaults, ctx: ctx, model: m, classes: m.Readout.Len(), narrowLead: m.NarrowLead, rowsBefore: m.Scale.Rows()}
	if err := applyOptions(&c.config, opts); err != nil {
		return nil, err
	}
	weighted, err := c.weightedRows(rows)
	if err != nil {
		return nil, err
	}
	c.rowNumbers = weighted
	return c, fault.Stopped(ctx)
}

// among returns the items of the listed rows. With a nil list of rows, it returns them all.
func among[T any](items []T, rows []uint32) []T {
	if rows == nil {
		return items
	}
	return pick(items, rows)
}

// weights returns the sample weights that are not 0, or nil if there are none.
func (c *call) weights() []float64 { return among(c.sampleWeights.value, c.rowNumbers) }

// transact makes the call's change to the model, and returns its history.
func (c *call) transact(change func() error) (History, error) {
	err := c.model.Transact(change)
	return c.recorder.finish(c.outcome.Converged, c.activation.smooth()), fault.Renumber(err, c.rowNumbers)
}

// run trains on examples whose rows have been admitted.
func (c *call) run(method learn.Method, e *learn.Examples) error {
	needsTempering := c.weigh(e)
	if err := c.kind.space.Prepare(c.ctx, c.model, e, rule); err != nil {
		return err
	}
	if err := c.observe(e); err != nil {
		return err
	}
	split, err := c.split(e)
	if err != nil {
		return err
	}
	if needsTempering && c.tunesItself() {
		split.Training = e.Temper(split.Training)
	}
	c.setClock(e)
	learner := method.New(c.model, e, c.settings(c.model, c.recorder.watcher()))
	learner.Tune()
	c.outcome, err = learn.Run(c.ctx, c.model, learner, learn.Plan{
		Split: split, Order: c.order(), Length: c.length(c.model),
		Report: func(epoch learn.Epoch) error { return c.report(Progress(epoch), e.Rows) },
	})
	if len(c.recorder.Loss) > 0 && (c.progress == nil || e.Rows.Recheck() == nil) { // even if it was then stopped
		c.finishModel(e.Rows)
		c.model.Commit()
	}
	return err
}

// setClock sets the model's clock back, so that what it learned before does not hold back what this call teaches.
func (c *call) setClock(e *learn.Examples) {
	m := c.model
	c.forget(m)
	if bringsClass(m, c.classes, c.rowClasses) { // whose weights have been 0 for the whole of the average
		m.Clock.SetBack(10 * int64(e.Len()))
	}
	// A first few rows ran for very many epochs, which has aged the average and slowed the rate.
	if c.rowsBefore > 0 && c.rowsBefore < establishedRows && m.Scale.Rows() > 4*c.rowsBefore && !c.isPinned() {
		m.Clock.SetBack(10 * int64(c.rowsBefore))
	}
}

// finishModel makes the model what it would be if the call ended with the present epoch.
func (c *call) finishModel(rows feature.Rows) {
	c.model.NarrowLead = c.narrowLead
	c.measureLeads(c.model, rows, new(model.Reader))
}

// observe takes the examples into the model's scale, and fills their gaps.
func (c *call) observe(e *learn.Examples) error {
	m, rows := c.model, e.Rows
	err := c.config.observe(m, &scale.Survey{Context: c.ctx, Rows: gap.Rows{Rows: rows}, Shuffle: func() ([]uint32, error) {
		return learn.Permutation(c.ctx, rows.Len(), c.seed, learn.SurveyStream)
	}}, new(feature.Row))
	if err != nil {
		return err
	}
	m.LeanGaps(rows, e.Classes, e.Quantities)
	e.Rows, err = gap.Filled(c.ctx, rows, m.Gaps)
	return err
}

func (c *call) split(e *learn.Examples) (learn.Split, error) {
	if c.validation == 0 {
		return learn.Split{Training: feature.UpTo(e.Len())}, nil
	}
	return e.HoldOut(c.ctx, c.validation, c.seed)
}

func (c *call) report(p Progress, rows feature.Rows) error {
	c.recorder.endEpoch(p)
	if c.progress == nil {
		return nil
	}
	c.finishModel(rows)
	err := c.progress(p)
	return cmp.Or(rows.Recheck(), err)
}

func checkCounts(rows, targets int) error {
	switch {
	case rows != targets:
		return fmt.Errorf("%w: x has %d rows and y has %d", ErrShape, rows, targets)
	case rows == 0:
		return fmt.Errorf("%w: there are no rows", ErrShape)
	case int64(rows) > math.MaxInt32:
		return fmt.Errorf("%w: %d rows is past the limit of %d for one call", ErrTooLarge, rows, math.MaxInt32)
	}
	return nil
}

// weightedRows checks any sample weights, and lists the rows whose weight is not 0.
// It returns nil if that is all of them.
func (c *config) weightedRows(rows int) ([]uint32, error) {
	if !c.sampleWeights.set {
		return nil, nil
	}
	all := c.sampleWeights.value
	if len(all) != rows {
		return nil, fmt.Errorf("%w: WithSampleWeights has %d weights for %d rows (%w)", ErrOption, len(all), rows, ErrShape)
	}
	for i, w := range all {
		if w < 0 || !simd.IsFinite(w) {
			return nil, fmt.Errorf("%w: WithSampleWeights: row %d has weight %v, want a finite number from 0 up", ErrOption, i, w)
		}
	}
	switch {
	case slices.Max(all) == 0:
		return nil, fmt.Errorf("%w: WithSampleWeights: every weight is 0", ErrOption)
	case slices.Min(all) > 0:
		return nil, nil
	}
	return slices.DeleteFunc(feature.UpTo(rows), func(row uint32) bool { return all[row] == 0 }), nil
}
