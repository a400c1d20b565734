package perceptron

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
)

// countClasses takes the classes of a call's rows into the model's census. A
// Perceptron needs that only to stay balanced, and a Tagger never.
func (c *config) countClasses(m *model.Model, e *learn.Examples) {
	if c.kind.hasCensus || m.Balanced {
		m.CountClasses(e.Classes)
	}
}

// weigh counts the classes of a Train call and, if it is balanced, weights its rows.
// It reports whether they have uneven weights of unknown size.
func (c *call) weigh(e *learn.Examples) (needsTempering bool) {
	m, wasBalanced := c.model, c.model.Balanced
	m.SetBalanced(c.balanced && (c.kind.hasCensus || !c.isPinned()))
	c.countClasses(m, e)
	switch {
	case !c.balanced:
		return e.Weights != nil
	case wasBalanced && c.topsUp(e):
		c.weighAsUpdates(e)
		return false
	}
	e.Balance()
	return true
}

// topsUp reports whether a call adds a few plain rows to what the model knows.
// Those of a new class must be so few that they may be mistakes.
func (c *call) topsUp(e *learn.Examples) bool {
	return !c.isPinned() && e.Weights == nil && c.validation == 0 &&
		4*uint64(e.Len()) < c.rowsBefore && rowsOfNewClasses(c.classes, c.rowClasses) <= model.FewRows
}

// weighAsUpdates keeps a model balanced through a call that may lack the rare classes. The rows are
// weighted by the model's census, and learned once by default: in further epochs the heavy rows
// would be right already, and only the common classes would gain.
func (c *call) weighAsUpdates(e *learn.Examples) {
	byClass := make(map[uint16]float64)
	for _, class := range e.Classes {
		if byClass[class] == 0 {
			byClass[class] = c.model.Census.BalancingWeight(int(class))
		}
		e.Weights = append(e.Weights, byClass[class])
	}
	if !c.isTextbook() { // which promises to go on until it converges
		c.maxEpochs = cmp.Or(c.maxEpochs, 1)
	}
}

// welcome starts each class that rows have just brought at about its share of all rows: with
// weights of 0 it would seem as likely as the average class. It then lets go of such a class
// as more of its rows come. known is how many classes there were before.
func (c *Classifier[X, L]) welcome(known int, classes []uint16) {
	m, moved := c.model, 0 < known && known < c.labels.Len()
	if moved {
		m.Calibration = m.Calibration.WithClasses(c.labels.Len(), -simd.Log(rowsSoFar(m)))
		for class := known; class < c.labels.Len(); class++ {
			c.holdBack(class, known)
		}
	}
	for _, class := range classes {
		released := m.Census.Release(int(class))
		if released > 0 {
			c.moveLogOdds(int(class), released)
			moved = true
		}
	}
	if moved {
		m.Weights.Refit()
	}
}

// holdBack lowers a class that is new to a model of so many, to the share of one row.
func (c *Classifier[X, L]) holdBack(class, known int) {
	m := c.model
	logOdds := logOddsOfOneRow(m)
	if c.config.learnsLogOdds() || m.Calibration.Sharpness > 0 {
		m.Census.HoldBack(class, logOdds)
		c.moveLogOdds(class, logOdds)
	}
	// With Step, a lone class has learned no lead to hold its rows by.
	if known == 1 && !c.config.activation.smooth() && c.config.mayHaveBias() && !c.config.isPinned() {
		m.MoveBias(class, logOdds*c.config.ordinaryStep(m)/4)
	}
}

// moveLogOdds moves a class's bias if that is in log-odds, or else its shift in any calibration.
func (c *Classifier[X, L]) moveLogOdds(class int, by float64) {
	if c.config.learnsLogOdds() {
		c.model.MoveBias(class, by)
	} else {
		c.model.MoveShift(class, by)
	}
}

// learnsLogOdds reports whether scores are log-odds, with a bias that steps will move on from wherever it starts.
func (c *config) learnsLogOdds() bool { return c.activation.smooth() && c.isPadded() }

func rowsSoFar(m *model.Model) float64 { return float64(max(m.Scale.Rows(), 1)) }

// logOddsOfOneRow compares a class of one row with a model's average class, whose score is about 0.
func logOddsOfOneRow(m *model.Model) float64 {
	return min(simd.Log(m.Census.EvenClasses()/rowsSoFar(m)), 0)
}

// bringsClass reports whether rows bring new classes to a model that had so many.
// To an established model, a stray row or two do not.
func bringsClass(m *model.Model, known int, classes []uint16) bool {
	if m.Readout.Len() == known {
		return false
	}
	const strays = 2
	return rowsOfNewClasses(known, classes) > strays || !m.Given && m.Scale.Rows() < establishedRows
}

func rowsOfNewClasses(known int, classes []uint16) (rows int) {
	for _, class := range classes {
		if int(class) >= known {
			rows++
		}
	}
	return rows
}
