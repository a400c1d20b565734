package perceptron

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/simd"
)

// An Option configures a model when it is built. A bad value, or an option that
// has no meaning for the model, is an [ErrOption] that names it. Of two options
// that conflict, the later wins.
type Option interface {
	apply(c *config) error
}

// A TrainOption configures training. Given to a constructor it is the default
// for later calls; given to Train it holds for that call.
type TrainOption interface {
	Option
	forTrain()
}

// optionGroups is a set of the groups of options that some kinds of model or of input refuse.
type optionGroups uint8

const (
	commonOptions optionGroups = 0

	neuronOptions optionGroups = 1 << iota
	vocabularyOptions
	kernelOptions
	validationOptions
	shardOptions
)

type option struct {
	name    string
	group   optionGroups
	problem string // what is wrong with its value, if anything
	set     func(*config)
}

func (o option) apply(c *config) error {
	switch {
	case o.group&(c.kind.refuses|c.input.refuses) != 0:
		return fmt.Errorf("%w: %s has no meaning for a %v", ErrOption, o.name, c.title())
	case o.problem != "":
		return fmt.Errorf("%w: %s: %s", ErrOption, o.name, o.problem)
	}
	o.set(c)
	return nil
}

type trainOption struct{ option }

func (trainOption) forTrain() {}

// want returns a complaint about a value, or "" if it is ok.
func want[T int | float64](ok bool, what string, value T) string {
	if ok && simd.IsFinite(float64(value)) {
		return ""
	}
	return fmt.Sprintf("want %s, got %v", what, value)
}

func unless(ok bool, problem string) string {
	if ok {
		return ""
	}
	return problem
}

// WithThreshold sets the score that a [Perceptron] must exceed to fire. The default is 0.
func WithThreshold(threshold float64) Option {
	return option{"WithThreshold", neuronOptions, want(true, "a finite number", threshold),
		func(c *config) { c.threshold = threshold }}
}

// WithBiasPadding says whether the model learns a bias, as if each row were
// padded with a constant 1. It is on by default. Turn it off for a boundary
// through the origin, or if the rows already hold such a column.
func WithBiasPadding(on bool) Option {
	return option{"WithBiasPadding", commonOptions, "", func(c *config) { c.padded = given(on) }}
}

// WithActivation sets the activation. The default is [Step]. A [Classifier] also
// takes [Sigmoid], which makes it softmax regression and gives it probabilities.
func WithActivation(a Activation) Option {
	o := option{"WithActivation(" + a.String() + ")", neuronOptions, unless(a.valid(), "no such activation"),
		func(c *config) { c.activation, c.custom = a, nil }}
	if a == Step || a == Sigmoid {
		o.group = commonOptions
	}
	return o
}

// WithActivationFunc gives a [Perceptron] an activation of your own, which takes
// the score less the threshold. It counts as smooth and allows any target. It
// should not fall as its input grows, and the default learning rate assumes a
// slope of at most 1. It runs only on the goroutine that called the model.
func WithActivationFunc(f func(float64) float64) Option {
	return option{"WithActivationFunc", neuronOptions, unless(f != nil, "the function is nil"),
		func(c *config) { c.activation, c.custom = Identity, f }}
}

// WithWeights starts a [Perceptron] from a copy of the given weights, one for
// each input, and from the given bias, which must be 0 without bias padding.
// The default is zeros.
func WithWeights(w []float64, bias float64) Option {
	start := append(slices.Clone(w), bias)
	return option{"WithWeights", neuronOptions, unless(simd.Finite(start), "a weight or the bias is NaN or infinite"),
		func(c *config) { c.start, c.randomStart = start, false }}
}

// WithRandomWeights starts a [Perceptron] from weights and a bias drawn from the
// standard normal distribution, as the seed decides.
func WithRandomWeights() Option {
	return option{"WithRandomWeights", neuronOptions, "", func(c *config) { c.start, c.randomStart = nil, true }}
}

