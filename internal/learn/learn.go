// Package learn turns examples into changes of weights, and runs the epochs of a Train call.
//
// The [Rule] itself is in the root package's train.go. What differs between models is
// which neurons are off target on a row, and by how much. That is a [Method]: [Binary],
// [Multiclass], [Delta], [Logistic] or [Softmax], or a Tagger's in package sequence.
// A method makes a [Learner], which shows the rule a [Lesson] for each row that
// needs one, and applies the steps that the rule asks for. [Run] takes it through its epochs.
//
// Two things only save time: a [Scanner] passes over the rows that need no step,
// and the routines of package simd take the commonest steps in the rule's place.
package learn

import (
	"context"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Rule turns a lesson into steps.
type Rule func(*Lesson)

// A Lesson is what the rule is shown of one row.
type Lesson struct {
	Neurons      []Response // those that may be off target
	Rate, Weight float64    // the learning rate, and the row's sample weight

	steps []weights.Step
}

// A Response is one neuron's output on a row, and what that should have been.
type Response struct {
	Target, Output float64
	Index          int
}

// Add adds step times the row to a neuron's weights, and step to its bias, once
// the rule has returned.
func (l *Lesson) Add(n Response, step float64) {
	if step != 0 {
		l.steps = append(l.steps, weights.Step{Neuron: n.Index, Size: step})
	}
}

// A Method is a way to find the neurons that are off target.
type Method interface {
	// New returns a learner, which may be kept for many calls while the model's
	// classes stay the same.
	New(m *model.Model, e *Examples, s Settings) Learner
}

// A Learner teaches a model its examples.
type Learner interface {
	// Tune works out the rate and the margin. It must follow each change to the model's scale.
	Tune()
	// Update learns from the one row or sequence that there is, and returns what the running
	// weights answered: as a class, and as the output of a lone neuron.
	Update() (class int, output float64, err error)

	// BlockSize returns how many examples take a millisecond or so.
	BlockSize() int
	// StartEpoch readies an epoch, which is the first of at most so many.
	StartEpoch(epochsLeft int)
	// Learn learns from the examples in order[from:to].
	Learn(order []uint32, from, to int) error
	// EndEpoch checks and sums up the epoch.
	EndEpoch() (Totals, error)
	// Error returns the mean error of the shown weights on the listed examples, by weight:
	// the fraction of classes that are wrong, or the square of how far a quantity is off.
	Error(ctx context.Context, examples []uint32) (float64, error)
	// Converged says whether the model, after its last epoch over the listed
	// examples, has learned all that it can from them.
	Converged(ctx context.Context, examples []uint32) bool
}

// Settings is how a learner learns.
type Settings struct {
	Rule    Rule
	Space   Space   // which must be [Linear] for a smooth method
	Rate    float64 // 0 for the default
	Margin  Margin
	Boost   float64 // of a smooth method's default rate, and of its cap
	Watcher Watcher // or nil
}

// A Margin gives the lead by which a right answer must win, from what a step on
// an ordinary row adds to that row's score. A negative margin is no margin.
type Margin func(ordinaryStep float64) (margin float64)

// NoMargin lets any right answer pass.
func NoMargin(float64) float64 { return -1 }

// FixedMargin returns a margin that does not depend on the data.
func FixedMargin(margin float64) Margin { return func(float64) float64 { return margin } }

// DataMargin returns a margin of as many ordinary steps as steps says, each time it is asked.
func DataMargin(steps func() float64) Margin {
	return func(ordinaryStep float64) float64 { return steps() * ordinaryStep }
}

// A Watcher follows a lone neuron, row by row.
type Watcher interface {
	// WantsEveryRow reports whether rows that take no step matter to it.
	WantsEveryRow() bool
	// Saw is called after a row, with the neuron's response before any step.
	Saw(row int, score, output float64)
}
