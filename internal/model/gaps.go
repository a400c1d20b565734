package model

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// ObserveScaled is [Model.Observe] for a model that is scaled, and so keeps a list of gaps. x is room for a row.
func (m *Model) ObserveScaled(s *scale.Survey, x *feature.Row) error {
	rows := s.Rows.Rows
	before := m.Scale.Rows()
	if uint64(rows.Len()) > before { // so the scale knows too little to notice a gap
		m.Gaps.Search(rows)
	}
	if err := m.Observe(s); err != nil {
		return err
	}
	switch {
	case m.Scale.Rows() >= gap.Searched:
		m.Opening = nil
	case rows.Len() == 1 || before > 0: // as a first Train has been searched
		m.searchOpening(rows, x)
	}
	m.Gaps.Follow(m.Scale.Bulk)
	m.followNewUnits()
	if f, ok := m.Encoder.(follower); ok {
		f.AgreeWith(m.Scale, m.Gaps, rows.Len())
	}
	return nil
}

// A follower is an encoder that follows the usual values of its quantities itself.
type follower interface {
	AgreeWith(s scale.Scale, gaps gap.List, rows int)
}

func (m *Model) searchOpening(rows feature.Rows, x *feature.Row) {
	if m.Opening == nil {
		m.Opening = new(gap.Opening)
	}
	for i := range rows.Len() {
		rows.Read(i, x)
		m.Opening.Search(x, m.Encoder.Len(), &m.Gaps, m.Scale.Restart)
	}
}

// followNewUnits restarts the columns whose gaps have proved to be their values. Each changes the
// biases, so they go in the encoder's order, which unlike that of slots is the same in a loaded model.
func (m *Model) followNewUnits() {
	spreads := m.Gaps.DropUsurpers(m.Scale.Rows())
	if len(spreads) == 0 {
		return
	}
	isChanged := func(slot int) bool { return spreads[slot].Width > 0 }
	for _, slot := range m.Encoder.List(isChanged) {
		if spread := spreads[int(slot)]; spread.Width > 0 {
			m.changeUnit(int(slot), spread.Middle, spread.Width)
		}
	}
}

// changeUnit gives a column a wider bulk, and shrinks its weights to match.
func (m *Model) changeUnit(slot int, middle, width float64) {
	centre, _ := m.Scale.Standard(slot)
	if _, old := m.Scale.Bulk(slot); old < width {
		weights.Shrink(m.Weights, slot, scale.Shrinkage(old, width), centre)
		m.Weights.Refit()
	}
	m.Scale.Restart(slot, middle, width)
}

// LeanGaps places the fills by the observed rows of a Train.
func (m *Model) LeanGaps(rows feature.Rows, classes []uint16, quantities []float64) {
	targets := gap.Targets{Classes: classes, ClassCount: m.Readout.Len(), Quantities: quantities}
	m.Gaps.Lean(rows, m.Scale.Rows(), targets, m.Scale.Bulk)
	m.followNewUnits()
}

// ScoresIfGapped returns the scores of the first of some rows, if it holds a gap and they are finite. Otherwise it returns nil.
func (m *Model) ScoresIfGapped(rows feature.Rows, r *Reader) []float64 {
	if len(m.Gaps) == 0 || !rows.Read(0, &r.X) {
		return nil
	}
	m.Gaps.Fill(&r.X)
	if len(r.X.Gaps) == 0 {
		return nil
	}
	r.Fit(m)
	scores, _ := m.Scores(rows, 0, r) // which are nil after an error
	return scores
}

// NudgeGaps moves the fills of a row that has just been learned, towards where the model would
// have missed it by less. It cannot be undone. x is room for the row.
func (m *Model) NudgeGaps(rows feature.Rows, x *feature.Row, miss gap.Miss) {
	rows.Read(0, x)
	m.Gaps.Nudge(x, m.Scale.Rows(), miss, m.Scale.Bulk)
}
