// Package scale keeps what a model knows of the size of its rows, and works out the
// direction in which a step goes.
//
// A row's size is its squared norm as the rule sees it. The default margin and
// the default rate of a smooth activation come from the mean size. Weights always
// stay in the caller's units, and the data stays as it is.
//
// Statistics and steps see a value clamped between two fences, so that a wild one
// does little harm. Scores see it as it is, so that a model is exactly its weights.
// A wild value that keeps coming is a gap, which package gap deals with.
// A weight learned while its feature looked narrow is too large once the feature
// proves wide. So an anchor follows each feature's extent slowly, and when the
// extent outgrows it, the weight shrinks.
package scale

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

const (
	memory     = 4096       // the most that earlier rows count for, as a call starts
	anchorPace = 1.0 / 1024 // for each row
	mostGrowth = 4          // over the anchor
)

// Shrinkage returns the factor for a weight whose feature has outgrown its anchor.
// Their ratio would keep the size of the weight's scores. Its square lets them
// fade, as what was learned over a narrow range says little about a wide one.
func Shrinkage(anchor, extent float64) float64 { return anchor / extent * (anchor / extent) }

// A Scale describes all the rows that a model has been given.
type Scale interface {
	// Observe takes in rows, and shrinks any weights that the new scale shows to
	// be too large. It may fail with [ErrUnmeasured].
	Observe(s *Survey) error
	// Rows returns how many rows have been observed.
	Rows() uint64
	// Size returns the mean size of a row without its bias, and the square of
	// the constant input that a bias stands for.
	Size() (squares, bias float64)
	// Direct works out the direction of a step on x.
	Direct(x *feature.Row, d *Direction)
	// SizeOf returns what a step of 1 along d adds to the score of its own row, the bias aside.
	SizeOf(d *Direction) float64
	// Standard returns a feature's usual value, and what it is divided by: 0 if it never varies.
	Standard(slot int) (centre, spread float64)
	// Bulk returns the middle of a feature's values, and their width.
	Bulk(slot int) (middle, width float64)
	// Restart sets those, in place of what a gap has made of them. It must follow Observe.
	Restart(slot int, middle, width float64)

	// Entries returns how many values that are not 0 a sparse row has on average.
	Entries() float64

	// Describes reports whether there is anything to save about a feature that could be left out.
	Describes(slot int) bool
	// Save describes the listed features.
	Save(to *Saved, listed []uint32)
	// Load checks what Save wrote and takes it out of from, into a scale of no rows.
	Load(from *Saved, rest RestOfFile) error
	// Merge returns the scale of the rows of some models, of which the first is this one's and
	// the others are its shards. It also returns the usual value of each of their gathered features.
	Merge(from []Source, gathered feature.Encoder) (merged Scale, centres []float64)

	// Moved returns a committed copy, for features that have moved.
	Moved(moves feature.Moves) Scale
	Commit()
	Undo()
}

// A Direction is the way that a step on one row moves the weights.
type Direction struct {
	Along *simd.Entries
	Shift float64 // to be taken from the bias's input

	// Scratch holds the direction unless that is the row itself, and Squares is then its size.
	Scratch simd.Entries
	Squares float64

	standards []standard // of one sparse row
	places    []uint32   // 0, 1, 2, ...
}

// A Bias gives the square of the constant input that a bias stands for, from the size of the rows.
type Bias func(t *Size) float64

// NoBias is for a model that has none.
func NoBias(*Size) float64 { return 0 }

// UnitBias is the textbook's input of 1.
func UnitBias(*Size) float64 { return 1 }

// MatchedBias is as large as the other inputs, whatever their unit.
func MatchedBias(t *Size) float64 {
	if t.Squares == 0 {
		return 1
	}
	return t.Squares / float64(t.NonZero)
}
