package neighbour

import (
	"math"

	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A scanner clears the rows of one epoch. It scores a block of them at once
// on all cores, and then adds to the later ones' scores what each step changes.
type scanner struct {
	learn.Task
	rows *codedRows

	terms          [][]simd.Term
	mass           float64 // bounds the sum of all weights' magnitudes, now and in the past
	additions      int     // to any score of the block, since it was scored
	block          block
	start, end     int // the block's places
	biases, scores []float64
}

// chooser makes a scanner for each epoch.
type chooser learn.Task

func (c chooser) Choose(_, _, _ int) learn.Scanner {
	m := c.Model
	s := &scanner{Task: learn.Task(c), rows: c.Rows.(*codedRows), terms: termsOf(m, weights.Running)}
	s.scores = weights.Scores(nil, m.Weights.Shape().Neurons)
	s.biases = m.Biases(weights.Running)
	for _, bias := range s.biases {
		s.mass += math.Abs(bias)
	}
	for _, terms := range s.terms {
		for _, term := range terms {
			s.mass += math.Abs(term.Weight)
		}
	}
	return s
}

func (s *scanner) Scan(order []uint32, from, to int, taken *weights.Change) (place int, v simd.Verdict, own learn.Taken) {
	if len(taken.Steps) > 0 && s.end > 0 { // as any of the last epoch is in the terms
		s.follow(taken, from)
	}
	if to != s.end {
		s.start, s.end, s.additions = from, to, len(s.terms)
		s.block.Score(s.rows, order[from:to], s.terms, len(s.scores)) // which were checked when they were coded
	}
	doubt := simd.Doubt(s.additions+len(s.terms)+2, s.mass)
	for place = from; place < to; place++ {
		s.block.ScoresOf(place-s.start, s.biases, s.scores)
		if v := simd.Judge(s.scores, int(s.Classes[order[place]]), 0, doubt); !v.Clears(s.Margin) {
			return place, v, own
		}
	}
	return to, learn.Unknown(), own
}

// follow takes a step into the terms, and into the block's scores from a place on.
func (s *scanner) follow(taken *weights.Change, from int) {
	slot := int(taken.Direction.Slots[0])
	s.terms = append(s.terms, make([][]simd.Term, max(0, slot+1-len(s.terms)))...)
	s.terms[slot] = appendTerms(s.Model, s.terms[slot][:0], slot, weights.Running)
	changes := make([]simd.Term, 0, 2)
	for _, step := range taken.Steps {
		changes = append(changes, simd.Term{Neuron: int64(step.Neuron), Weight: step.Size * taken.Direction.Values[0]})
		s.mass += math.Abs(step.Size)
	}
	s.additions += 2
	if from < s.end {
		near := s.rows.Near()
		near.Others, near.Terms = s.rows.keeper.codes.From(slot), [][]simd.Term{changes}
		s.block.Add(&near, from-s.start)
	}
}
