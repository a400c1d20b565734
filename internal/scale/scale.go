// Package scale lets a model learn as if its dense columns were standardised,
// while its weights stay in the caller's units and the data stays as it is.
//
// A step on the standardised row (x-centre)/spread is, in the caller's units, a
// step along (x-centre)/spread², with the bias moved to make up for the centre.
package scale

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
)

// Stats describes every row seen, column by column.
type Stats struct {
	Rows      uint64
	Mean      []float64
	Scatter   []float64 // the sum of squared distances from the mean
	Low, High []float64
}

// A state is statistics and what follows from them, all slices of one array.
type state struct {
	Stats
	all          []float64
	centre, gain []float64 // gain is 1/spread², or 0 for a column that never varies
	squares      float64   // the mean squared norm of a standardised row
}

func newState(width int) state {
	span := kernel.Pad(width)
	all := make([]float64, 6*span)
	part := func(i int) []float64 { return all[i*span:][:width] }
	return state{
		Stats: Stats{Mean: part(0), Scatter: part(1), Low: part(2), High: part(3)},
		all:   all, centre: part(4), gain: part(5),
	}
}

func (s *state) copyFrom(other *state) {
	s.Rows, s.squares = other.Rows, other.squares
	copy(s.all, other.all)
}

// Columns is the scale of a model's input.
type Columns struct {
	state
	centred   bool
	committed state // meaningful while changed
	changed   bool
	shrinks   []layer.Shrinkage
}

// New returns the scale of rows of the given width, none yet seen. Only a model
// with a bias can be centred; without one, spread is measured from zero.
func New(width int, centred bool) *Columns {
	return &Columns{state: newState(width), committed: newState(width), centred: centred}
}

// Load returns the scale that has the given statistics.
func Load(s Stats, centred bool) *Columns {
	c := New(len(s.Mean), centred)
	c.Rows = s.Rows
	copy(c.Mean, s.Mean)
	copy(c.Scatter, s.Scatter)
	copy(c.Low, s.Low)
	copy(c.High, s.High)
	c.derive()
	return c
}

// Clone returns a copy that shares nothing.
func (c *Columns) Clone() *Columns { return Load(c.Stats, c.centred) }

// Observe takes in one row. [Columns.Settle] must follow the last.
func (c *Columns) Observe(x []float64) {
	if !c.changed {
		c.committed.copyFrom(&c.state)
		c.changed = true
	}
	if c.Rows == 0 {
		copy(c.Mean, x)
		copy(c.Low, x)
		copy(c.High, x)
	}
	c.Rows++
	kernel.Observe(c.Mean, c.Scatter, c.Low, c.High, x, 1/float64(c.Rows))
}

// Settle works out the new scale. A weight learned while its column looked
// narrow is too large once the column proves wide, so Settle returns a shrinkage
// for each column whose range and spread have both grown since the last commit.
func (c *Columns) Settle() []layer.Shrinkage {
	c.derive()
	c.shrinks = c.shrinks[:0]
	old := &c.committed
	if kernel.Same(c.Low, old.Low) && kernel.Same(c.High, old.High) {
		return nil
	}
	for j, gain := range c.gain {
		if (c.Low[j] < old.Low[j] || c.High[j] > old.High[j]) && gain < old.gain[j] {
			factor := math.Sqrt(gain / old.gain[j])
			c.shrinks = append(c.shrinks, layer.Shrinkage{Column: j, Factor: factor, Centre: old.centre[j]})
		}
	}
	return c.shrinks
}

func (c *Columns) derive() {
	centring := 0.0
	if c.centred {
		centring = 1
	}
	c.squares = kernel.Standardise(c.centre, c.gain, c.Mean, c.Scatter, c.Low, c.High, 1/float64(c.Rows), centring)
}

// Squares returns the mean squared norm of a standardised row. It is NaN if the
// rows held a value that is not finite, or one too large to square.
func (c *Columns) Squares() float64 { return c.squares }

// Spread returns what a column is divided by, or 0 if it never varies.
func (c *Columns) Spread(column int) float64 {
	if c.gain[column] == 0 {
		return 0
	}
	return 1 / math.Sqrt(c.gain[column])
}

// Direction returns, in buffer's memory, the direction of a step on x. It also
// returns what the step takes from the bias, and the squared norm of x standardised.
func (c *Columns) Direction(buffer, x []float64) (direction []float64, shift, squares float64) {
	direction = slices.Grow(buffer[:0], kernel.Pad(len(x)))[:len(x)]
	shift, squares = kernel.Direction(direction, x, c.centre, c.gain)
	return direction, shift, squares
}

// Commit makes the present state the one that [Columns.Undo] returns to.
func (c *Columns) Commit() { c.changed = false }

// Undo returns to the last commit.
func (c *Columns) Undo() {
	if c.changed {
		c.copyFrom(&c.committed)
		c.changed = false
	}
}
