// Package sequence is the Tagger: the structured perceptron (Collins, 2002), which labels all the tokens of a sequence together.
//
// A token is a row of names. Besides those, the model has features that no row lists, the links:
// the weight of one for a label scores that label at the start, at the end, or after another label.
// Where labels mark spans, a grammar forbids the orders that training has not shown.
//
// [NewReadout] plugs into a model of named input. A [Batch] teaches such a model, and a [Reader] predicts with it.
package sequence

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/weights"
)

// The links, in their order among a model's nameless features.
const (
	firstLink = iota // at the first token
	lastLink         // at the last
	afterLink        // plus a label: at the token after one that has it
)

// linksFor returns how many links so many labels have.
func linksFor(labels int) int {
	if labels == 0 {
		return 0
	}
	return afterLink + labels
}

func namesOf(m *model.Model) *feature.Named { return m.Encoder.(*feature.Named) }

// A readout has a neuron for each label, and knows their grammar.
type readout struct {
	model.Labels
	grammar, committed grammar
	tags               []tag // room for those of the labels
}

// NewReadout returns the readout of a Tagger.
func NewReadout(labels model.Labels) model.Readout { return &readout{Labels: labels} }

func readoutOf(m *model.Model) *readout { return m.Readout.(*readout) }

func (r *readout) Neurons() int { return r.Len() }
func (*readout) IsPair() bool   { return false }

func (*readout) Grow(w weights.Store, s weights.Shape) weights.Store { return w.Grow(s) }

func (r *readout) Save(to *model.Saved) { to.Spans = saved.List(r.grammar) }

func (r *readout) Load(from *model.Saved, t *model.Training) (err error) {
	r.grammar, err = saved.Read[grammar](from.Spans)
	switch tooMany := checkSize(0, 0, r.Len()); {
	case err != nil:
		return err
	case tooMany != nil:
		return saved.Invalid("%w", tooMany)
	case len(t.ClassRows) > 0:
		return saved.Invalid(`a Tagger has no "class_rows"`)
	case len(r.grammar) == r.Len():
		from.Spans = nil
	}
	return cmp.Or(from.CheckLinks(linksFor(r.Len())), from.Calibration.Check(0), t.CheckLabels(r.Len()))
}

func (r *readout) With(labels model.Labels) model.Readout {
	return &readout{Labels: labels, grammar: slices.Clone(r.grammar), committed: slices.Clone(r.grammar)}
}

func (r *readout) Commit() {
	r.Labels.Commit()
	r.committed = append(r.committed[:0], r.grammar...)
}

func (r *readout) Undo() {
	r.Labels.Undo()
	r.grammar = append(r.grammar[:0], r.committed...)
}
