package fit

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/rows"
	"github.com/perceptron/perceptron/internal/scale"
)

// A Tally is the size of the unscaled rows that a model has been given.
type Tally struct {
	Rows, NonZero uint64
	Squares       float64
}

func (t *Tally) add(other Tally) {
	t.Rows += other.Rows
	t.NonZero += other.NonZero
	t.Squares += other.Squares
}

// survey takes in the scale of a job's rows, if anything depends on it. The
// textbook perceptron needs none, and makes no pass before its first epoch.
func (m *Model) survey(job *Job, x *rows.Row) error {
	set := job.Rows
	switch {
	case m.Scaled:
		if m.Scale == nil {
			m.Scale = scale.New(m.Layer.Features(), m.Padded)
		}
		for i := range set.Len() {
			if !set.Read(i, x) {
				return blame(set)
			}
			m.Scale.Observe(x.Values)
		}
		m.Layer.Shrink(m.Scale.Settle())
	case m.Before != nil || m.Smooth != nil && job.Rate == 0:
		m.Tally.add(tally(set, x))
	default:
		return nil
	}
	if squares, bias := m.size(); math.IsNaN(squares+bias) || squares+bias > 0x1p1000 {
		return blame(set)
	}
	return nil
}

// tally measures a set. A malformed row makes the squares NaN.
func tally(set rows.Set, x *rows.Row) (total Tally) {
	// Rows are summed in groups, and then the groups in order. The size of a
	// group decides the rounding, and so is part of every result that users pin.
	const group = 256
	n := set.Len()
	if n <= group {
		return tallyRange(set, 0, n, x)
	}
	groups := make([]Tally, (n-1)/group+1)
	parallel.Over(len(groups), group*min(set.Size()+16, 1<<16)).Each(func(lo, hi int) {
		var x rows.Row
		for g := lo; g < hi; g++ {
			groups[g] = tallyRange(set, g*group, g*group+min(group, n-g*group), &x)
		}
	})
	for _, part := range groups {
		total.add(part)
	}
	return total
}

func tallyRange(set rows.Set, lo, hi int, x *rows.Row) (t Tally) {
	for i := lo; i < hi; i++ {
		if !set.Read(i, x) {
			return Tally{Squares: math.NaN()}
		}
		squares, nonZero := kernel.Measure(x.Values)
		t.add(Tally{1, uint64(nonZero), squares})
	}
	return t
}

// size returns the mean squared norm of a row as the rule sees it, and the
// square of the constant input that the bias stands for. That is 1 in the
// textbook; a classifier matches it to its other inputs, whatever their unit.
func (m *Model) size() (squares, bias float64) {
	bias = 1
	if t := m.Tally; m.Scale != nil {
		squares = m.Scale.Squares()
	} else if t.Squares != 0 {
		if squares = t.Squares / float64(t.Rows); m.Before != nil {
			bias = t.Squares / float64(t.NonZero)
		}
	}
	if !m.Padded {
		bias = 0
	}
	return squares, bias
}

// blame finds why a set could not be measured.
func blame(set rows.Set) error {
	var x rows.Row
	row, largest := 0, 0.0
	for i := range set.Len() {
		if err := set.Check(i); err != nil {
			return err
		}
		set.Read(i, &x)
		for _, v := range x.Values {
			if math.Abs(v) > math.Abs(largest) {
				row, largest = i, v
			}
		}
	}
	return fmt.Errorf("%w: the squares of the values overflow: row %d holds %g; use larger units",
		fault.ErrDiverged, row, largest)
}
