// Package model holds everything that training changes, in one transaction, and reads rows with it.
// It also saves, prunes and merges a model, by asking each part to do its share.
//
// A model has five main parts. The encoder gives features their slots, the weights
// score them, and the readout turns scores into classes. The scale describes the
// rows so far, and the clock counts them. The running weights are those that the
// rule changes; the shown weights predict, and are their average if one is kept.
package model

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// Parts is the whole state of a model. Each part can commit and undo its own
// changes, whatever the others do, and a change may also put a new part in the
// place of an old one.
type Parts struct {
	Encoder feature.Encoder
	Weights weights.Store
	Readout Readout
	Scale   scale.Scale
	Clock   Clock
	Gaps    gap.List
	Opening *gap.Opening // nil unless the first rows are still coming, in small calls

	Threshold   float64 // that a lone neuron's score must exceed to fire
	Calibration Calibration
	Given       bool    // the model started from weights that it did not learn
	Pruned      bool    // so a feature that has no weight may be a common one
	Balanced    bool    // it was last trained with its classes weighed evenly
	NarrowLead  float64 // see [Model.MeasureLeads]; 0 if it is not known
	LastTrain   uint32  // a digest of the rows of its last Train
}

// A Model is parts that change together. Any number of goroutines may read it
// while none changes it.
type Model struct {
	Parts
	Census  Census
	Lineage *Lineage

	stamp     stamp // of the change under way
	committed Parts
	changing  bool
	edition   uint64 // counts commits and undos
}

// A stamp is what the next commit adds to the lineage, if it is due.
type stamp struct {
	cause  Cause
	digest feature.Digest
	due    bool
}

// Edition returns a number that changes with every commit and every undo.
func (m *Model) Edition() uint64 { return m.edition }

// Stamp notes the change under way, for the lineage.
func (m *Model) Stamp(cause Cause, digest feature.Digest) { m.stamp = stamp{cause, digest, true} }

// New returns a model of the given parts.
func New(p Parts) *Model {
	m := &Model{Parts: p, Lineage: new(Lineage)}
	m.Commit()
	return m
}

// Clone returns a copy that shares nothing. The caller supplies the copy of the labels.
func (m *Model) Clone(labels Labels) *Model {
	return m.moved(labels, m.Encoder.Clone(), nil, m.Weights.Clone())
}

// moved returns a copy that has another encoder, to whose slots the features have moved, and weights for those.
func (m *Model) moved(labels Labels, e feature.Encoder, moves feature.Moves, w weights.Store) *Model {
	p := m.Parts
	p.Encoder, p.Weights, p.Readout, p.Scale = e, w, p.Readout.With(labels), p.Scale.Moved(moves)
	p.Gaps, p.Calibration = p.Gaps.Moved(moves), p.Calibration.Clone()
	if p.Opening != nil {
		p.Opening = p.Opening.Moved(moves)
	}
	moved := New(p)
	moved.Census.counts, moved.Lineage = m.Census.counts.Clone(), m.Lineage.Clone()
	return moved
}

// Transact runs change, and commits what it did. If it fails or panics, all that
// it has not itself committed is undone.
func (m *Model) Transact(change func() error) error {
	if err := m.CheckIdle(); err != nil {
		return err
	}
	m.changing = true
	succeeded := false
	defer func() {
		if !succeeded {
			m.Undo()
		}
		m.changing = false
	}()
	if err := change(); err != nil {
		return err
	}
	m.Commit()
	succeeded = true
	return nil
}

// CheckIdle refuses a change to a model that is in the middle of another. A nil model is idle.
func (m *Model) CheckIdle() error {
	if m != nil && m.changing {
		return errors.New("perceptron: the model is already being trained; a callback may read it but not change it")
	}
	return nil
}

// Commit makes the present state the one that [Model.Undo] returns to.
func (m *Model) Commit() {
	m.Encoder.Commit()
	m.Weights.Commit()
	m.Readout.Commit()
	m.Scale.Commit()
	if m.Opening != nil {
		m.Opening.Commit()
	}
	m.Census.counts.Commit()
	if m.stamp.due {
		m.Lineage.Add(m.stamp.cause, m.stamp.digest)
		m.stamp.due = false
	}
	m.Clock.keepInRange(m.Weights)
	m.committed = m.Parts
	m.edition++
}

// Undo returns to the last commit.
func (m *Model) Undo() {
	m.Parts = m.committed
	m.edition++
	m.Encoder.Undo()
	m.Weights.Undo()
	m.Readout.Undo()
	m.Scale.Undo()
	m.Census.counts.Undo()
	m.stamp.due = false
	if m.Opening != nil {
		m.Opening.Undo()
	}
}

// Admit gives slots to the new features of rows, and weights to those and to
// any new classes.
func (m *Model) Admit(ctx context.Context, rows feature.Rows) error {
	if err := rows.Admit(ctx, m.slotCost()); err != nil {
		return err
	}
	if err := fault.Stopped(ctx); err != nil {
		return err
	}
	return m.Grow()
}

// Grow gives weights to any new features and classes.
func (m *Model) Grow() error {
	shape := weights.Shape{Neurons: m.Readout.Neurons(), Features: m.Encoder.Len()}
	if shape == m.Weights.Shape() {
		return nil
	}
	if err := CheckShape(shape); err != nil {
		return err
	}
	m.Weights = m.Readout.Grow(m.Weights, shape)
	return nil
}

func (m *Model) slotCost() feature.Cost {
	return feature.Cost(m.Readout.Neurons() * int(m.Weights.Planes()))
}

// CheckShape refuses a shape that is past the limit on weights.
func CheckShape(s weights.Shape) error {
	if s.Features > weights.Max/s.Neurons {
		return fmt.Errorf("%w: %d features times %d weight vectors is past the limit of %d weights",
			fault.ErrTooLarge, s.Features, s.Neurons, weights.Max)
	}
	return nil
}

// Observe takes admitted rows into the scale.
func (m *Model) Observe(s *scale.Survey) error {
	s.Rows.Gaps, s.Weights, s.Given = &m.Gaps, m.Weights, m.Given
	err := m.Scale.Observe(s)
	if err != nil && errors.Is(err, scale.ErrUnmeasured) {
		return whyUnmeasured(s.Rows.Rows)
	}
	return err
}

// whyUnmeasured finds why rows could not be measured.
func whyUnmeasured(rows feature.Rows) error {
	var x feature.Row
	row, largest := 0, 0.0
	for i := range rows.Len() {
		if err := rows.Check(i); err != nil {
			return err
		}
		rows.Read(i, &x)
		for _, v := range x.Values {
			if math.Abs(v) > math.Abs(largest) {
				row, largest = i, v
			}
		}
	}
	return fault.Errorf("%w: the squares of the values overflow: row %d holds %g; use larger units",
		fault.ErrDiverged, fault.Row(row), largest)
}
