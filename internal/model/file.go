package model

import (
	"cmp"
	"encoding/json"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/scale"
)

// Saved is what a model predicts with, in a file.
type Saved struct {
	Classes []json.RawMessage `json:"classes,omitempty"` // which the caller writes and reads
	feature.Saved
	Gaps        gap.List       `json:"gaps,omitempty"`
	Neurons     []savedNeuron  `json:"neurons,omitempty"`
	Spans       *saved.Section `json:"spans,omitempty"`
	Calibration Calibration    `json:"calibration,omitzero"`
}

// Training is what a model needs besides to go on training, in a file.
type Training struct {
	Steps   uint64      `json:"steps"`
	Given   bool        `json:"given,omitempty"`
	Pruned  bool        `json:"pruned,omitempty"`
	Clock   *savedClock `json:"clock,omitempty"`
	Breadth int         `json:"breadth,omitempty"`
	scale.Saved
	Opening []gap.SavedEnds `json:"opening,omitempty"`
	savedCensus
	NarrowLead float64 `json:"narrow_lead,omitempty"`
	LastTrain  uint32  `json:"last_train,omitempty"`
	Lineage    Lineage `json:"lineage,omitzero"`
}

// Save returns the model's saved forms. They share memory with it, so they must be encoded before it changes.
func (m *Model) Save() (s Saved, t Training) {
	l := m.list()
	s = Saved{Neurons: m.saveNeurons(l), Calibration: m.Calibration}
	t = Training{Given: m.Given, Pruned: m.Pruned, savedCensus: m.saveCensus(), NarrowLead: m.NarrowLead, LastTrain: m.LastTrain, Lineage: *m.Lineage}
	m.Encoder.Save(&s.Saved, l.Slots)
	m.Readout.Save(&s)
	m.Clock.save(&t)
	m.Scale.Save(&t.Saved, l.Slots)
	if len(m.Gaps) > 0 {
		s.Gaps = m.Gaps.Moved(l.Positions())
	}
	if m.Opening != nil {
		t.Opening = m.Opening.Save(l.Slots)
	}
	return s, t
}

// Load is the inverse of [Model.Save], into a new model that has the file's options and labels. Each part
// checks its own form and takes it out, so that what is left over cannot belong to such a model.
// input names its input, for messages.
func (m *Model) Load(s *Saved, t *Training, input string) error {
	neurons := m.Readout.Neurons()
	if neurons == 0 && !s.IsEmpty() {
		return saved.Invalid("there are features but no classes")
	}
	if len(s.Neurons) != neurons {
		return saved.Invalid("there are %d neurons, want %d for %d classes", len(s.Neurons), neurons, len(s.Classes))
	}
	if err := cmp.Or(m.Readout.Load(s, t), m.Clock.load(t), m.loadCensus(t.savedCensus), t.checkPast()); err != nil {
		return err
	}
	slots, err := m.loadFeatures(s, input)
	if err != nil {
		return err
	}
	if err := m.loadScale(s, t, slots); err != nil || neurons == 0 {
		return err
	}
	m.Calibration, m.Given, m.Pruned, m.NarrowLead, m.LastTrain, m.Lineage = s.Calibration, t.Given, t.Pruned, t.NarrowLead, t.LastTrain, &t.Lineage
	m.Commit()
	return nil
}

// CheckLinks refuses a file that does not have so many links, or that has spans that nothing has taken.
func (s *Saved) CheckLinks(want int) error {
	switch {
	case s.Links != want:
		return saved.Invalid(`"links" is %d, want %d for this model`, s.Links, want)
	case !s.Spans.IsEmpty():
		return saved.Invalid(`"spans" must be those of a Tagger's labels`)
	}
	return nil
}

// CheckLabels refuses a model that has labels and has learned nothing, or the other way round.
func (t *Training) CheckLabels(labels int) error {
	if (t.Steps > 0 || t.Given) != (labels > 0) {
		return saved.Invalid("there are %d classes after %d steps", labels, t.Steps)
	}
	return nil
}

func (t *Training) checkPast() error {
	switch {
	case t.NarrowLead < 0:
		return saved.Invalid(`"narrow_lead" is negative`)
	case !t.Lineage.valid():
		return saved.Invalid(`"lineage" has too many stamps or none`)
	}
	return nil
}

// loadFeatures loads the features and their weights, and returns the slot for each position.
func (m *Model) loadFeatures(s *Saved, input string) (feature.Moves, error) {
	if len(s.Neurons) == 0 {
		return nil, nil
	}
	rest, isDense := feature.RestOfFile{Cost: m.slotCost(), Classes: len(s.Classes)}, s.Columns > 0 && s.Kernel == nil
	for _, n := range s.Neurons {
		rest.Weights += len(n.Weights)
	}
	slots, err := m.Encoder.Load(&s.Saved, rest)
	if err != nil {
		return nil, err
	}
	if s.Kernel != nil {
		return nil, saved.Invalid(`there is a "kernel", but that option is off`)
	}
	if !s.IsEmpty() {
		return nil, saved.Invalid("the features are not those of %s input", input)
	}
	for k, n := range s.Neurons {
		if problem := n.problem(slots.Count(m.Encoder), isDense, m.Clock.Averaged && s.Neurons[0].Lag != nil); problem != "" {
			return nil, saved.Invalid("neuron %d %s", k, problem)
		}
	}
	return slots, m.loadNeurons(s.Neurons, slots, rest.Weights)
}

// loadScale loads the scale, and the gaps that go with it.
func (m *Model) loadScale(s *Saved, t *Training, slots feature.Moves) (err error) {
	if len(s.Gaps)+len(t.Opening) > 0 && t.Columns == nil && t.Magnitudes == nil {
		return saved.Invalid(`there are "gaps" or an "opening", but the model has no scale`)
	}
	if t.Steps > 0 {
		err = m.Scale.Load(&t.Saved, scale.RestOfFile{Encoder: m.Encoder, Slots: slots, MayLackSize: len(s.Classes) == 0})
	}
	if t.Columns != nil || t.Magnitudes != nil || err == nil && t.Size != nil {
		return scale.Unsuited()
	}
	if err != nil {
		return err
	}
	isQuantity := func(position int) bool {
		return position >= 0 && position < slots.Count(m.Encoder) && m.Encoder.Role(slots.Of(position)) == feature.Quantity
	}
	if err := s.Gaps.Check(isQuantity); err != nil {
		return err
	}
	m.Gaps = s.Gaps.Moved(slots)
	if len(t.Opening) == 0 {
		return nil
	}
	m.Opening = new(gap.Opening)
	return m.Opening.Load(t.Opening, slots, isQuantity)
}
