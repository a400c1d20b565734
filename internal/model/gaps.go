package model

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/scale"
)

// ObserveScaled is [Model.Observe] for a model that is scaled, and so keeps a list of gaps. x is space for a row.
func (m *Model) ObserveScaled(s *scale.Survey, x *feature.Row) error {
	rows := s.Rows.Rows
	if uint64(rows.Len()) > m.Scale.Rows() { // so the scale knows too little to notice a gap
		m.Gaps.Search(rows)
	}
	if err := m.Observe(s); err != nil {
		return err
	}
	switch {
	case m.Scale.Rows() >= gap.Searched:
		m.Opening = nil
	case rows.Len() == 1:
		if m.Opening == nil {
			m.Opening = new(gap.Opening)
		}
		rows.Read(0, x)
		m.Opening.Search(x, m.Encoder.Len(), &m.Gaps, m.Scale.Restart)
	}
	if len(m.Gaps) > 0 {
		m.followGaps()
	}
	return nil
}

func (m *Model) followGaps() {
	m.Gaps.Follow(m.Scale.Bulk)
	// An encoder of records follows usual values of its own, and takes a gap for a value.
	if e, ok := m.Encoder.(interface{ SetUsual(int, float64, float64) }); ok {
		for _, g := range m.Gaps {
			middle, width := m.Scale.Bulk(g.Slot)
			e.SetUsual(g.Slot, middle, width)
		}
	}
}
