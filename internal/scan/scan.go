// Package scan owns the search for the next row that a threshold rule has to
// look at. Most rows are right by more than the margin, and teach nothing.
//
// To clear a row is to be certain of that. Every [Scanner] leads to the same
// weights, so the choice among them changes only the time that training takes.
// A place is an index into an epoch's order of rows.
package scan

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Scanner passes over rows.
type Scanner interface {
	// Scan goes through order[from:to]. It returns the place of the first row that
	// it cannot clear, or to, and its verdict on that row. Only a [Stepping]
	// sweep takes steps on the way. taken is what the caller has done to the
	// weights since the last scan.
	Scan(order []uint32, from, to int, taken []weights.Step) (place int, v simd.Verdict, own Tally)
}

// A Tally counts the steps that a scanner has taken, and those of them that were for a wrong answer.
type Tally struct{ Steps, Mistakes int }

// Unknown is the verdict on a row that has not been scored.
func Unknown() simd.Verdict { return simd.Verdict{Rival: -1} }

// A Task is rows, and the running weights that judge them.
type Task struct {
	Rows              feature.Rows
	Classes           []uint16
	Weights           weights.Store
	Threshold, Margin float64
}

// Every clears no row. It is the reference that the others must agree with.
type Every struct{ ahead simd.Sweep }

// NewEvery returns a scanner that only prefetches the rows to come.
func NewEvery(rows feature.Rows) *Every {
	e := new(Every)
	e.ahead.SetTable(rows.Table())
	return e
}

// Prefetch starts loading the rows that come soon after a place.
func (e *Every) Prefetch(order []uint32, place int) { e.ahead.Prefetch(order, place) }

// Scan implements [Scanner].
func (e *Every) Scan(order []uint32, from, _ int, _ []weights.Step) (place int, v simd.Verdict, own Tally) {
	e.Prefetch(order, from)
	return from, Unknown(), own
}
