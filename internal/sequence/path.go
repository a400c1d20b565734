package sequence

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/weights"
)

// FavourLabel adds an amount to a label's score at every token, through the links that lead to it.
func FavourLabel(m *model.Model, label int, amount float64) {
	for link, slot := range namesOf(m).Nameless() {
		if link != lastLink {
			c := m.Weights.Cell(label, int(slot))
			c.Value += amount
			m.Weights.Set(label, int(slot), c)
		}
	}
	m.Weights.Refit()
}

// A Reader is the memory that one goroutine needs to label sequences.
type Reader struct {
	lattice
	X      feature.Row
	links  *linkScores
	key    linksKey
	path   []uint16
	scored stretch // that was last scored
}

// A linksKey tells one state of a model's links from another.
type linksKey struct {
	edition, steps uint64
	view           weights.View
}

// ready gives the reader the links of a view of the model as it is now.
func (r *Reader) ready(m *model.Model, v weights.View) {
	key := linksKey{m.Edition(), m.Clock.Steps, v}
	if r.links != nil && r.key == key {
		return
	}
	if order := m.Readout.Sorted(); r.links == nil || len(r.links.Order) != len(order) {
		r.links = newLinkScores(order)
	}
	r.key, r.links.Order = key, m.Readout.Sorted()
	loadLinks(m, r.links, readoutOf(m).grammar, v)
}

// follow takes in a change to one link's weight for one label.
func (r *Reader) follow(m *model.Model, link, label int) {
	loadLink(m, r.links, readoutOf(m).grammar, r.key.view, link, label)
}

func loadLinks(m *model.Model, links *linkScores, g grammar, v weights.View) {
	for link := range namesOf(m).Nameless() {
		for label := range links.Order {
			loadLink(m, links, g, v, link, label)
		}
	}
}

func loadLink(m *model.Model, links *linkScores, g grammar, v weights.View, link, label int) {
	scoreOf := func(earlier, later int) float64 {
		if !g.Allows(readoutOf(m).Labels, earlier, later) {
			return math.Inf(-1)
		}
		return m.Weights.Cell(label, int(namesOf(m).Nameless()[link])).In(v)
	}
	switch link {
	case firstLink:
		links.First[label] = scoreOf(noLabel, label)
	case lastLink:
		links.Last[label] = scoreOf(label, noLabel)
	default:
		links.Set(link-afterLink, label, scoreOf(link-afterLink, label))
	}
}

// A stretch is the tokens from Start up to End, and the labels on either side of them, which may be noLabel.
type stretch struct{ Start, End, Before, After int }

// whole returns the stretch that is all of a sequence of so many tokens.
func whole(tokens int) stretch { return stretch{0, tokens, noLabel, noLabel} }

// score works out each label's score for a stretch of one or more tokens.
func (r *Reader) score(ctx context.Context, m *model.Model, tokens feature.Rows, s stretch) error {
	r.scored = s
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

// appendBest appends the best path through the stretch that was last scored. If the
// grammar allows none, as for one token where every span has two, it does without that.
func (r *Reader) appendBest(ctx context.Context, m *model.Model, path []uint16) ([]uint16, error) {
	links := r.links.Between(r.scored.Before, r.scored.After)
	longer, ok := r.Search(ctx, &links, path)
	if !ok && len(readoutOf(m).grammar) > 0 {
		free := newLinkScores(links.Order)
		loadLinks(m, free, nil, r.key.view)
		links = free.Between(r.scored.Before, r.scored.After)
		longer, ok = r.Search(ctx, &links, path)
	}
	if !ok {
		return path, cmp.Or(fault.Stopped(ctx), errPathOverflows)
	}
	return longer, nil
}

// appendPath appends the labels that a view of the weights gives a stretch of tokens.
func (r *Reader) appendPath(ctx context.Context, m *model.Model, v weights.View, path []uint16, tokens feature.Rows, s stretch) ([]uint16, error) {
	if s.Start == s.End {
		return path, nil
	}
	r.ready(m, v)
	if err := r.score(ctx, m, tokens, s); err != nil {
		return path, err
	}
	return r.appendBest(ctx, m, path)
}

// Label returns the labels that a model gives the tokens of a sequence, in the reader's memory.
func (r *Reader) Label(m *model.Model, sequence int, tokens [][]string) (path []uint16, err error) {
	if err := checkSize(sequence, len(tokens), m.Readout.Neurons()); err != nil {
		return nil, err
	}
	r.path, err = r.appendPath(context.Background(), m, m.Clock.Shown(), r.path[:0], namesOf(m).Rows(tokens), whole(len(tokens)))
	if err != nil {
		return nil, fmt.Errorf("%w: sequence %d", err, sequence)
	}
	return r.path, nil
}
