package perceptron

import (
	"cmp"
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
)

// isTextbook reports whether averaging, scaling and shuffling are off by default.
func (c *config) isTextbook() bool { return c.kind.isLone && !c.activation.smooth() }

// isPinned reports whether the model is one whose learning may never change, as CHANGELOG.md promises.
func (c *config) isPinned() bool {
	return !c.isScaled() && c.kind.isPinned != nil && c.kind.isPinned(c)
}

func (c *config) isAveraged() bool { return c.averaged.or(!c.isTextbook()) }
func (c *config) isShuffled() bool { return c.shuffle.or(!c.isTextbook()) }
func (c *config) isPadded() bool   { return c.padded.or(!c.kind.unpadded) }
func (c *config) isScaled() bool {
	return c.scaled.or(!c.isTextbook() && c.input.scale != nil && !c.kind.unscaled)
}

func (c *config) mayHaveBias() bool { return c.isPadded() || c.kind.takesBias }

// tunesItself reports whether the margin or the rate comes from the data.
func (c *config) tunesItself() bool {
	if c.activation.smooth() {
		return c.rate == 0
	}
	return c.kind.margin != nil && !c.margin.set
}

// boost returns what makes up for a merge, which divides each shard's steps.
func (c *config) boost() float64 { return math.Sqrt(float64(max(c.shardCount, 1))) }

func (c *config) settings(m *model.Model, w learn.Watcher) learn.Settings {
	s := learn.Settings{Rule: rule, Space: c.kind.space, Rate: c.rate, Margin: learn.NoMargin, Boost: c.boost(), Watcher: w}
	if c.margin.set {
		s.Margin = learn.FixedMargin(c.margin.value)
	} else if c.kind.margin != nil {
		s.Margin = learn.DataMargin(func() float64 { return c.kind.margin(c, m.Scale.Rows()) })
	}
	return s
}

// ordinaryStep returns what a step of Step's adds to the score of a row of mean size.
func (c *config) ordinaryStep(m *model.Model) float64 {
	squares, bias := m.Scale.Size()
	return cmp.Or(c.rate, 1) * (squares + bias)
}

func (c *config) order() learn.Order {
	if c.isShuffled() {
		return learn.Shuffled(c.seed)
	}
	return learn.AsGiven
}

// length returns how many epochs to run, for a model that has observed the call's rows.
func (c *config) length(m *model.Model) learn.Length {
	switch {
	case c.epochs > 0:
		return learn.Length{Least: c.epochs, Most: c.epochs}
	case c.maxEpochs > 0:
		return learn.Length{Most: c.maxEpochs}
	}
	return learn.Length{Most: c.kind.epochs(c, m)}
}

// establishedRows is how many it takes for a model to know more than a few rows could teach it.
const establishedRows = 100

// forget sets a model's clock back as a call starts, so that the last few
// thousand rows make most of its average, however many it has seen. The textbook
// perceptron's average is that of its whole life.
func (c *config) forget(m *model.Model) {
	if !c.isTextbook() || c.isScaled() {
		m.Clock.SetBack(1 << 14)
	}
}

// observe takes rows into a model's scale, if anything depends on their size. The
// textbook perceptron makes no pass before its first epoch. x is room for a row.
func (c *config) observe(m *model.Model, s *scale.Survey, x *feature.Row) error {
	switch {
	case c.isScaled():
		return m.ObserveScaled(s, x)
	case !c.kind.isLone || c.tunesItself():
		return m.Observe(s)
	}
	return nil
}
