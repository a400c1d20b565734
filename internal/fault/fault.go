// Package fault holds the errors that package perceptron exports and documents.
package fault

import "errors"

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
