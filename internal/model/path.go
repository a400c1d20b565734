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

// A PathReader is the space that one goroutine needs to label sequences.
type PathReader struct {
	chain.Lattice
	X     feature.Row
	links *chain.Links
	key   linksKey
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
	for link := range m.Encoder.(*feature.Tokens).Links() {
		for label := range r.links.Order {
			r.LoadLink(m, link, label)
		}
	}
}

// LoadLink follows a change to one link's weight for one label.
func (r *PathReader) LoadLink(m *Model, link, label int) {
	score := m.Weights.Cell(label, int(m.Encoder.(*feature.Tokens).Links()[link])).In(r.key.view)
	tags, before := m.Readout.(Tags), ""
	if link >= feature.AfterLink {
		before = tags.Text(link - feature.AfterLink)
	}
	if link != feature.LastLink && !m.StrayInside && span.IsStray(before, tags.Text(label)) {
		score = math.Inf(-1)
	}
	switch link {
	case feature.FirstLink:
		r.links.First[label] = score
	case feature.LastLink:
		r.links.Last[label] = score
	default:
		r.links.Set(link-feature.AfterLink, label, score)
	}
}

// Score scores the tokens from start up to end, which must be one or more.
func (r *PathReader) Score(ctx context.Context, m *Model, tokens feature.Rows, start, end int) error {
	labels := len(r.links.Order)
	r.Reset(end-start, labels)
	watch := fault.NewWatch(ctx)
	for i := start; i < end; i++ {
		tokens.Read(i, &r.X)
		if !m.Weights.Exact(r.key.view, &r.X.Entries, r.Scores(i-start)) {
			return errPathOverflows
		}
		if err := watch.After(len(r.X.Slots) + labels); err != nil {
			return err
		}
	}
	return nil
}

var errPathOverflows = fmt.Errorf("%w: the score of a sequence overflows", fault.ErrNotFinite)

// AppendBest appends the best path through the tokens that were last scored.
func (r *PathReader) AppendBest(ctx context.Context, path []uint16) ([]uint16, error) {
	path, ok := r.Search(ctx, r.links, path)
	if !ok {
		return path, cmp.Or(fault.Stopped(ctx), errPathOverflows)
	}
	return path, nil
}

// AppendPath appends the labels that the shown weights give the tokens from start up to end.
func (r *PathReader) AppendPath(ctx context.Context, m *Model, path []uint16, tokens feature.Rows, start, end int) ([]uint16, error) {
	if start == end {
		return path, nil
	}
	r.LoadLinks(m, m.Clock.Shown())
	if err := r.Score(ctx, m, tokens, start, end); err != nil {
		return path, err
	}
	return r.AppendBest(ctx, path)
}
