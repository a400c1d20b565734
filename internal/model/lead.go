package model

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

// A row's lead is how far its best class scores above the next. A model keeps the
// lead that all but a few of its rows exceed, as its NarrowLead. A change that moves
// scores by less than that can change only those few answers.

// narrowShare is the share of rows whose lead is below the narrow one.
const narrowShare = 0.03

// MeasureLeads takes rows that the model has just learned into its NarrowLead. r is room for scoring.
func (m *Model) MeasureLeads(rows feature.Rows, r *Reader) {
	const fewRows = 128
	n, seen := rows.Len(), m.Scale.Rows()
	if n > 1 && (n >= fewRows || 2*uint64(n) >= seen) {
		var leads []float64
		for _, i := range feature.SpreadOut(n, min(n, max(n/16, 256), 1024)) {
			leads = append(leads, m.lead(rows, i, r))
		}
		slices.Sort(leads)
		below := float64(narrowShare * float64(len(leads)))
		m.NarrowLead = leads[int(max(below-float64(1.5*math.Sqrt(below)), 0))] // on the safe side of the sample's error
		return
	}
	for i := range n { // every row at first, then one in 8, and at last one in 32
		if row := seen - uint64(i); row < fewRows || row%32 == 0 || row < 2048 && row%8 == 0 {
			m.followLead(m.lead(rows, i, r))
		}
	}
}

// followLead steps down for a narrower lead and up for a wider one, in the ratio that settles
// at the right share. So few rows are below the narrow lead that it would wander, and so it
// follows a lead that is some times as wide, and that as many times the rows are below.
func (m *Model) followLead(lead float64) {
	const pace, wider = 0.15, 4
	const share = wider * narrowShare
	switch {
	case m.NarrowLead == 0:
		m.NarrowLead = lead / (4 * wider)
	case lead/wider < m.NarrowLead:
		m.NarrowLead *= 1 - pace
	default:
		m.NarrowLead *= 1 + pace*share/(1-share)
	}
}

// lead returns a row's lead, or 0 if it has no finite score or the model has one class.
func (m *Model) lead(rows feature.Rows, i int, r *Reader) float64 {
	r.Fit(m)
	scores, err := m.Scores(rows, i, r)
	if err != nil || m.Readout.Len() == 1 {
		return 0
	}
	_, best, second := simd.Top(m.Unfold(scores), -1)
	return simd.PlainZero(min(best-second, math.MaxFloat64))
}
