package perceptron

import (
	"math"

	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/model"
)

// After an Update on a row that holds a gap, such as -9999, each model says how
// it fell short, so that the value that the gap is read as can move too.

// nudgeGaps follows an Update whose output was too low by so much.
func (p *Perceptron) nudgeGaps(tooLowBy float64) {
	m, u := p.model, p.updater
	scores := m.ScoresIfGapped(u.rows, &u.reader)
	if scores == nil {
		return
	}
	sign, move := math.Copysign(1, tooLowBy), gap.ForQuantity(math.Abs(tooLowBy))
	if !p.config.activation.smooth() {
		class := int(u.Classes[0])
		sign = float64(2*class - 1)
		move = gap.ForClass(p.config.verdict(m, class, 1-class, sign*(scores[0]-m.Threshold)))
	}
	m.NudgeGaps(u.rows, &u.reader.X, gap.Miss{Move: move, Slope: func(slot int) float64 {
		return sign * m.Weights.Cell(0, slot).In(m.Clock.Shown())
	}})
}

// nudgeGaps follows an Update on a row of a class.
func (c *Classifier[X, L]) nudgeGaps(class int) {
	m, u, readout := c.model, c.updater, c.readout()
	scores := m.ScoresIfGapped(u.rows, &u.reader)
	if scores == nil {
		return
	}
	scores = readout.Unfold(scores)
	rival := class
	for k, score := range scores[:c.labels.Len()] {
		if k != class && (rival == class || score > scores[rival]) {
			rival = k
		}
	}
	verdict := c.config.verdict(m, class, rival, scores[class]-scores[rival])
	weight := func(class, slot int) float64 { return readout.Cell(m.Weights, class, slot).In(m.Clock.Shown()) }
	m.NudgeGaps(u.rows, &u.reader.X, gap.Miss{Move: gap.ForClass(verdict), Slope: func(slot int) float64 {
		return weight(class, slot) - weight(rival, slot)
	}})
}

// verdict describes a row whose class leads its best rival by so much in score.
func (c *config) verdict(m *model.Model, class, rival int, lead float64) gap.Verdict {
	v := gap.Verdict{Class: uint16(class), Share: m.Census.Share(class), Lead: lead, Weight: 1}
	if !c.activation.smooth() { // where two ordinary steps are about 1 in log-odds
		v.Lead /= max(2*c.ordinaryStep(m), math.SmallestNonzeroFloat64)
	}
	if m.Balanced {
		v.Weight = min(m.Census.Share(rival)/v.Share, 1)
	}
	return v
}
