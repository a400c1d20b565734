package model

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/chain"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/span"
	"github.com/perceptron/perceptron/internal/weights"
)

// Tags is the readout of a Tagger: a neuron for each label.
type Tags struct {
	TextLabels
}

// TextLabels is labels that may be strings.
type TextLabels interface {
	Labels
	// Text returns a label if it is a string, and otherwise "".
	Text(number int) string
}

// Neurons implements [Readout].
func (t Tags) Neurons() int { return t.Len() }

// Lead implements [Readout].
func (Tags) Lead(gap float64) float64 { return gap }

// Grow implements [Readout].
func (Tags) Grow(w weights.Store, s weights.Shape) weights.Store { return w.Grow(s) }

// FavourLabel adds an amount to a label's score at every token, through the links that lead to it.
func (m *Model) FavourLabel(label int, amount float64) {
	for link, slot := range m.Encoder.(*feature.Tokens).Links() {
		if link != feature.LastLink {
			c := m.Weights.Cell(label, int(slot))
			c.Value += amount
			m.Weights.Set(label, int(slot), c)
		}
	}
	m.Weights.Refit()
}

// A PathReader is the space that one goroutine needs to label sequences.
type PathReader struct {
	chain.Lattice
	X       feature.Row
	links   *chain.Links
	key     linksKey
	stretch Stretch // that was last scored
}

// A linksKey tells one state of a model's links from another.
type linksKey struct {
	edition, steps uint64
	view           weights.View
}

// LoadLinks readies the reader for a view of the model as it is now.
func (r *PathReader) LoadLinks(m *Model, v weights.View) {
	key := linksKey{m.edition, m.Clock.Steps, v}
	if r.links != nil && r.key == key {
		return
	}
	if order := m.Readout.Sorted(); r.links == nil || len(r.links.Order) != len(order) {
		r.links = chain.NewLinks(order)
	}
	r.key, r.links.Order = key, m.Readout.Sorted()
	m.loadLinks(r.links, m.Grammar, v)
}

// LoadLink follows a change to one link's weight for one label.
func (r *PathReader) LoadLink(m *Model, link, label int) {
	m.loadLink(r.links, m.Grammar, r.key.view, link, label)
}

func (m *Model) loadLinks(links *chain.Links, g span.Grammar, v weights.View) {
	for link := range m.Encoder.(*feature.Tokens).Links() {
		for label := range links.Order {
			m.loadLink(links, g, v, link, label)
		}
	}
}

func (m *Model) loadLink(links *chain.Links, g span.Grammar, v weights.View, link, label int) {
	scoreOf := func(earlier, later int) float64 {
		if !g.Allows(m.Readout.(Tags).TextLabels, earlier, later) {
			return math.Inf(-1)
		}
		return m.Weights.Cell(label, int(m.Encoder.(*feature.Tokens).Links()[link])).In(v)
	}
	switch link {
	case feature.FirstLink:
		links.First[label] = scoreOf(span.None, label)
	case feature.LastLink:
		links.Last[label] = scoreOf(label, span.None)
	default:
		links.Set(link-feature.AfterLink, label, scoreOf(link-feature.AfterLink, label))
	}
}

// A Stretch is the tokens from Start up to End, and the labels on either side of them, which may be [span.None].
type Stretch struct{ Start, End, Before, After int }

// Whole returns the stretch that is all of a sequence of so many tokens.
func Whole(tokens int) Stretch { return Stretch{0, tokens, span.None, span.None} }

// Score scores a stretch of one or more tokens.
func (r *PathReader) Score(ctx context.Context, m *Model, tokens feature.Rows, s Stretch) error {
	r.stretch = s
	labels := len(r.links.Order)
	r.Reset(s.End-s.Start, labels)
	watch := fault.NewWatch(ctx)
	for i := s.Start; i < s.End; i++ {
		tokens.Read(i, &r.X)
		if !m.Weights.Exact(r.key.view, &r.X.Entries, r.Scores(i-s.Start)) {
			return errPathOverflows
		}
		if err := watch.After(len(r.X.Slots) + labels); err != nil {
			return err
		}
	}
	return nil
}

var errPathOverflows = fmt.Errorf("%w: the score of a sequence overflows", fault.ErrNotFinite)

// AppendBest appends the best path through the stretch that was last scored. If the
// grammar allows none, as for one token where every span has two, it does without that.
func (r *PathReader) AppendBest(ctx context.Context, m *Model, path []uint16) ([]uint16, error) {
	links := r.links.Between(r.stretch.Before, r.stretch.After)
	longer, ok := r.Search(ctx, &links, path)
	if !ok && len(m.Grammar) > 0 {
		free := chain.NewLinks(links.Order)
		m.loadLinks(free, nil, r.key.view)
		links = free.Between(r.stretch.Before, r.stretch.After)
		longer, ok = r.Search(ctx, &links, path)
	}
	if !ok {
		return path, cmp.Or(fault.Stopped(ctx), errPathOverflows)
	}
	return longer, nil
}

// AppendPath appends the labels that a view of the weights gives a stretch of tokens.
func (r *PathReader) AppendPath(ctx context.Context, m *Model, v weights.View, path []uint16, tokens feature.Rows, s Stretch) ([]uint16, error) {
	if s.Start == s.End {
		return path, nil
	}
	r.LoadLinks(m, v)
	if err := r.Score(ctx, m, tokens, s); err != nil {
		return path, err
	}
	return r.AppendBest(ctx, m, path)
}
