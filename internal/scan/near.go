package scan

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// Near clears the rows of a kernel perceptron. It scores a block of them at once
// on all cores, and then adds to the later ones' scores what each step changes.
type Near struct {
	task  Task
	model *model.Model
	rows  *feature.CodedRows
	step  *simd.Entries // the direction of the caller's latest step

	terms          [][]simd.Term
	mass           float64 // bounds the sum of all weights' magnitudes, now and in the past
	additions      int     // to any score of the block, since it was scored
	block          model.Block
	start, end     int // the block's places
	biases, scores []float64
}

// NewNear returns a scanner for one epoch. The caller must keep step up to date.
func NewNear(t Task, m *model.Model, step *simd.Entries) *Near {
	n := &Near{task: t, model: m, rows: t.Rows.(*feature.CodedRows), step: step, terms: m.Terms(weights.Running)}
	n.scores = weights.Scores(nil, m.Weights.Shape().Neurons)
	n.biases = m.Biases(weights.Running)
	for _, bias := range n.biases {
		n.mass += math.Abs(bias)
	}
	for _, terms := range n.terms {
		for _, term := range terms {
			n.mass += math.Abs(term.Weight)
		}
	}
	return n
}

// Scan implements [Scanner].
func (n *Near) Scan(order []uint32, from, to int, taken []weights.Step) (place int, v simd.Verdict, own Tally) {
	if len(taken) > 0 {
		n.follow(taken, from)
	}
	if to != n.end {
		n.start, n.end, n.additions = from, to, len(n.terms)
		n.block.Score(n.rows, order[from:to], n.terms, len(n.scores)) // which were checked when they were coded
	}
	doubt := simd.Doubt(n.additions+len(n.terms)+2, n.mass)
	for place = from; place < to; place++ {
		n.block.ScoresOf(place-n.start, n.biases, n.scores)
		if v := simd.Judge(n.scores, int(n.task.Classes[order[place]]), 0, doubt); !v.Clears(n.task.Margin) {
			return place, v, own
		}
	}
	return to, Unknown(), own
}

// follow takes a step into the terms, and into the block's scores from a place on.
func (n *Near) follow(taken []weights.Step, from int) {
	slot := int(n.step.Slots[0])
	n.terms = append(n.terms, make([][]simd.Term, max(0, slot+1-len(n.terms)))...)
	n.terms[slot] = n.model.AppendTerms(n.terms[slot][:0], slot, weights.Running)
	changes := make([]simd.Term, 0, 2)
	for _, s := range taken {
		changes = append(changes, simd.Term{Neuron: int64(s.Neuron), Weight: s.Size * n.step.Values[0]})
		n.mass += math.Abs(s.Size)
	}
	n.additions += 2
	if from < n.end {
		near := n.rows.Near()
		near.Others, near.Terms = n.rows.Kept().From(slot), [][]simd.Term{changes}
		n.block.Add(&near, from-n.start)
	}
}
