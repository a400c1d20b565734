package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/rows"
)

// A Reader is the space that one goroutine needs to score rows.
type Reader struct {
	x      rows.Row
	scores []float64 // one for each neuron
}

func (r *Reader) fit(m *Model) {
	if n := m.Layer.Neurons(); len(r.scores) != n {
		r.scores = slices.Grow(r.scores[:0], layer.Room(n))[:n]
	}
}

// Classify returns the class that the model predicts for row i. For a lone
// neuron, class 1 means that it fires.
func (m *Model) Classify(set rows.Set, i int, r *Reader) (int, error) {
	r.fit(m)
	if !set.Read(i, &r.x) {
		return 0, set.Check(i)
	}
	doubt := m.Layer.Estimate(layer.Shown, &r.x, m.Threshold, r.scores)
	if len(r.scores) > 1 {
		if class, best, second := kernel.Top(r.scores, -1); best-second > 2*doubt {
			return class, nil
		}
	} else if d := r.scores[0] - m.Threshold; math.Abs(d) > doubt {
		return bit(d > 0), nil
	}
	if !m.Layer.Exact(layer.Shown, &r.x, r.scores) {
		return 0, Overflow(i, set.Check(i))
	}
	return m.winner(r.scores, -1), nil
}

// Scores returns the exact score of each class for row i, in r's memory.
func (m *Model) Scores(set rows.Set, i int, r *Reader) ([]float64, error) {
	r.fit(m)
	if !set.Read(i, &r.x) {
		return nil, set.Check(i)
	}
	if !m.Layer.Exact(layer.Shown, &r.x, r.scores) {
		return nil, Overflow(i, set.Check(i))
	}
	if m.Classes == 2 {
		return append(r.scores[:0], 0-r.scores[0], r.scores[0]), nil
	}
	return r.scores, nil
}

// Overflow explains a predicted score that is not finite: by the row's own
// fault if it has one, and otherwise as an overflow.
func Overflow(row int, own error) error {
	if own != nil {
		return own
	}
	return fmt.Errorf("%w: the score of row %d overflows", fault.ErrNotFinite, row)
}

// winner returns the class that exact scores pick, leaving one aside.
func (m *Model) winner(scores []float64, skip int) int {
	if len(scores) == 1 {
		if skip >= 0 {
			return 1 - skip
		}
		d := scores[0] - m.Threshold
		return bit(d > 0 || d == 0 && m.Classes == 2 && m.Before(1, 0))
	}
	best := -1
	for k, s := range scores {
		if k != skip && (best < 0 || s > scores[best] || s == scores[best] && m.Before(k, best)) {
			best = k
		}
	}
	return best
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ClassifyAll calls found with the class of every row, on several goroutines if
// the rows are many.
func (m *Model) ClassifyAll(set rows.Set, found func(row, class int)) error {
	return m.split(set, set.Len()).Try(func(lo, hi int) error {
		var r Reader
		for i := lo; i < hi; i++ {
			class, err := m.Classify(set, i, &r)
			if err != nil {
				return err
			}
			found(i, class)
		}
		return nil
	})
}

func (m *Model) split(set rows.Set, n int) parallel.Split {
	return parallel.Over(n, set.Size()*rowCost(m.Layer.Neurons()))
}

// rowCost is about how many times more work a row is for so many neurons than for one.
func rowCost(neurons int) int { return 1 + neurons/kernel.Group }

// mistakes counts the listed rows of a job that the model gets wrong.
func (m *Model) mistakes(job *Job, list []uint32) (total int) {
	counts := parallel.Map(m.split(job.Rows, len(list)), func(lo, hi int) (count int) {
		var r Reader
		for _, i := range list[lo:hi] {
			count += bit(m.wrong(job, i, &r))
		}
		return count
	})
	for _, count := range counts {
		total += count
	}
	return total
}

func (m *Model) wrong(job *Job, row uint32, r *Reader) bool {
	class, err := m.Classify(job.Rows, int(row), r)
	return err != nil || class != int(job.Classes[row])
}

// Softmax turns finite scores into probabilities, in place. A score more than
// cutoff below the best gets probability 0.
func Softmax(scores []float64, cutoff float64) {
	best, total := slices.Max(scores), 0.0
	for k, s := range scores {
		if scores[k] = 0; best-s <= cutoff {
			scores[k] = math.Exp(s - best)
			total += scores[k]
		}
	}
	for k := range scores {
		scores[k] /= total
	}
}
