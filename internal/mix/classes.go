package mix

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// byClass puts a model's counts into the order of the result's classes.
func (s *Model) byClass(counts modelfile.Numbers, classes int) []float64 {
	ordered := make([]float64, classes)
	for k, count := range counts {
		ordered[s.Classes[k]] = count
	}
	return ordered
}

// ownRows returns how many rows of each class a shard has had since it left the base.
func (m *mixer) ownRows(s *Model, classes int) []float64 {
	rows := s.byClass(s.Training.ClassRows, classes)
	for k, inBase := range m.base.byClass(m.base.Training.ClassRows, classes) {
		rows[k] = own(rows[k], inBase)
	}
	return rows
}

// allOwnRows adds up the ownRows of every shard.
func (m *mixer) allOwnRows(classes int) []float64 {
	all := make([]float64, classes)
	for _, s := range m.shards {
		for k, rows := range m.ownRows(s, classes) {
			all[k] += rows
		}
	}
	return all
}

func sum(counts []float64) (total float64) {
	for _, count := range counts {
		total += count
	}
	return total
}

// checkDealing refuses shards whose rows went to them by class. It counts the rows that
// would have to move for each shard to have its share of each class, beyond what chance
// explains, and compares that with the count if every class had shards of its own.
func (m *mixer) checkDealing(classes int) error {
	all := m.allOwnRows(classes)
	total := max(sum(all), 1)
	var misplaced, variance, most float64
	for _, rows := range all {
		most += float64(rows * (1 - rows/total))
	}
	for _, s := range m.shards {
		has := m.ownRows(s, classes)
		size := sum(has)
		for k, rows := range all {
			due := float64(rows * (size / total))
			chance := float64(due * (1 - rows/total) * (1 - size/total)) // the variance of a random deal
			misplaced += max(has[k]-due, 0) - min(float64(0.4*math.Sqrt(chance)), due)
			variance += chance
		}
	}
	if misplaced-float64(3*math.Sqrt(variance))-4 > most/4 {
		return fmt.Errorf("%w: Merge: the shards have very different shares of the classes, as when rows are sorted by label, "+
			"and would merge badly; deal the rows to them at random", fault.ErrOption)
	}
	return nil
}

// mixCensus counts each class's rows. The result is balanced if the lead is.
func (m *mixer) mixCensus(classes int) {
	t := m.result.Training
	t.ClassRows = m.allOwnRows(classes)
	if len(m.shards[0].Training.Balance) > 0 {
		t.Balance = slices.Clone(t.ClassRows)
		for k, rows := range m.base.byClass(m.base.Training.Balance, classes) {
			t.Balance[k] += rows
		}
	}
	for k, rows := range m.base.byClass(m.base.Training.ClassRows, classes) {
		t.ClassRows[k] += rows
	}
	m.mixHeldBack(classes)
}

// mixHeldBack notes how far each new class is still lowered: by the mean over the shards that have it, as its bias is.
func (m *mixer) mixHeldBack(classes int) {
	logOdds, rows := make([]mean, classes), make([]float64, classes)
	for _, s := range m.shards {
		held := make([]modelfile.HeldBack, len(s.Classes))
		for _, h := range s.Training.HeldBack {
			held[h.Class] = h
		}
		for k, class := range s.Classes {
			logOdds[class].add(held[k].LogOdds, s.say)
			rows[class] = max(rows[class], held[k].Rows)
		}
	}
	for class, held := range logOdds {
		if t := m.result.Training; held.value < 0 {
			t.HeldBack = append(t.HeldBack, modelfile.HeldBack{Class: class, LogOdds: held.value, Rows: rows[class]})
		}
	}
}
