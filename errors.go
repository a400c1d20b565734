package perceptron

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
)

// The kinds of error, to be matched with [errors.Is]. An error's text adds the
// cause, with rows and columns counted from 0 and lines of a file from 1.
var (
	// ErrShape reports no rows, a row of the wrong length, or slices that do not match.
	ErrShape = fault.ErrShape
	// ErrNotFinite reports NaN or an infinity in the input, or a predicted score that overflows.
	ErrNotFinite = fault.ErrNotFinite
	// ErrTarget reports a target or label that the model cannot learn, or does not know,
	// or a correction that it cannot take.
	ErrTarget = fault.ErrTarget
	// ErrOption reports a bad option, or one that has no meaning for the model.
	ErrOption = fault.ErrOption
	// ErrNotConverged reports that a [Perceptron] with [Step] or [Sign] reached
	// its cap on epochs and still makes mistakes. It keeps what it learned.
	ErrNotConverged = fault.ErrNotConverged
	// ErrDiverged reports that numbers overflowed in training. The model is as
	// the last complete epoch left it.
	ErrDiverged = fault.ErrDiverged
	// ErrNotTrained reports a [Classifier] or [Tagger] that has seen no rows, or a nil or zero model.
	ErrNotTrained = fault.ErrNotTrained
	// ErrFormat reports a saved model or an svmlight file that cannot be read.
	ErrFormat = fault.ErrFormat
	// ErrTooLarge reports input past one of the limits on size.
	ErrTooLarge = fault.ErrTooLarge
)

// ErrStop is for a [WithProgress] callback to return. Training then ends
// without an error.
var ErrStop = fault.ErrStop

var errNoModel = fmt.Errorf("%w: the model is nil or a zero value; build it with New, NewClassifier or NewTagger, or load one",
	ErrNotTrained)
