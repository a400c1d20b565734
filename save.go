package perceptron

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
)

var perceptronFile = modelfile.Kind{Model: modelfile.Perceptron, Input: modelfile.Float64}

func classifierFile[X Input, L Label]() modelfile.Kind {
	return modelfile.Kind{Model: modelfile.Classifier, Input: inputOf[X]().name, Label: reflect.TypeFor[L]().Kind().String()}
}

// MarshalJSON saves the model, with its options and all that training needs to
// go on, in the format of docs/format.md. The same model always gives the same
// bytes. Callbacks are not saved.
func (p Perceptron) MarshalJSON() ([]byte, error) {
	if p.empty() {
		return nil, errNoModel
	}
	return save(&modelfile.File{Kind: perceptronFile, Threshold: &p.config.threshold}, p.config, p.model)
}

// UnmarshalJSON replaces p, which may be a zero value, with a saved model. That
// model predicts, and goes on training, to the same bits as the original.
//
// The receiver's callbacks are kept, and a model that had [WithActivationFunc]
// loads only into a receiver that has one. A file that cannot be loaded gives
// [ErrFormat], and leaves p unchanged.
func (p *Perceptron) UnmarshalJSON(data []byte) error {
	if p == nil {
		return errNoModel
	}
	f, opts, err := open(data, perceptronFile, p.config)
	if err != nil {
		return err
	}
	if f.Threshold == nil || len(f.Classes) > 0 {
		return modelfile.Invalid("a Perceptron must have a threshold and no classes")
	}
	c, err := newConfig(perceptronKind, opts)
	if err != nil {
		return modelfile.Invalid("%w", err)
	}
	m := newNeuronModel(c, 0)
	if err := load(f, c, m); err != nil {
		return err
	}
	*p = *newPerceptron(c, m)
	return nil
}

// MarshalJSON saves the model, as [Perceptron.MarshalJSON] does. Names and
// labels come back exactly, even if they are not valid UTF-8.
func (c Classifier[X, L]) MarshalJSON() ([]byte, error) {
	if c.empty() {
		return nil, errNoModel
	}
	classes, err := c.labels.Save()
	if err != nil {
		return nil, err
	}
	return save(&modelfile.File{Kind: classifierFile[X, L](), Classes: classes}, c.config, c.model)
}

// UnmarshalJSON replaces c, which may be a zero value, with a saved model, as
// [Perceptron.UnmarshalJSON] does. The file must have the same type of input,
// and labels of the same underlying type.
func (c *Classifier[X, L]) UnmarshalJSON(data []byte) error {
	if c == nil {
		return errNoModel
	}
	f, opts, err := open(data, classifierFile[X, L](), c.config)
	if err != nil {
		return err
	}
	loaded, err := NewClassifier[X, L](opts...)
	if err != nil {
		return modelfile.Invalid("%w", err)
	}
	if err := loaded.labels.Load(f.Classes); err != nil {
		return err
	}
	if err := load(f, loaded.config, loaded.model); err != nil {
		return err
	}
	*c = *loaded
	return nil
}

// savedOptions lists the options that a file holds, in its order. Each has a
// key, its value if it is to be written, and the option that sets it again.
func savedOptions(c *config) []savedOption {
	return []savedOption{
		always("bias_padding", c.isPadded(), WithBiasPadding),
		always("averaging", c.isAveraged(), WithAveraging),
		always("scaling", c.isScaled(), WithScaling),
		always("shuffle", c.isShuffled(), WithShuffle),
		always("seed", c.seed, WithSeed),
		saved("margin", c.margin, WithMargin),
		saved("max_features", unlessZero(c.maxFeatures), WithMaxFeatures),
		saved("kernel", unlessZero(c.kernel), ifTrue(WithKernel())),
		saved("max_rows", unlessZero(c.maxRows), WithMaxRows),
		saved("learning_rate", unlessZero(c.rate), WithLearningRate),
		saved("epochs", unlessZero(c.epochs), WithEpochs),
		saved("max_epochs", unlessZero(c.maxEpochs), WithMaxEpochs),
		saved("snapshots", optional[string]{snapshotModes[c.snapshots], c.kind == perceptronKind}, withSnapshotsNamed),
		saved("balanced_classes", unlessZero(c.balanced), ifTrue(WithBalancedClasses())),
		saved("validation", unlessZero(c.validation), WithValidation),
	}
}

