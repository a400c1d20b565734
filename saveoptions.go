package perceptron

import (
	"slices"

	"github.com/perceptron/perceptron/internal/modelfile"
)

// customName stands in a file for an activation that is the user's own.
const customName = "Func"

// file returns what both kinds of model save.
func (k *core[X]) file(kind modelfile.Kind) *modelfile.File {
	o := &modelfile.Options{
		BiasPadding: k.padded, Averaging: k.model.Averaged, Scaling: k.model.Scaled,
		Shuffle: k.shuffle.or(k.refined()), Seed: k.seed, MaxFeatures: k.maxFeatures,
		LearningRate: k.rate, MaxEpochs: k.epochs, BalancedClasses: k.balanced, Validation: k.validation,
	}
	if k.margin.set {
		o.Margin = &k.margin.value
	}
	if k.allEpochs {
		o.Epochs, o.MaxEpochs = k.epochs, 0
	}
	if k.kind == perceptronKind {
		o.Snapshots = snapshotModes[k.snapshots]
	}
	f := &modelfile.File{Kind: kind, Activation: k.activation.String(), Options: o}
	if k.custom != nil {
		f.Activation = customName
	}
	f.Store(k.model, &k.schema)
	return f
}

// open decodes a file, and returns the options that rebuild its model, so that
// a constructor checks them. Callbacks come from k, which may be nil.
func (k *core[X]) open(data []byte, kind modelfile.Kind) (*modelfile.File, []Option, error) {
	f, err := modelfile.Decode(data, kind)
	if err != nil {
		return nil, nil, err
	}
	var receiver config
	if k != nil {
		receiver = k.config
	}
	activation, err := activationNamed(f.Activation, receiver.custom)
	if err != nil {
		return nil, nil, err
	}
	o := f.Options
	if o.Epochs != 0 && o.MaxEpochs != 0 {
		return nil, nil, modelfile.Invalid(`the options have both "epochs" and "max_epochs"`)
	}
	opts := []Option{
		activation, WithBiasPadding(o.BiasPadding), WithAveraging(o.Averaging), WithScaling(o.Scaling),
		WithShuffle(o.Shuffle), WithSeed(o.Seed),
	}
	if o.Margin != nil {
		opts = append(opts, WithMargin(*o.Margin))
	}
	for _, maybe := range []optional[Option]{
		{WithMaxFeatures(o.MaxFeatures), o.MaxFeatures != 0},
		{WithLearningRate(o.LearningRate), o.LearningRate != 0},
		{WithEpochs(o.Epochs), o.Epochs != 0},
		{WithMaxEpochs(o.MaxEpochs), o.MaxEpochs != 0},
		{WithSnapshots(SnapshotMode(slices.Index(snapshotModes[:], o.Snapshots))), o.Snapshots != ""},
		{WithBalancedClasses(), o.BalancedClasses},
		{WithValidation(o.Validation), o.Validation != 0},
		{WithProgress(receiver.progress), receiver.progress != nil},
	} {
		if maybe.set {
			opts = append(opts, maybe.value)
		}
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
