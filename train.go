package perceptron

import (
	"cmp"
	"context"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/train"
)

// rule is the perceptron rule (Rosenblatt, 1958). Every step of every model
// here comes from it. A Perceptron has one neuron, and a Classifier one for each class.
func rule(row *learn.Lesson) {
	for _, neuron := range row.Neurons { // output = activation(w·x + bias - threshold)
		step := row.Rate * (neuron.Target - neuron.Output) * row.Weight
		row.Add(neuron, step) // w += step * x; bias += step
	}
}

// Train learns the targets y from the rows x, going on from the present
// weights. It neither changes nor keeps x and y.
//
// Without [WithEpochs], it stops after the first epoch that takes no step, or
// when a smooth activation's loss levels off. If a model with [Step] or [Sign]
// reaches the cap on epochs and still makes mistakes, it keeps what it learned,
// and Train returns the history and [ErrNotConverged].
//
// Bad input changes nothing. After [ErrDiverged] the model is as the last
// complete epoch left it, and the history covers the epochs up to that one.
func (p *Perceptron) Train(x [][]float64, y []float64, opts ...TrainOption) (History, error) {
	return p.TrainContext(context.Background(), x, y, opts...)
}

// TrainContext is [Perceptron.Train], but stops soon after ctx ends.
// The error then wraps ctx's, the model is as the last complete epoch left it,
// and the history covers the epochs up to that one.
func (p *Perceptron) TrainContext(ctx context.Context, x [][]float64, y []float64, opts ...TrainOption) (History, error) {
	if p.empty() {
		return History{}, errNoModel
	}
	call, err := newCall(ctx, p.config, p.model, len(x), len(y), opts)
	if err != nil {
		return History{}, err
	}
	x, y = among(x, call.rowNumbers), among(y, call.rowNumbers)
	call.recorder.follow(p.neuron, call.snapshots, y, call.rowNumbers)
	h, err := call.transact(func() error {
		e := &learn.Examples{Rows: rowsOf(p.model, x), Targets: y, Weights: call.weights()}
		if !call.activation.smooth() || call.balanced {
			e.Classes = make([]uint16, len(y))
		}
		if err := call.activation.checkTargets(y, e.Classes); err != nil {
			return err
		}
		return call.run(call.neuronMethod(), e)
	})
	if call.outcome.Capped && !call.activation.smooth() {
		return h, p.notConverged(len(h.Loss), x, y)
	}
	return h, err
}

func (p *Perceptron) notConverged(epochs int, x [][]float64, y []float64) error {
	wrong := 0
	for i, row := range x {
		if output, err := p.Predict(row); err != nil || output != y[i] {
			wrong++
		}
	}
	return fmt.Errorf("%w: after %d epochs the weights get %d of %d rows wrong; "+
		"if no straight boundary separates the rows, use a Classifier with WithKernel, or WithEpochs to accept mistakes",
		ErrNotConverged, epochs, wrong, len(x))
}

// Update learns from one row, and returns the output that the running weights
// gave before the step. It takes its learning rate from the constructor. After
// an error the model is unchanged.
func (p *Perceptron) Update(x []float64, y float64) (output float64, err error) {
	if p.empty() {
		return 0, errNoModel
	}
	if p.updater == nil {
		p.updater = newUpdater[[]float64](p.model)
		p.updater.learner = p.config.neuronMethod().New(p.model, &p.updater.Examples, p.config.settings(p.model, nil))
	}
	u := p.updater
	err = p.model.Transact(func() (err error) {
		u.load(x)
		u.Targets[0] = y
		if err := p.config.activation.checkTargets(u.Targets, u.Classes); err != nil {
			return err
		}
		_, output, err = u.learn(p.config, p.model)
		if err == nil {
			p.nudgeGaps(y - output)
		}
		return err
	})
	return output, err
}

// A call is one call of Train, on any model.
type call struct {
	config
	ctx      context.Context
	model    *model.Model
	recorder recorder
	outcome  train.Outcome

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
	c := &call{config: *defaults, ctx: ctx, model: m, classes: len(m.Readout.Sorted()), narrowLead: m.NarrowLead, rowsBefore: m.Scale.Rows()}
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
	if err := c.space.Prepare(c.ctx, c.model, e, rule); err != nil {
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
	c.outcome, err = train.Run(c.ctx, c.model, learner, train.Plan{
		Split: split, Order: c.order(), Length: c.length(c.model),
		Report: func(epoch train.Epoch) error { return c.report(Progress(epoch), e.Rows) },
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
	if c.rowsBefore > 0 && c.rowsBefore < 100 && m.Scale.Rows() > 4*c.rowsBefore && !c.isPinned() {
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
		return train.Permutation(c.ctx, rows.Len(), c.seed, train.SurveyStream)
	}}, new(feature.Row))
	if err != nil {
		return err
	}
	m.LeanGaps(rows, e.Classes, e.Targets)
	e.Rows, err = gap.Filled(c.ctx, rows, m.Gaps)
	return err
}

func (c *call) split(e *learn.Examples) (train.Split, error) {
	if c.validation == 0 {
		return train.Split{Training: feature.UpTo(e.Len())}, nil
	}
	return train.HoldOut(c.ctx, e.Classes, c.validation, c.seed)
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

// An updater is what Update keeps from call to call, so as to allocate nothing.
type updater[X Input] struct {
	oneRow[X]
	learn.Examples
	learner learn.Learner
	classes int        // that the learner was made for
	weight  [1]float64 // of the row, in a balanced model
	survey  scale.Survey
	reader  model.Reader // space for the row
}

func newUpdater[X Input](m *model.Model) *updater[X] {
	u := new(updater[X])
	u.bind(m)
	u.Examples = learn.Examples{Rows: u.rows, Classes: make([]uint16, 1), Targets: make([]float64, 1)}
	u.survey = scale.Survey{Context: context.Background(), Rows: gap.Rows{Rows: u.rows}}
	return u
}

// observe readies the scale and the clock for the row.
func (u *updater[X]) observe(c *config, m *model.Model) error {
	c.forget(m)
	if c.balanced && !c.isPinned() {
		m.SetBalanced(true)
	}
	c.countClasses(m, &u.Examples)
	u.Rows = u.rows
	if err := c.space.Prepare(u.survey.Context, m, &u.Examples, rule); err != nil {
		return err
	}
	err := c.observe(m, &u.survey, &u.reader.X)
	if len(m.Gaps) > 0 {
		u.Rows = &u.survey.Rows
	}
	return err
}

// learn learns from the row, which must have been admitted.
func (u *updater[X]) learn(c *config, m *model.Model) (class int, output float64, err error) {
	if err := u.observe(c, m); err != nil {
		return 0, 0, err
	}
	u.Weights = nil
	if m.Balanced && !c.isPinned() {
		u.weight[0] = m.Census.BalancingWeight(int(u.Classes[0]))
		u.Weights = u.weight[:]
	}
	u.learner.Tune()
	return u.learner.Update()
}
