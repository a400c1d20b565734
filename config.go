package perceptron

import "fmt"

// A config is what the options have said. defaults.go draws the consequences.
type config struct {
	kind  *kind
	input *input

	activation  Activation
	custom      func(float64) float64 // replaces the activation's function
	threshold   float64
	padded      optional[bool]
	start       []float64 // the weights, then the bias
	randomStart bool
	seed        uint64
	averaged    optional[bool]
	scaled      optional[bool]
	margin      optional[float64]
	maxFeatures int
	maxRows     int // 0 for the default

	rate          float64 // 0 for the default
	shuffle       optional[bool]
	epochs        int // 0 unless there are to be exactly so many
	maxEpochs     int // 0 for the default
	snapshots     SnapshotMode
	progress      func(Progress) error
	sampleWeights optional[[]float64]
	balanced      bool
	validation    float64
	shardCount    int // 0 for the default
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

// newConfig applies a constructor's options.
func newConfig(k *kind, in *input, opts []Option) (*config, error) {
	c := &config{kind: k, input: in}
	if err := applyOptions(c, opts); err != nil {
		return nil, err
	}
	if c.sampleWeights.set {
		return nil, fmt.Errorf("%w: WithSampleWeights belongs to one set of rows; give it to Train", ErrOption)
	}
	return c, nil
}

// applyOptions changes c, and checks that the result has a meaning.
func applyOptions[O Option](c *config, opts []O) error {
	for i, o := range opts {
		if Option(o) == nil {
			return fmt.Errorf("%w: option %d is nil", ErrOption, i)
		}
		if err := o.apply(c); err != nil {
			return err
		}
	}
	switch {
	case c.margin.set && c.activation.smooth():
		return fmt.Errorf("%w: WithMargin is for Step and Sign, not for %s", ErrOption, c.activationName())
	case c.scaled.value && c.input.scale == nil:
		return fmt.Errorf("%w: WithScaling(true) has no meaning for a %v", ErrOption, c.title())
	case c.balanced && (c.activation == ReLU || c.activation == Identity):
		return fmt.Errorf("%w: WithBalancedClasses needs classes, which %s does not give", ErrOption, c.activationName())
	case c.kind.check != nil:
		return c.kind.check(c)
	}
	return nil
}

// title names the model in a message.
func (c *config) title() string {
	if c.kind.hasOneInput {
		return c.kind.name
	}
	return c.kind.name + " of " + c.input.noun
}

// isLinear reports whether the model has a weight for each feature.
func (c *config) isLinear() bool { return c.kind.notLinear == "" }

// checkLinear refuses a call that needs a weight for each feature, if the model has none.
func (c *config) checkLinear(call string) error {
	if !c.isLinear() {
		return fmt.Errorf("%w: %s has no meaning %s", ErrOption, call, c.kind.notLinear)
	}
	return nil
}
