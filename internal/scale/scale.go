// Package scale owns what a model knows of the size of its rows, and the
// direction in which a step goes.
//
// A row's size is its squared norm as the rule sees it. The default margin and
// the default rate of a smooth activation come from the mean size. Weights always
// stay in the caller's units, and the data stays as it is.
package scale

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Scale describes all the rows that a model has been given.
type Scale interface {
	// Observe takes in rows, reading them into x, and adjusts any weights that
	// the new scale shows to be too large. It reports false for a malformed row.
	Observe(rows feature.Rows, x *feature.Row, w weights.Store) bool
	// Size returns the mean size of a row without its bias, and the square of
	// the constant input that a bias stands for. They are not finite after a
	// value that is not, or that is too large to square.
	Size() (squares, bias float64)
	// Direct works out the direction of a step on x.
	Direct(x *feature.Row, d *Direction)
	// SizeOf returns the size of the row that d was worked out for, without its bias.
	SizeOf(d *Direction) float64
	// Spread returns what a feature is divided by, or 0 if it never varies.
	Spread(slot int) float64

	Save(t *modelfile.Training)
	Load(t *modelfile.Training) error

	// Clone returns a committed copy that shares nothing.
	Clone() Scale
	Commit()
	Undo()
}

// A Direction is the way that a step on one row moves the weights.
type Direction struct {
	Along *kernel.Entries
	Shift float64 // to be taken from the bias's input

	squares float64
	scaled  kernel.Entries
}

// A Bias gives the square of the constant input that a bias stands for, from a
// tally of the rows.
type Bias func(t *modelfile.Size) float64

// NoBias is for a model that has none.
func NoBias(*modelfile.Size) float64 { return 0 }

// UnitBias is the textbook's input of 1.
func UnitBias(*modelfile.Size) float64 { return 1 }

// MatchedBias is as large as the other inputs, whatever their unit.
func MatchedBias(t *modelfile.Size) float64 {
	if t.Squares == 0 {
		return 1
	}
	return t.Squares / float64(t.NonZero)
}
