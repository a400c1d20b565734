// Package fault has the errors that package perceptron exports and documents, and helps to word them:
// it numbers rows as the caller knows them, names data that is not text, and notices a context that has ended.
package fault

import (
	"errors"
)

// The kinds of error. Callers wrap one and add the cause.
var (
	ErrShape        = errors.New("perceptron: wrong shape")
	ErrNotFinite    = errors.New("perceptron: not a finite number")
	ErrTarget       = errors.New("perceptron: bad target")
	ErrOption       = errors.New("perceptron: bad option")
	ErrNotConverged = errors.New("perceptron: not converged")
	ErrDiverged     = errors.New("perceptron: diverged")
	ErrNotTrained   = errors.New("perceptron: not trained")
	ErrFormat       = errors.New("perceptron: bad format")
	ErrTooLarge     = errors.New("perceptron: too large")
)

// ErrStop is returned by a progress callback to end training cleanly.
var ErrStop = errors.New("perceptron: stop training")

// NotFiniteTarget reports a target or label that is NaN or infinite.
func NotFiniteTarget(row int, target float64) error {
	return Errorf("%w: row %d has target %v (%w)", ErrNotFinite, Row(row), target, ErrTarget)
}

// BadOutput reports that an activation gave an output that is not finite.
func BadOutput(row int, input, output float64) error {
	return Errorf("%w: the activation turned %v into %v on row %d", ErrNotFinite, input, output, Row(row))
}
