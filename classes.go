package perceptron

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
)

// countClasses takes the classes of a call's rows into the model's census. A
// Perceptron needs that only to stay balanced, and a Tagger never.
func (c *config) countClasses(m *model.Model, e *learn.Examples) {
	if c.kind&classifierKind != 0 || m.Balanced {
		m.CountClasses(e.Classes)
	}
}

// welcome starts each class that rows have just brought at about its share of all
// rows. With weights of 0 it would seem as likely as the average class. known is
// how many classes there were before.
func (c *Classifier[X, L]) welcome(known int, classes []uint16) {
	m := c.model
	if 0 < known && known < c.labels.Len() {
		m.Calibration = m.Calibration.WithNewcomers(known, c.labels.Len(), -kernel.Log(rowsSoFar(m)))
		c.lowerBiases(known, classes)
	}
	// Unless its scores are log-odds, the calibration holds a newcomer back, less and less as they take over.
	const learnedAfter = 64 // rows
	class := int(classes[0])
	if seen := m.Census.Rows(class); m.Calibration.IsNewcomer(class) && seen <= learnedAfter && !c.config.learnsLogOdds() {
		m.Calibration = m.Calibration.WithShift(class, logOdds(m, seen+1)*(1-seen/learnedAfter))
	}
}

// lowerBiases lowers the scores of new classes, where those would otherwise take answers or probability from the known ones.
func (c *Classifier[X, L]) lowerBiases(known int, classes []uint16) {
	var perLogOdds float64
	switch {
	case c.config.learnsLogOdds():
		perLogOdds = 1
	case known == 1 && c.config.mayHaveBias() && !c.config.isPinned(): // a lone class has learned no lead to hold its rows by
		perLogOdds = c.config.ordinaryStep(c.model) / 4
	default:
		return
	}
	moves := make([]float64, c.labels.Len()-known)
	for _, class := range classes {
		if int(class) >= known {
			moves[int(class)-known]++
		}
	}
	for i, rows := range moves {
		moves[i] = logOdds(c.model, rows) * perLogOdds
	}
	c.model.MoveBiases(known, moves)
}

// learnsLogOdds reports whether scores are log-odds, with a bias that steps will move on from wherever it starts.
func (c *config) learnsLogOdds() bool { return c.activation.smooth() && c.isPadded() }

func rowsSoFar(m *model.Model) float64 { return float64(max(m.Scale.Rows(), 1)) }

// logOdds compares a class of so many rows with a model's average class, whose score is about 0.
func logOdds(m *model.Model, rows float64) float64 {
	return min(kernel.Log(m.Census.EvenClasses()*rows/rowsSoFar(m)), 0)
}

// bringsClass reports whether rows bring new classes to a model that had so many.
// To an established model, a stray row or two do not.
func bringsClass(m *model.Model, known int, classes []uint16) bool {
	if len(m.Readout.Sorted()) == known {
		return false
	}
	const strays = 2
	count := 0
	for _, class := range classes {
		if int(class) >= known {
			count++
		}
	}
	return count > strays || !isEstablished(m)
}
