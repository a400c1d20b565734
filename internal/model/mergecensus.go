package model

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/scale"
)

// counts returns one of a shard's counts for each of so many classes of the result.
func (s *Shard) counts(count, classes int) []float64 {
	counts := make([]float64, classes)
	for k := range s.Census.classes() {
		counts[s.Classes[k]] = s.Census.of(k)[count]
	}
	return counts
}

// mergeCensus counts each class's rows. The result is balanced if the first shard is.
func (m *Model) mergeCensus(base *Shard, shards []*Shard) error {
	c, classes := &m.Census, m.Readout.Len()
	inBase, gained, all := base.counts(lifelong, classes), make([][]float64, len(shards)), make([]float64, classes)
	held := make([]scale.Mean, classes) // over the shards that have the class, as its bias is
	c.counts.Grow(perClass * classes)
	for i, s := range shards {
		gained[i] = s.counts(lifelong, classes)
		for k, rows := range gained[i] {
			gained[i][k] = scale.Gained(rows, inBase[k])
			all[k] += gained[i][k]
		}
		logOdds, rows := s.counts(heldBack, classes), s.counts(heldRows, classes)
		for _, k := range s.Classes {
			held[k].Add(logOdds[k], s.say)
			c.of(int(k))[heldRows] = max(c.of(int(k))[heldRows], rows[k])
		}
	}
	m.Balanced = shards[0].Balanced
	for k, recentInBase := range base.counts(recent, classes) {
		own := c.of(k)
		own[lifelong], own[heldBack] = all[k]+inBase[k], min(held[k].Value, 0)
		if m.Balanced {
			own[recent] = all[k] + recentInBase
		}
		if own[heldBack] == 0 {
			own[heldRows] = 0
		}
	}
	return checkDealing(gained, all)
}

func sum(counts []float64) (total float64) {
	for _, count := range counts {
		total += count
	}
	return total
}

// checkDealing refuses shards whose rows went to them by class, given the rows of each class in each and in all.
// It counts the rows that would have to move for each shard to have its share of each class, beyond what
// chance explains, and compares that with the count if every class had shards of its own.
func checkDealing(shards [][]float64, all []float64) error {
	total := max(sum(all), 1)
	var misplaced, variance, most float64
	for _, rows := range all {
		most += float64(rows * (1 - rows/total))
	}
	for _, has := range shards {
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