// WithSeed sets the seed for shuffling, random weights and held-out rows. The
// default is 0, so runs repeat unless you change it.
func WithSeed(seed uint64) Option {
	return option{"WithSeed", commonOptions, "", func(c *config) { c.seed = seed }}
}

// WithAveraging says whether the model predicts with the average of its weights
// over time, the weights after row t counting in proportion to t². This is far
// steadier on noisy data. As a call starts, t is set back to at most 16,384, so
// that an old model follows a change within some thousands of rows. Averaging is
// on by default, except for a [Perceptron] with [Step] or [Sign], whose t is
// never set back unless it is scaled.
func WithAveraging(on bool) Option {
	return option{"WithAveraging", commonOptions, "", func(c *config) { c.averaged = given(on) }}
}

// WithScaling says whether the model learns as if each dense column or sparse
// feature had been standardised, in a way that resists wild values and follows
// lasting changes. The data is not touched, and weights are reported in its
// units. Scaling is on by default, except for a [Perceptron] with [Step] or
// [Sign], and for names, which have no size.
//
// A value that repeats exactly and lies far from the rest of its column, such as
// -9999, is taken for a gap. The model reads it as an ordinary value of that column,
// both when it learns and when it predicts.
func WithScaling(on bool) Option {
	return option{"WithScaling", commonOptions, "", func(c *config) { c.scaled = given(on) }}
}

// WithMargin makes a right answer that leads by no more than margin, in units of
// score, take a step as if the best wrong answer had been given. It does not
// count as a mistake. WithMargin(0) is scikit-learn's rule. It is for [Step] and
// [Sign] only. By default a [Perceptron] has no margin, and a [Classifier] takes
// one from the scale of its data.
func WithMargin(margin float64) Option {
	return option{"WithMargin", commonOptions, want(margin >= 0, "a finite number from 0 up", margin),
		func(c *config) { c.margin = given(margin) }}
}

// WithMaxFeatures caps the names, sparse indices or features of records that a [Classifier] learns,
// and so its memory. Where not all of a Train call's new features fit, it keeps the
// commonest. A full model ignores new ones until [Classifier.Prune] makes room. By
// default there is no cap.
func WithMaxFeatures(n int) Option {
	return option{"WithMaxFeatures", vocabularyOptions, want(n > 0, "1 or more", n), func(c *config) { c.maxFeatures = n }}
}

// WithKernel lets a [Classifier] of dense rows or records learn any boundary, such
// as that of XOR. It is the kernel perceptron: it keeps the rows on which it takes
// a step, and scores a row by its similarity to them.
//
// It is for [Step], learns no bias and has no need of scaling. Update and Correct are
// refused until it has had a Train, and as it has no weights by feature, so are
// Weights, Explain, SetWeights and Merge. Unlike any other model, it is saved with
// some of its training rows, whose values can be read from the file.
func WithKernel() Option {
	return option{"WithKernel", kernelOptions, "", func(c *config) { c.kind = &kernelKind }}
}

// WithMaxRows caps the rows that a classifier with [WithKernel] keeps, and so its
// memory and the time of a prediction. Once it is full, a step goes to the most
// similar kept row. The default is 20,000.
func WithMaxRows(n int) Option {
	return option{"WithMaxRows", kernelOptions, want(n > 0, "1 or more", n), func(c *config) { c.maxRows = n }}
}

// WithLearningRate sets the learning rate, which must be above 0. The default is
// 1 for [Step] and [Sign]. For smooth activations it comes from the scale of the
// data, falls as training goes on, and is lowered on any row that would
// otherwise overshoot its target.
func WithLearningRate(rate float64) TrainOption {
	return trainOption{option{"WithLearningRate", commonOptions, want(rate > 0, "a finite number above 0", rate),
		func(c *config) { c.rate = rate }}}
}

// WithShuffle says whether each epoch takes the rows in a new random order. It
// is on by default, except for a [Perceptron] with [Step] or [Sign].
func WithShuffle(on bool) TrainOption {
	return trainOption{option{"WithShuffle", commonOptions, "", func(c *config) { c.shuffle = given(on) }}}
}

