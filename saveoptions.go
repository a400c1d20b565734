package perceptron

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/saved"
)

// savedOptions lists the options that a file holds, in its order. Each has a
// key, its value if it is to be written, and the option that sets it again.
func savedOptions(c *config) []savedOption {
	return []savedOption{
		always("bias_padding", c.isPadded(), WithBiasPadding),
		always("averaging", c.isAveraged(), WithAveraging),
		always("scaling", c.isScaled(), WithScaling),
		always("shuffle", c.isShuffled(), WithShuffle),
		always("seed", c.seed, WithSeed),
		ifSet("margin", c.margin, WithMargin),
		ifSet("max_features", unlessZero(c.maxFeatures), WithMaxFeatures),
		ifSet("kernel", unlessZero(c.kind == &kernelKind), ifTrue(WithKernel())),
		ifSet("max_rows", unlessZero(c.maxRows), WithMaxRows),
		ifSet("learning_rate", unlessZero(c.rate), WithLearningRate),
		ifSet("epochs", unlessZero(c.epochs), WithEpochs),
		ifSet("max_epochs", unlessZero(c.maxEpochs), WithMaxEpochs),
		ifSet("snapshots", optional[string]{snapshotModes[c.snapshots], c.kind.isLone}, withSnapshotsNamed),
		ifSet("balanced_classes", unlessZero(c.balanced), ifTrue(WithBalancedClasses())),
		ifSet("validation", unlessZero(c.validation), WithValidation),
		ifSet("shard_count", unlessZero(c.shardCount), WithShardCount),
	}
}

type savedOption struct {
	key      string
	required bool
	encode   func() (json.RawMessage, error) // gives nil if there is nothing to write
	decode   func(json.RawMessage) (Option, error)
}

func ifSet[T comparable, O Option](key string, o optional[T], with func(T) O) savedOption {
	return savedOption{
		key: key,
		encode: func() (json.RawMessage, error) {
			if !o.set {
				return nil, nil
			}
			return json.Marshal(o.value)
		},
		decode: func(data json.RawMessage) (Option, error) {
			var value *T
			if err := json.Unmarshal(data, &value); err != nil || value == nil {
				return nil, saved.Invalid("option %q is %.30s, not a %T", key, data, o.value)
			}
			return with(*value), nil
		},
	}
}

func always[T comparable, O Option](key string, value T, with func(T) O) savedOption {
	o := ifSet(key, given(value), with)
	o.required = true
	return o
}

func unlessZero[T comparable](value T) optional[T] {
	var zero T
	return optional[T]{value, value != zero}
}

// ifTrue makes an option that takes no value into one that takes a bool.
func ifTrue(o Option) func(bool) Option {
	return func(on bool) Option {
		if on {
			return o
		}
		return option{set: func(*config) {}}
	}
}

func withSnapshotsNamed(name string) Option {
	return WithSnapshots(SnapshotMode(slices.Index(snapshotModes[:], name)))
}

// customName stands in a file for an activation that is the user's own.
const customName = "Func"

// save writes the options into a file.
func (c *config) save(f *modelfile.File) error {
	f.Activation = c.activation.String()
	if c.kind.isLone {
		f.Threshold = &c.threshold
	}
	if c.custom != nil {
		f.Activation = customName
	}
	var pairs []string
	for _, o := range savedOptions(c) {
		value, err := o.encode()
		if err != nil {
			return err
		}
		if value != nil {
			pairs = append(pairs, fmt.Sprintf("%q:%s", o.key, value))
		}
	}
	f.Options = saved.Write(json.RawMessage("{" + strings.Join(pairs, ",") + "}")) // in their order, which a map would lose
	return nil
}

// load applies a file's options, which checks them as a constructor would. Callbacks come from the receiver.
func (c *config) load(f *modelfile.File, receiver *config) error {
	if c.kind.isLone && f.Threshold == nil {
		return saved.Invalid("a Perceptron must have a threshold and no classes")
	}
	activation, err := activationNamed(f.Activation, receiver.custom)
	if err != nil {
		return err
	}
	values, err := f.ReadOptions()
	if err != nil {
		return err
	}
	if values["epochs"] != nil && values["max_epochs"] != nil {
		return saved.Invalid(`the options have both "epochs" and "max_epochs"`)
	}
	opts := []Option{activation}
	if f.Threshold != nil {
		opts = append(opts, WithThreshold(*f.Threshold))
	}
	if receiver.progress != nil {
		opts = append(opts, WithProgress(receiver.progress))
	}
	for _, s := range savedOptions(c) {
		value := values[s.key]
		if value == nil && s.required {
			return saved.Invalid("option %q is missing", s.key)
		}
		if value == nil {
			continue
		}
		o, err := s.decode(value)
		if err != nil {
			return err
		}
		opts = append(opts, o)
	}
	if err := applyOptions(c, opts); err != nil {
		return saved.Invalid("%w", err)
	}
	return nil
}

func activationNamed(name string, custom func(float64) float64) (Option, error) {
	for a := range Activation(len(activations)) {
		if a.String() == name {
			return WithActivation(a), nil
		}
	}
	switch {
	case name != customName:
		return nil, saved.Invalid("there is no activation %.40q", name)
	case custom == nil:
		return nil, saved.Invalid("the model has an activation function of its own; " +
			"load it into a Perceptron built with the same WithActivationFunc")
	}
	return WithActivationFunc(custom), nil
}
