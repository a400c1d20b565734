package fit

import "slices"

// A tuning is the numbers that the rule uses for one job.
type tuning struct {
	rate float64
	// reach, unless 0, caps the rate times a row's squared norm, so that no
	// step carries the output past the target.
	reach      float64
	biasSquare float64
	margin     float64 // what a lead must exceed; for two classes, half the gap between them
	hasMargin  bool
}

// marginRows is the default margin, as a multiple of what one step on an
// ordinary row adds to that row's score.
const marginRows = 4

func (m *Model) tune(job *Job) (t tuning) {
	squares, bias := m.size()
	t.rate, t.biasSquare = job.Rate, bias
	switch {
	case t.rate != 0:
	case m.Smooth == nil:
		t.rate = 1
	default:
		// An ordinary row goes half way to its target, and the heaviest sample
		// counts as an ordinary one.
		if t.reach = 1 / m.Slope; job.Weights != nil {
			t.reach /= slices.Max(job.Weights)
		}
		t.rate = t.reach / (2 * max(squares+bias, 0x1p-1000))
	}

	if m.Classes == 1 {
		return t // no rival to lead
	}
	t.hasMargin, t.margin = m.MarginKind != NoMargin, m.Margin
	if m.MarginKind == DataMargin {
		t.margin = marginRows * t.rate * job.meanWeight() * (squares + bias)
	}
	if m.Classes == 2 {
		t.margin /= 2
	}
	return t
}