type savedOption struct {
	key      string
	required bool
	encode   func() (json.RawMessage, error) // gives nil if there is nothing to write
	decode   func(json.RawMessage) (Option, error)
}

func saved[T comparable, O Option](key string, o optional[T], with func(T) O) savedOption {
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
				return nil, modelfile.Invalid("option %q is %.30s, not a %T", key, data, o.value)
			}
			return with(*value), nil
		},
	}
}

func always[T comparable, O Option](key string, value T, with func(T) O) savedOption {
	o := saved(key, given(value), with)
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
		return option{models: anyKind, set: func(*config) {}}
	}
}

func withSnapshotsNamed(name string) Option {
	return WithSnapshots(SnapshotMode(slices.Index(snapshotModes[:], name)))
}

// customName stands in a file for an activation that is the user's own.
const customName = "Func"

// save completes a file with what every model has, and encodes it.
func save(f *modelfile.File, c *config, m *model.Model) ([]byte, error) {
	f.Version, f.Activation = modelfile.Version, c.activation.String()
	if c.custom != nil {
		f.Activation = customName
	}
	for _, o := range savedOptions(c) {
		value, err := o.encode()
		if err != nil {
			return nil, err
		}
		if value != nil {
			f.Options = append(f.Options, modelfile.Option{Key: o.key, Value: value})
		}
	}
	m.Save(f)
	return json.Marshal(f)
}

// open decodes a file, and returns the options that rebuild its model, so that
// a constructor checks them. Callbacks come from the receiver, which may be nil.
func open(data []byte, kind modelfile.Kind, receiver *config) (*modelfile.File, []Option, error) {
	f, err := modelfile.Decode(data, kind)
	if err != nil {
		return nil, nil, err
	}
	if receiver == nil {
		receiver = new(config)
	}
	activation, err := activationNamed(f.Activation, receiver.custom)
	if err != nil {
		return nil, nil, err
	}
	if f.Options.Get("epochs") != nil && f.Options.Get("max_epochs") != nil {
		return nil, nil, modelfile.Invalid(`the options have both "epochs" and "max_epochs"`)
	}
	opts := []Option{activation}
	if f.Threshold != nil {
		opts = append(opts, WithThreshold(*f.Threshold))
	}
	if receiver.progress != nil {
		opts = append(opts, WithProgress(receiver.progress))
	}
	for _, saved := range savedOptions(receiver) {
		value := f.Options.Get(saved.key)
		if value == nil && saved.required {
			return nil, nil, modelfile.Invalid("option %q is missing", saved.key)
		}
		if value == nil {
			continue
		}
		o, err := saved.decode(value)
		if err != nil {
			return nil, nil, err
		}
		opts = append(opts, o)
	}
	return f, opts, nil
}

func activationNamed(name string, custom func(float64) float64) (Option, error) {
	for a := range Activation(len(activations)) {
		if a.String() == name {
			return WithActivation(a), nil
		}
	}
	switch {
	case name != customName:
		return nil, modelfile.Invalid("there is no activation %.40q", name)
	case custom == nil:
		return nil, modelfile.Invalid("the model has an activation function of its own; " +
			"load it into a Perceptron built with the same WithActivationFunc")
	}
	return WithActivationFunc(custom), nil
}

// load fills a new model that has the file's options and classes.
func load(f *modelfile.File, c *config, m *model.Model) error {
	traits := modelfile.Traits{Averaged: c.isAveraged(), Scaled: c.isScaled(), Neurons: m.Readout.Neurons(), MaxFeatures: c.maxFeatures}
	if c.kernel {
		traits.MaxRows = int(c.rowLimit())
	}
	if err := f.Check(traits); err != nil {
		return err
	}
	return m.Load(f)
}
