package perceptron

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fit"
)

// A modelKind is a set of the kinds of model.
type modelKind uint8

const (
	perceptronKind modelKind = 1 << iota
	denseKind                // a Classifier of dense input
	sparseKind               // a Classifier of sparse or named input

	classifierKind = denseKind | sparseKind
	anyKind        = perceptronKind | classifierKind
)

func (k modelKind) String() string {
	switch k {
	case denseKind:
		return "Classifier of dense input"
	case sparseKind:
		return "Classifier of sparse or named input"
	default:
		return "Perceptron"
	}
}

// An optional is a setting whose default depends on the others.
type optional[T any] struct {
	value T
	set   bool
}

func given[T any](value T) optional[T] { return optional[T]{value, true} }

func (o optional[T]) or(fallback T) T {
	if o.set {
		return o.value
	}
	return fallback
}

// A config is what the options have said.
type config struct {
	kind        modelKind
	activation  Activation
	custom      func(float64) float64 // replaces the activation's function
	threshold   float64
	padded      bool
	start       []float64 // the weights, then the bias
	randomStart bool
	seed        uint64
	averaged    optional[bool]
	scaled      optional[bool]
	margin      optional[float64]
	maxFeatures int

	rate          float64 // 0 for the default
	shuffle       optional[bool]
	epochs        int // 0 for the default
	allEpochs     bool
	snapshots     SnapshotMode
	progress      func(Progress) error
	sampleWeights optional[[]float64]
	balanced      bool
	validation    float64
}

// newConfig applies a constructor's options.
func newConfig(kind modelKind, opts []Option) (config, error) {
	c := config{kind: kind, padded: true}
	if kind != perceptronKind {
		c.snapshots = NoSnapshots
	}
	c, err := withOptions(c, opts)
	if err == nil && c.sampleWeights.set {
		err = fmt.Errorf("%w: WithSampleWeights belongs to one set of rows; give it to Train", ErrOption)
	}
	return c, err
}

// withOptions returns c as the options change it.
func withOptions[O Option](c config, opts []O) (config, error) {
	for i, o := range opts {
		if Option(o) == nil {
			return c, fmt.Errorf("%w: option %d is nil", ErrOption, i)
		}
		if err := o.apply(&c); err != nil {
			return c, err
		}
	}
	switch {
	case c.margin.set && c.activation.smooth():
		return c, fmt.Errorf("%w: WithMargin is for Step and Sign, not for %s", ErrOption, c.activationName())
	case c.scaled.value && c.kind == sparseKind:
		return c, fmt.Errorf("%w: WithScaling(true) has no meaning for a %v", ErrOption, c.kind)
	case c.balanced && (c.activation == ReLU || c.activation == Identity):
		return c, fmt.Errorf("%w: WithBalancedClasses needs classes, which %s does not give", ErrOption, c.activationName())
	}
	return c, nil
}

func (c *config) activationName() string {
	if c.custom != nil {
		return "a custom activation"
	}
	return c.activation.String()
}

// refined reports whether averaging, scaling and shuffling are on by default.
func (c *config) refined() bool { return c.kind != perceptronKind || c.activation.smooth() }

func (c *config) spec() fit.Spec {
	s := fit.Spec{
		Activation: activations[c.activation].Activation,
		Threshold:  c.threshold,
		Seed:       c.seed,
		Sparse:     c.kind == sparseKind,
		Padded:     c.padded,
		Averaged:   c.averaged.or(c.refined()),
		Scaled:     c.scaled.or(c.refined() && c.kind != sparseKind),
		Margin:     c.margin.value,
	}
	if c.custom != nil {
		s.Smooth = c.custom
	}
	switch {
	case c.margin.set:
		s.MarginKind = fit.GivenMargin
	case c.kind != perceptronKind && s.Smooth == nil:
		s.MarginKind = fit.DataMargin
	}
	return s
}

// maxEpochs returns the number of epochs, or the cap on it.
func (c *config) maxEpochs() int {
	switch {
	case c.epochs > 0:
		return c.epochs
	case c.kind == perceptronKind:
		return 1000
	case c.validation > 0:
		return 100
	default:
		return 10
	}
}
