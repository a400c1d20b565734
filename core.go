package perceptron

import (
	"fmt"
	"strings"
	"sync"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// A core is what every model is: its options, what it has learned, and the labels of its
// classes, of which a Perceptron has none. The public types are thin layers over it. Its
// methods are in the files of the calls that they serve.
type core[X Input, L Label] struct {
	config *config
	model  *model.Model
	labels *label.Set[L]

	updater *updater[X] // made by the first call that needs one
	readers *sync.Pool  // of *reader[X], or of a Tagger's *sequence.Reader
}

// newCore returns a model that has the given labels, and has learned nothing.
func newCore[X Input, L Label](c *config, labels *label.Set[L]) core[X, L] {
	planes, bias := weights.ValueOnly, scale.NoBias
	if c.isAveraged() {
		planes = weights.ValueAndLag
	}
	if c.isPadded() {
		bias = c.kind.bias
	}
	p := model.Parts{Encoder: c.input.encoder(feature.Limit(c.maxFeatures)), Weights: c.input.weights(planes), Clock: model.NewClock(c.isAveraged())}
	if c.isScaled() {
		p.Scale = c.input.scale(bias)
	} else {
		p.Scale = scale.NewUnscaled(bias)
	}
	c.kind.plug(c, &p, labels)
	return coreOf[X](c, model.New(p), labels)
}

func coreOf[X Input, L Label](c *config, m *model.Model, labels *label.Set[L]) core[X, L] {
	return core[X, L]{config: c, model: m, labels: labels, readers: new(sync.Pool)}
}

func (c *core[X, L]) clone() core[X, L] {
	labels := c.labels.Clone()
	return coreOf[X](c.config, c.model.Clone(labels), labels)
}

// replace makes c the model that build returns, unless that fails or c is in the middle of a change.
func (c *core[X, L]) replace(build func() (core[X, L], error)) error {
	return c.model.Transact(func() error {
		next, err := build()
		if err == nil {
			*c = next
		}
		return err
	})
}

// rowsOf presents the caller's rows to the model.
func (c *core[X, L]) rowsOf(x []X) feature.Rows {
	return c.config.kind.space.Present(c.model, c.inputRows(x))
}

func (c *core[X, L]) inputRows(x []X) feature.Rows {
	return c.config.kind.space.Input(c.model).(feature.EncoderOf[X]).Rows(x)
}

func (c *core[X, L]) bind(o *oneRow[X]) {
	o.input = c.inputRows(o.row[:])
	o.rows = c.config.kind.space.Present(c.model, o.input)
}

// A reader is what one goroutine needs to score one row.
type reader[X Input] struct {
	oneRow[X]
	model.Reader
	sorted, shifts []float64
	best           []int
}

// borrow returns a reader that holds x.
func (c *core[X, L]) borrow(x X) *reader[X] {
	r, ok := c.readers.Get().(*reader[X])
	if !ok {
		r = new(reader[X])
		c.bind(&r.oneRow)
	}
	r.Fit(c.model)
	r.load(x)
	return r
}

func (c *core[X, L]) giveBack(r *reader[X]) {
	r.unload()
	c.readers.Put(r)
}

func (c *core[X, L]) checkHasClasses() error {
	if c.labels.Len() == 0 {
		return fmt.Errorf("%w: the %s has no classes yet; call Train or Update first", ErrNotTrained, strings.ToLower(c.config.kind.name))
	}
	return nil
}

// classes returns the labels, sorted.
func (c *core[X, L]) classes() []L { return pick(c.labels.Labels(), c.labels.Sorted()) }

// describe lists the first classes, and counts the features that have a weight.
func (c *core[X, L]) describe() string {
	const most = 8
	var shown []string
	for _, class := range c.classes()[:min(c.labels.Len(), most)] {
		shown = append(shown, label.Show(class))
	}
	list := fmt.Sprint(shown)
	if c.labels.Len() > most {
		list += fmt.Sprintf(" and %d more", c.labels.Len()-most)
	}
	return fmt.Sprintf("classes %s, %d %s", list, c.model.UsedFeatures(), c.config.kind.unit)
}

func pick[T any, N uint16 | uint32](from []T, numbers []N) []T {
	picked := make([]T, len(numbers))
	for i, n := range numbers {
		picked[i] = from[n]
	}
	return picked
}
