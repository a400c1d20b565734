package perceptron

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// A modelKind is a set of the kinds of model.
type modelKind uint8

const (
	perceptronKind modelKind = 1 << iota
	denseKind                // a Classifier of dense input
	sparseKind               // of sparse input
	namedKind                // of named input
	recordKind               // of records
	taggerKind

	classifierKind = denseKind | sparseKind | namedKind | recordKind
	anyKind        = perceptronKind | classifierKind | taggerKind
)

func (k modelKind) String() string {
	switch k {
	case denseKind:
		return "Classifier of dense input"
	case sparseKind:
		return "Classifier of sparse input"
	case namedKind:
		return "Classifier of named input"
	case recordKind:
		return "Classifier of records"
	case taggerKind:
		return "Tagger"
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

func defaultConfig(kind modelKind) *config { return &config{kind: kind, space: learn.Linear{}} }

// newConfig applies a constructor's options.
func newConfig(kind modelKind, opts []Option) (*config, error) {
	c := defaultConfig(kind)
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
	case c.scaled.value && c.hasNames():
		return fmt.Errorf("%w: WithScaling(true) has no meaning for a %v", ErrOption, c.kind)
	case c.kernel && (c.activation != Step || c.scaled.value || c.padded.value):
		return fmt.Errorf("%w: WithKernel is for Step, with no scaling and no bias padding", ErrOption)
	case c.kind == taggerKind && (c.padded.value || c.balanced || c.activation != Step):
		return fmt.Errorf("%w: a Tagger has Step, no bias padding and no balanced classes", ErrOption)
	case c.kernel && c.shardCount > 0:
		return c.checkLinear("WithShardCount")
	case c.maxRows > 0 && !c.kernel:
		return fmt.Errorf("%w: WithMaxRows has no meaning without WithKernel", ErrOption)
	case c.balanced && (c.activation == ReLU || c.activation == Identity):
		return fmt.Errorf("%w: WithBalancedClasses needs classes, which %s does not give", ErrOption, c.activationName())
	}
	return nil
}

// checkLinear refuses a call that needs a weight for each feature, if there is a kernel.
func (c *config) checkLinear(call string) error {
	if c.kernel {
		return fmt.Errorf("%w: %s has no meaning with WithKernel, whose weights are for kept rows and not for features", ErrOption, call)
	}
	return nil
}

func (c *config) activationName() string {
	if c.custom != nil {
		return "a custom activation"
	}
	return c.activation.String()
}

// weightedRows checks any sample weights, and lists the rows whose weight is not 0.
// It returns nil if that is all of them.
func (c *config) weightedRows(rows int) ([]uint32, error) {
	if !c.sampleWeights.set {
		return nil, nil
	}
	all := c.sampleWeights.value
	if len(all) != rows {
		return nil, fmt.Errorf("%w: WithSampleWeights has %d weights for %d rows (%w)", ErrOption, len(all), rows, ErrShape)
	}
	for i, w := range all {
		if w < 0 || !simd.IsFinite(w) {
			return nil, fmt.Errorf("%w: WithSampleWeights: row %d has weight %v, want a finite number from 0 up", ErrOption, i, w)
		}
	}
	switch {
	case slices.Max(all) == 0:
		return nil, fmt.Errorf("%w: WithSampleWeights: every weight is 0", ErrOption)
	case slices.Min(all) > 0:
		return nil, nil
	}
	return slices.DeleteFunc(feature.UpTo(rows), func(row uint32) bool { return all[row] == 0 }), nil
}

// isTextbook reports whether averaging, scaling and shuffling are off by default.
func (c *config) isTextbook() bool { return c.kind == perceptronKind && !c.activation.smooth() }

// isPinned reports whether the model is of a kind whose learning may never change, as CHANGELOG.md promises.
func (c *config) isPinned() bool {
	return !c.isScaled() && (c.isTextbook() || c.kind&classifierKind != 0 && !c.kernel && !c.isAveraged() && c.margin.set)
}

func (c *config) isAveraged() bool { return c.averaged.or(!c.isTextbook()) }
func (c *config) isShuffled() bool { return c.shuffle.or(!c.isTextbook()) }
func (c *config) isScaled() bool {
	return c.scaled.or(!c.isTextbook() && !c.hasNames() && !c.kernel)
}
func (c *config) isPadded() bool { return c.padded.or(!c.kernel && c.kind != taggerKind) }
func (c *config) hasNames() bool { return c.kind&(namedKind|taggerKind) != 0 }

// mayHaveBias reports whether the model has biases. A kernel learns none, but may be given them.
func (c *config) mayHaveBias() bool { return c.isPadded() || c.kernel }

// observe takes rows into a model's scale, if anything depends on their size. The
// textbook perceptron makes no pass before its first epoch. x is space for a row.
func (c *config) observe(m *model.Model, s *scale.Survey, x *feature.Row) error {
	switch {
	case c.isScaled():
		return m.ObserveScaled(s, x)
	case c.kind != perceptronKind || c.activation.smooth() && c.rate == 0:
		return m.Observe(s)
	}
	return nil
}

// tunesItself reports whether the margin or the rate comes from the data.
func (c *config) tunesItself() bool {
	if c.activation.smooth() {
		return c.rate == 0
	}
	return c.kind != perceptronKind && !c.margin.set
}

// forget sets a model's clock back as a call starts, so that the last few
// thousand rows make most of its average, however many it has seen. The textbook
// perceptron's average is that of its whole life.
func (c *config) forget(m *model.Model) {
	if !c.isTextbook() || c.isScaled() {
		m.Clock.SetBack(1 << 14)
	}
}

func (c *config) limit() feature.Limit { return feature.Limit(c.maxFeatures) }

func (c *config) rowLimit() feature.Limit { return feature.Limit(cmp.Or(c.maxRows, 20_000)) }

func (c *config) planes() weights.Planes {
	if c.isAveraged() {
		return weights.ValueAndLag
	}
	return weights.ValueOnly
}

// scale returns a scale for a model that, if it is padded, has the given bias.
func (c *config) scale(bias scale.Bias, scaled func(scale.Bias) scale.Scale) scale.Scale {
	if !c.isPadded() {
		bias = scale.NoBias
	}
	if !c.isScaled() {
		return scale.NewTally(bias)
	}
	return scaled(bias)
}

func (c *config) settings(m *model.Model, w learn.Watcher) learn.Settings {
	boost := math.Sqrt(float64(max(c.shardCount, 1))) // as merging divides each shard's steps
	s := learn.Settings{Rule: rule, Space: c.space, Rate: c.rate, Boost: boost, Watcher: w}
	s.Margin = learn.DataMargin(func() float64 {
		if c.kernel { // where a row's weight grows by at most 1 an epoch
			return 0.5 * float64(kernelEpochs(m.Scale.Rows()))
		}
		if c.kind == taggerKind {
			return 2
		}
		return 4 / boost
	})
	if c.margin.set {
		s.Margin = learn.FixedMargin(c.margin.value)
	} else if c.kind == perceptronKind {
		s.Margin = learn.NoMargin
	}
	return s
}

// ordinaryStep returns what a step of Step's adds to the score of a row of mean size.
func (c *config) ordinaryStep(m *model.Model) float64 {
	squares, bias := m.Scale.Size()
	return cmp.Or(c.rate, 1) * (squares + bias)
}

func (c *config) order() train.Order {
	if c.isShuffled() {
		return train.Shuffled(c.seed)
	}
	return train.AsGiven
}

// length returns how many epochs to run, for a model that has observed the call's rows.
func (c *config) length(m *model.Model) train.Length {
	rows := m.Scale.Rows()
	switch {
	case c.epochs > 0:
		return train.Length{Least: c.epochs, Most: c.epochs}
	case c.maxEpochs > 0:
		return train.Length{Most: c.maxEpochs}
	case c.kind == perceptronKind:
		return train.Length{Most: 1000}
	}
	most := 10
	switch {
	case c.validation > 0:
		most = 100
	case c.kernel:
		most = kernelEpochs(rows)
	case c.kind == recordKind && rows < 10_000: // whose rarer categories come up only a few times
		most = 20
	}
	if !isEstablished(m) && (!c.kernel || rows < 40) { // ten epochs are too few steps to get anywhere
		most = max(most, min(100_000/int(rows*rows), 1000))
	}
	return train.Length{Most: most}
}

// isEstablished reports whether a model knows more than a few rows could teach it.
func isEstablished(m *model.Model) bool { return m.Given || m.Scale.Rows() >= 100 }

// kernelEpochs falls as the rows grow, since each epoch compares every row with every kept one.
func kernelEpochs(rows uint64) int { return int(min(max(160_000/max(rows, 1), 3), 10)) }