// WithEpochs trains for exactly n epochs, and mistakes left over are no error.
// It replaces [WithMaxEpochs].
func WithEpochs(n int) TrainOption {
	return trainOption{option{"WithEpochs", commonOptions, want(n > 0, "1 or more", n),
		func(c *config) { c.epochs, c.maxEpochs = n, 0 }}}
}

// WithMaxEpochs trains until an epoch takes no step, or a smooth activation's
// loss levels off, but for at most n epochs. It replaces [WithEpochs]. The
// default depends on the model and the number of rows, as docs/training.md says.
func WithMaxEpochs(n int) TrainOption {
	return trainOption{option{"WithMaxEpochs", commonOptions, want(n > 0, "1 or more", n),
		func(c *config) { c.epochs, c.maxEpochs = 0, n }}}
}

// WithSnapshots says when a [Perceptron] records its weights in
// [History.Snapshots]. The default is [PerEpoch].
func WithSnapshots(mode SnapshotMode) TrainOption {
	return trainOption{option{"WithSnapshots", neuronOptions,
		want(mode.valid(), "PerEpoch, PerUpdate, PerSample or NoSnapshots", int(mode)),
		func(c *config) { c.snapshots = mode }}}
}

// WithProgress calls report after each epoch, on the goroutine that called
// Train. It may read, clone or save the model, but must not train it or change
// the rows. If it returns [ErrStop], training ends cleanly; Train returns any
// other error, wrapped. Either way the model keeps the epoch.
func WithProgress(report func(Progress) error) TrainOption {
	return trainOption{option{"WithProgress", commonOptions, unless(report != nil, "the function is nil"),
		func(c *config) { c.progress = report }}}
}

// WithSampleWeights multiplies each row's step by its weight. Weights must be 0
// or more, and not all 0. A row of weight 0 is left out altogether. Train and
// [CrossValidate] take this option, and a constructor does not.
//
// Where the margin or the rate comes from the data, only the ratios of the
// weights matter. A heavy row then takes several ordinary steps in an epoch in
// place of one huge one, and the few heaviest rows (one in 32, and at most 8)
// count for at most 8 times the heaviest of the others.
func WithSampleWeights(weights []float64) TrainOption {
	return trainOption{option{"WithSampleWeights", commonOptions, "", func(c *config) { c.sampleWeights = given(weights) }}}
}

// WithBalancedClasses weights the rows of a Train call so that each class among
// them counts the same in total, on top of any sample weights. For a
// [Perceptron] the classes are the two halves of the activation's range, so
// the range must have two ends.
//
// A model that was built or last trained with it stays balanced. Update weights a
// row by its class's share of recent rows, and Calibrate leaves the predictions as
// they are. A balanced Train that adds under a quarter to the model's rows, and no new class of
// over eight, weights them as Update does, and by default runs one epoch. Only the textbook
// kinds of model, which docs/training.md lists, take every Update at the same weight.
func WithBalancedClasses() TrainOption {
	return trainOption{option{"WithBalancedClasses", commonOptions, "", func(c *config) { c.balanced = true }}}
}

// WithValidation makes a [Classifier] hold out a fraction of each class's rows,
// above 0 and below 1. Training stops once the error on them, weighted as the
// rows are, has not fallen for five epochs, and
// the model keeps the epoch where it was least.
func WithValidation(fraction float64) TrainOption {
	return trainOption{option{"WithValidation", validationOptions,
		want(fraction > 0 && fraction < 1, "a fraction above 0 and below 1", fraction),
		func(c *config) { c.validation = fraction }}}
}

// WithShardCount tells a [Classifier] that the call sees one of n random shards of
// the rows, which [Classifier.Merge] will join. As each shard's steps then count
// for less, it divides the default margin by the square root of n, or with Sigmoid
// multiplies the default rate by that. The default is 1.
func WithShardCount(n int) TrainOption {
	return trainOption{option{"WithShardCount", shardOptions, want(n > 0, "1 or more", n), func(c *config) { c.shardCount = n }}}
}
