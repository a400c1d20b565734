package perceptron

import (
	"context"
	"math"

	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// An updater is what Update keeps from call to call, so as to allocate nothing.
type updater[X Input] struct {
	oneRow[X]
	learn.Examples
	method  learn.Method
	learner learn.Learner // of that method; nil until one is given
	classes int           // that it was made for
	weight  [1]float64    // of the row, in a balanced model
	survey  scale.Survey
	reader  model.Reader // room for the row
}

// updating returns the model's updater.
func (c *core[X, L]) updating() *updater[X] {
	if c.updater == nil {
		c.updater = &updater[X]{survey: scale.Survey{Context: context.Background()}}
		c.updater.Examples = learn.Examples{Classes: make([]uint16, 1), Quantities: make([]float64, 1)}
		c.bind(&c.updater.oneRow)
	}
	return c.updater
}

// useMethod says how the updater is to learn from now on.
func (c *core[X, L]) useMethod(method learn.Method) {
	u := c.updater
	u.Rows, u.method = u.rows, method
	u.learner = method.New(c.model, &u.Examples, c.config.settings(c.model, nil))
}

// observeOne readies the scale and the clock for the updater's rows, which have been admitted.
func (c *core[X, L]) observeOne() error {
	u, m := c.updater, c.model
	c.config.forget(m)
	if c.config.balanced && !c.config.isPinned() {
		m.SetBalanced(true)
	}
	c.config.countClasses(m, &u.Examples)
	u.Rows, u.survey.Rows.Rows = u.rows, u.rows
	if err := c.config.kind.space.Prepare(u.survey.Context, m, &u.Examples, rule); err != nil {
		return err
	}
	err := c.config.observe(m, &u.survey, &u.reader.X)
	if len(m.Gaps) > 0 {
		u.Rows = &u.survey.Rows
	}
	return err
}

// learnOne learns from those rows, and returns what the running weights answered.
func (c *core[X, L]) learnOne() (class int, output float64, err error) {
	if err := c.observeOne(); err != nil {
		return 0, 0, err
	}
	u, m := c.updater, c.model
	u.Weights = nil
	if m.Balanced && !c.config.isPinned() {
		u.weight[0] = m.Census.BalancingWeight(int(u.Classes[0]))
		u.Weights = u.weight[:]
	}
	u.learner.Tune()
	return u.learner.Update()
}

// After an Update on a row that holds a gap, such as -9999, a model says how it fell short,
// so that the value that the gap is read as can move too. That cannot be undone, so it comes last.

// nudgeForOutput follows an Update of a lone neuron, whose output was too low by so much.
func (c *core[X, L]) nudgeForOutput(tooLowBy float64) {
	m, u := c.model, c.updater
	scores := m.ScoresIfGapped(u.rows, &u.reader)
	if scores == nil {
		return
	}
	sign, move := math.Copysign(1, tooLowBy), gap.ForQuantity(math.Abs(tooLowBy))
	if !c.config.activation.smooth() {
		class := int(u.Classes[0])
		sign = float64(2*class - 1)
		move = gap.ForClass(c.config.showing(m, class, 1-class, sign*(scores[0]-m.Threshold)))
	}
	m.NudgeGaps(u.rows, &u.reader.X, gap.Miss{Move: move, Slope: func(slot int) float64 { return sign * m.Weight(0, slot) }})
}

// nudgeForClass follows an Update on a row of a class.
func (c *core[X, L]) nudgeForClass(class int) {
	m, u := c.model, c.updater
	scores := m.ScoresIfGapped(u.rows, &u.reader)
	if scores == nil {
		return
	}
	scores = m.Unfold(scores)
	rival := class
	for k, score := range scores {
		if k != class && (rival == class || score > scores[rival]) {
			rival = k
		}
	}
	m.NudgeGaps(u.rows, &u.reader.X, gap.Miss{
		Move:  gap.ForClass(c.config.showing(m, class, rival, scores[class]-scores[rival])),
		Slope: func(slot int) float64 { return m.Weight(class, slot) - m.Weight(rival, slot) },
	})
}

// showing describes a row whose class leads its best rival by so much in score.
func (c *config) showing(m *model.Model, class, rival int, lead float64) gap.Showing {
	v := gap.Showing{Class: uint16(class), Share: m.Census.Share(class), Lead: lead, Weight: 1}
	if !c.activation.smooth() { // where two ordinary steps are about 1 in log-odds
		v.Lead /= max(2*c.ordinaryStep(m), math.SmallestNonzeroFloat64)
	}
	if m.Balanced {
		v.Weight = min(m.Census.Share(rival)/v.Share, 1)
	}
	return v
}
