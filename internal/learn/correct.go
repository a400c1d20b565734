package learn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Correction is the least change after which one example's class leads every other,
// under the shown weights and under the running ones. It is the passive-aggressive
// update of Crammer and others (2006), with all rivals at once.
type Correction struct {
	Space Space
	Lead  float64
	Guard Guard // or nil, to take any correction
	// RareBoost, unless it is 0, multiplies the change along features that few rows of a table have.
	RareBoost float64
}

// ErrTooAlike reports a correction that its guard forbids.
var ErrTooAlike = fmt.Errorf("%w: the row looks too much like others, and correcting it would change many other answers; "+
	"use Update or Train to learn from it, or give it a feature of its own", fault.ErrTarget)

// Apply corrects the first example.
func (c Correction) Apply(m *model.Model, e *Examples) error {
	r, direction := new(model.Reader), new(scale.Direction)
	r.Fit(m)
	if !e.Rows.Read(0, &r.X) {
		return e.Rows.Check(0)
	}
	if err := c.Space.Direct(m, e.Rows, 0, &r.X, true, direction); err != nil {
		return err
	}
	e.Rows.Read(0, &r.X) // again, as the row may have become a feature
	change := c.sparingChange(m, direction.Along)
	gain, class := gainOf(&change, r), int(e.Classes[0])

	// With an age of 0 a change moves the average too, and with the present age it does not.
	for i, view := range []weights.View{m.Clock.Shown(), weights.Running} {
		if !m.Weights.Exact(view, &r.X.Entries, r.Scores) {
			return cmp.Or(e.Rows.Check(0), Overflowed())
		}
		scores := m.Unfold(r.Scores)
		// A lead that is lost in rounding would be none.
		steps := leastMoves(scores, class, max(c.Lead, 0x1p-30*max(slices.Max(scores), -slices.Min(scores))))
		for k, move := range steps {
			steps[k] = 0
			if gain > 0 {
				steps[k] = move / gain
			}
		}
		if i == 0 && c.Guard != nil && c.Guard.Forbids(m, &change, &r.X.Entries, steps) {
			return ErrTooAlike
		}
		change.Steps = nil
		for k, step := range steps {
			if neuron, sign := m.NeuronOf(k); step != 0 && sign > 0 {
				change.Steps = append(change.Steps, weights.Step{Neuron: neuron, Size: step})
			}
		}
		m.Weights.Add(&change)
		change.Age = m.Clock.Age()
	}
	if !m.Weights.Finite() {
		return Overflowed()
	}
	if m.IsBlank(&r.X) { // so the change was to the biases, which must now answer for it
		m.Calibration = m.Calibration.WithoutBlank()
	}
	if got, err := m.Classify(e.Rows, 0, r); err != nil || got != class {
		return cmp.Or(err, fmt.Errorf("%w: the row has no feature that the model can change, and the model has no bias", fault.ErrShape))
	}
	return nil
}

// sparingChange returns a change in the direction x, but with less of the features
// that many classes have a weight for. Those are in many other rows, which
// a correction should leave alone.
func (c Correction) sparingChange(m *model.Model, x *simd.Entries) weights.Change {
	var entries []weights.Entry
	isRare := rareIn(m, x)
	rarity := func(slot int) float64 {
		entries = m.Weights.AppendEntries(entries[:0], slot)
		if c.RareBoost > 0 && isRare(slot) {
			return c.RareBoost / float64(1+len(entries))
		}
		return 1 / float64(1+len(entries))
	}
	_, bias := m.Scale.Size()
	change := weights.Change{
		Direction: &simd.Entries{Slots: x.Slots, Values: slices.Clone(x.Values)},
		BiasInput: bias / float64(1+m.Weights.Shape().Neurons),
	}
	for i := range change.Direction.Values {
		centre, _ := m.Scale.Standard(x.Slot(i))
		change.Direction.Values[i] *= rarity(x.Slot(i))
		change.BiasInput -= float64(change.Direction.Values[i] * centre)
	}
	return change
}

// gainOf returns what a step of 1 adds to the score of the reader's row, in which a feature may be repeated.
func gainOf(c *weights.Change, r *model.Reader) float64 {
	bySlot := make(map[int]float64, len(r.X.Values))
	for i, v := range c.Direction.Values {
		bySlot[c.Direction.Slot(i)] += v
	}
	gain := 0.0
	for i, v := range r.X.Values {
		gain += float64(bySlot[r.X.Slot(i)] * v)
	}
	return gain + c.BiasInput
}

// leastMoves returns the changes of score, of least squares, that give a class the
// given lead. The rivals above some level come down to it, by as much in all as the class goes up.
func leastMoves(scores []float64, class int, lead float64) []float64 {
	rivals := slices.Delete(slices.Clone(scores), class, class+1)
	slices.Sort(rivals)
	total, count := scores[class]-lead, 1.0
	for _, score := range slices.Backward(rivals) {
		if score <= total/count {
			break
		}
		total, count = total+score, count+1
	}
	moves := make([]float64, len(scores))
	if count == 1 {
		return moves
	}
	level := total / count
	for k, score := range scores {
		moves[k] = min(level-score, 0)
	}
	moves[class] = level + lead - scores[class]
	return moves
}
