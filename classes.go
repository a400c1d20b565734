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
	if known == 0 {
		return
	}
	rows := float64(max(m.Scale.Rows(), 1))
	// logOdds compares a class of so many rows with the average class, whose score is about 0.
	logOdds := func(count float64) float64 { return min(kernel.Log(m.Census.EvenClasses()*count/rows), 0) }
	// With Sigmoid and a bias, scores are log-odds, and steps move them on from where they start.
	inScores := c.config.activation.smooth() && c.config.isPadded()

	if known < c.labels.Len() {
		m.Calibration = m.Calibration.WithNewcomers(known, c.labels.Len(), -kernel.Log(rows))
	}
	if known < c.labels.Len() && inScores {
		moves := make([]float64, c.labels.Len()-known)
		for _, class := range classes {
			if int(class) >= known {
				moves[int(class)-known]++
			}
		}
		for i, count := range moves {
			moves[i] = logOdds(count)
		}
		m.MoveBiases(known, moves)
	}
	// Otherwise the calibration holds a newcomer back, less and less as its scores take over.
	const learnedAfter = 64 // rows
	class := int(classes[0])
	if seen := m.Census.Rows(class); !inScores && m.Calibration.IsNewcomer(class) && seen <= learnedAfter {
		m.Calibration = m.Calibration.WithShift(class, logOdds(seen+1)*(1-seen/learnedAfter))
	}
}

// bringsClass reports whether rows bring new classes to a model that had so many, in more than a stray row or two.
func bringsClass(m *model.Model, known int, classes []uint16) bool {
	if len(m.Readout.Sorted()) == known {
		return false
	}
	const strays, established = 2, 100
	count := 0
	for _, class := range classes {
		if int(class) >= known {
			count++
		}
	}
	return count > strays || m.Scale.Rows() < established
}
