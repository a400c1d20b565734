package learn

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Scanner finds the next row that a threshold method has to look at. Most rows
// are right by more than the margin, and teach nothing.
//
// To clear a row is to be certain of that. Every scanner leads to the same
// weights, so the choice among them changes only the time that training takes.
// A place is an index into an epoch's order of rows.
type Scanner interface {
	// Scan goes through order[from:to]. It returns the place of the first row that
	// it cannot clear, or to, and its verdict on that row. Only a stepping
	// sweep takes steps on the way. taken is what the caller has done to the
	// weights since the last scan, and may have no steps.
	Scan(order []uint32, from, to int, taken *weights.Change) (place int, v simd.Verdict, own Taken)
}

// Taken counts the steps that a scanner has taken, and those of them that were for a wrong answer.
type Taken struct{ Steps, Mistakes int }

// Unknown is the verdict on a row that has not been scored.
func Unknown() simd.Verdict { return simd.Verdict{Rival: -1} }

// A Task is rows, and the model whose running weights judge them.
type Task struct {
	Model   *model.Model
	Rows    feature.Rows
	Classes []uint16
	Margin  float64

	step plainStep // what the learner would do on every row that is not cleared; or zero
}

// A Chooser picks the scanner for each epoch of a task.
type Chooser interface {
	// Choose is told how many rows the last epoch had, and how many of those took a step.
	Choose(epochsLeft, rows, steps int) Scanner
}

// every clears no row. It is the reference that the others must agree with.
type every struct{ ahead simd.Sweep }

// newEvery returns a scanner that only prefetches the rows to come.
func newEvery(rows feature.Rows) *every {
	e := new(every)
	e.ahead.SetTable(rows.Table())
	return e
}

// Prefetch starts loading the rows that come soon after a place.
func (e *every) Prefetch(order []uint32, place int) { e.ahead.Prefetch(order, place) }

func (e *every) Scan(order []uint32, from, _ int, _ *weights.Change) (place int, v simd.Verdict, own Taken) {
	e.Prefetch(order, from)
	return from, Unknown(), own
}
