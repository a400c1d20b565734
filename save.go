package perceptron

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/perceptron/perceptron/internal/chain"
	"github.com/perceptron/perceptron/internal/label"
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
	f, c, err := open(data, perceptronFile, perceptronKind, p.config)
	if err != nil {
		return err
	}
	if f.Threshold == nil || len(f.Classes) > 0 {
		return modelfile.Invalid("a Perceptron must have a threshold and no classes")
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
	return saveLabelled(classifierFile[X, L](), c.config, c.labels, c.model)
}

// UnmarshalJSON replaces c, which may be a zero value, with a saved model, as
// [Perceptron.UnmarshalJSON] does. The file must have the same type of input,
// and labels of the same underlying type.
func (c *Classifier[X, L]) UnmarshalJSON(data []byte) error {
	if c == nil {
		return errNoModel
	}
	labels := new(label.Set[L])
	config, m, err := loadLabelled(data, classifierFile[X, L](), inputOf[X]().kind, c.config, labels,
		func(c *config) *model.Model { return newClassifierModel[X](c, labels) })
	if err == nil {
		*c = *newClassifier[X](config, labels, m)
	}
	return err
}

func taggerFile[L Label]() modelfile.Kind {
	kind := classifierFile[[]string, L]()
	kind.Model = modelfile.Tagger
	return kind
}

// MarshalJSON saves the model, as [Classifier.MarshalJSON] does.
func (t Tagger[L]) MarshalJSON() ([]byte, error) {
	if t.empty() {
		return nil, errNoModel
	}
	return saveLabelled(taggerFile[L](), t.config, t.labels, t.model)
}

// UnmarshalJSON replaces t, which may be a zero value, with a saved model, as [Classifier.UnmarshalJSON] does.
func (t *Tagger[L]) UnmarshalJSON(data []byte) error {
	if t == nil {
		return errNoModel
	}
	labels := new(label.Set[L])
	config, m, err := loadLabelled(data, taggerFile[L](), taggerKind, t.config, labels,
		func(c *config) *model.Model { return newTaggerModel(c, labels) })
	if err != nil {
		return err
	}
	if err := chain.CheckSize(0, 0, labels.Len()); err != nil {
		return modelfile.Invalid("%w", err)
	}
	*t = *newTagger(config, labels, m)
	return nil
}

func saveLabelled[L Label](kind modelfile.Kind, c *config, labels *label.Set[L], m *model.Model) ([]byte, error) {
	classes, err := labels.Save()
	if err != nil {
		return nil, err
	}
	return save(&modelfile.File{Kind: kind, Classes: classes}, c, m)
}

// loadLabelled fills an empty set of labels, and a model that build makes for them.
func loadLabelled[L Label](data []byte, file modelfile.Kind, kind modelKind, receiver *config, labels *label.Set[L], build func(*config) *model.Model) (*config, *model.Model, error) {
	f, c, err := open(data, file, kind, receiver)
	if err != nil {
		return nil, nil, err
	}
	if err := labels.Load(f.Classes); err != nil {
		return nil, nil, err
	}
	m := build(c)
	return c, m, load(f, c, m)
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
		saved("shard_count", unlessZero(c.shardCount), WithShardCount),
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

// open decodes a file, and applies its options, which checks them as a constructor
// would. Callbacks come from the receiver, which may be nil.
func open(data []byte, file modelfile.Kind, kind modelKind, receiver *config) (*modelfile.File, *config, error) {
	f, err := modelfile.Decode(data, file)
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
	c, err := newConfig(kind, opts)
	if err != nil {
		return nil, nil, modelfile.Invalid("%w", err)
	}
	return f, c, nil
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
