package modelfile

import (
	"slices"

	"github.com/perceptron/perceptron/internal/lineage"
)

// Training is what the model has gathered about its rows.
type Training struct {
	Steps      uint64      `json:"steps"`
	Given      bool        `json:"given,omitempty"` // the model started from weights that it did not learn
	Pruned     bool        `json:"pruned,omitempty"`
	Clock      *Clock      `json:"clock,omitempty"`
	Breadth    int         `json:"breadth,omitempty"`
	Size       *Size       `json:"size,omitempty"`
	Columns    *Columns    `json:"columns,omitempty"`
	Magnitudes *Magnitudes `json:"magnitudes,omitempty"`
	Opening    []Ends      `json:"opening,omitempty"`

	ClassRows  Numbers         `json:"class_rows,omitempty"` // how many rows each class has had
	Balance    Numbers         `json:"balance,omitempty"`    // the same for recent rows, if the model is balanced
	HeldBack   []HeldBack      `json:"held_back,omitempty"`
	NarrowLead float64         `json:"narrow_lead,omitempty"`
	LastTrain  uint32          `json:"last_train,omitempty"` // a digest of its rows
	Lineage    lineage.Lineage `json:"lineage,omitzero"`

	Scale *scaleV1 `json:"scale,omitempty"` // only until it is migrated
}

// HeldBack is how far a new class is still lowered, and how many rows it has had.
type HeldBack struct {
	Class   int     `json:"class"`
	LogOdds float64 `json:"log_odds"`
	Rows    float64 `json:"rows"`
}

// Clock is the state of a clock that has been set back.
type Clock struct {
	Time   uint64  `json:"time"`
	Factor float64 `json:"factor"`
}

// Size is the size of the rows that a model has been given.
type Size struct {
	Rows    uint64  `json:"rows"`
	NonZero uint64  `json:"non_zero"`
	Squares float64 `json:"squares"`
}

// Columns describes dense rows. Each list is a field of simd.Tracks, with a value for each column.
type Columns struct {
	Rows     uint64   `json:"rows"`
	Median   Numbers  `json:"median,omitempty"`
	Width    Numbers  `json:"width,omitempty"`
	Pace     Numbers  `json:"pace,omitempty"`
	Mean     Numbers  `json:"mean,omitempty"`
	Variance Numbers  `json:"variance,omitempty"`
	Anchor   Numbers  `json:"anchor,omitempty"`
	Suspect  Suspects `json:"suspect,omitempty"`
}

// Lists returns the lists of statistics, in their order.
func (c *Columns) Lists() []*Numbers {
	return []*Numbers{&c.Median, &c.Width, &c.Pace, &c.Mean, &c.Variance, &c.Anchor}
}

// Magnitudes describes sparse rows. Each list has a value for each feature in At.
type Magnitudes struct {
	Common    float64  `json:"common"`
	At        []uint32 `json:"at,omitempty"`
	Count     Numbers  `json:"count,omitempty"`
	Magnitude Numbers  `json:"magnitude,omitempty"`
	Median    Numbers  `json:"median,omitempty"`
	Width     Numbers  `json:"width,omitempty"`
	Anchor    Numbers  `json:"anchor,omitempty"`
	Suspect   Suspects `json:"suspect,omitempty"`
}

// Suspects has what each feature remembers of its latest far values. Those past its end remember none.
type Suspects []uint32

// Append appends the suspect of the nth feature, counted from 0. Zeros at the end are left out.
func (s Suspects) Append(n int, suspect float64) Suspects {
	if suspect == 0 {
		return s
	}
	return append(append(s, make(Suspects, n-len(s))...), uint32(suspect))
}

// Lists returns the lists of statistics, in their order.
func (m *Magnitudes) Lists() []*Numbers {
	return []*Numbers{&m.Count, &m.Magnitude, &m.Median, &m.Width, &m.Anchor}
}

// mostSteps is far past any real count of rows, and leaves room to go on counting.
const mostSteps = 1 << 60

func (f *File) checkTraining(scaled bool) error {
	t := f.Training
	trained, size := t.Steps > 0, t.Size
	byColumn, byMagnitude := scaled && f.Input != Sparse, scaled && f.Input == Sparse
	sizeless := scaled && f.dense()
	switch {
	case t.Steps > mostSteps:
		return Invalid(`"steps" is too large`)
	case t.Breadth < 0:
		return Invalid(`"breadth" is negative`)
	case t.Clock != nil && (t.Clock.Time == 0 || t.Clock.Time > t.Steps || t.Clock.Factor < 0x1p-64 || t.Clock.Factor > 0x1p400):
		return Invalid(`"clock" cannot be that of %d steps`, t.Steps)
	case f.Model != Perceptron && (trained || t.Given) != (len(f.Classes) > 0):
		return Invalid("there are %d classes after %d steps", len(f.Classes), t.Steps)
	case (t.Columns != nil) != (byColumn && trained), (t.Magnitudes != nil) != (byMagnitude && trained):
		return Invalid("there must be a scale that suits the input if scaling is on and the model has taken steps, and only then")
	case size == nil && f.Model != Perceptron && !sizeless && trained:
		return Invalid(`"size" is missing`)
	case size == nil:
	case !trained || sizeless || size.Rows == 0 || max(size.Rows, size.NonZero) > mostSteps,
		size.Squares < 0 || size.Squares > 0 && size.NonZero == 0:
		return Invalid(`"size" cannot describe this model's rows`)
	}
	if t.Columns != nil {
		return t.Columns.check(f.Columns + len(f.Quantities()))
	}
	if t.Magnitudes != nil {
		return t.Magnitudes.check(f.Len())
	}
	return nil
}

// checkPast checks what a model remembers of its calls.
func (f *File) checkPast() error {
	t, classes := f.Training, len(f.Classes)
	if f.Model == Perceptron {
		classes = 2
	}
	switch {
	case len(t.ClassRows) != 0 && len(t.ClassRows) != classes, len(t.Balance) != 0 && len(t.Balance) != len(t.ClassRows),
		!within(0, mostSteps, t.ClassRows, t.Balance):
		return Invalid(`"class_rows" and "balance" must have a count for each class`)
	case slices.ContainsFunc(t.HeldBack, func(h HeldBack) bool {
		return h.Class < 0 || h.Class >= len(t.ClassRows) || classes < 2 || !within(-1000, 0, Numbers{h.LogOdds}) || h.Rows != 0 && h.Rows < 1
	}):
		return Invalid(`"held_back" is out of range`)
	case t.NarrowLead < 0:
		return Invalid(`"narrow_lead" is negative`)
	case !t.Lineage.Valid():
		return Invalid(`"lineage" is too long`)
	}
	return nil
}

// largest is more than any value that can be squared, or the distance between two.
const largest = 0x1p504

func (c *Columns) check(n int) error {
	if !haveLength(n, c.Median, c.Width, c.Pace, c.Mean, c.Variance, c.Anchor) || len(c.Suspect) > n {
		return Invalid("the scale must describe %d columns", n)
	}
	if c.Rows == 0 || c.Rows > mostSteps || !within(0, 0.5, c.Pace) || !within(0, largest, c.Width, c.Anchor) ||
		!within(-largest, largest, c.Median, c.Mean) || !within(0, largest*largest*4, c.Variance) {
		return Invalid("the scale cannot describe any rows")
	}
	return nil
}

func (m *Magnitudes) check(features int) error {
	n := len(m.At)
	if !haveLength(n, m.Count, m.Magnitude, m.Median, m.Width, m.Anchor) || len(m.Suspect) > n || !positions(m.At, features) {
		return Invalid(`"magnitudes" must have lists of one length, for positions that are in order and in range`)
	}
	if !within(0, largest, m.Width, Numbers{m.Common}) || !within(0x1p-500, largest, m.Magnitude) || !within(0x1p-600, largest, m.Anchor) ||
		!within(1, mostSteps, m.Count) || !within(-largest, largest, m.Median) {
		return Invalid(`"magnitudes" cannot describe any rows`)
	}
	return nil
}

func haveLength(n int, lists ...Numbers) bool {
	return !slices.ContainsFunc(lists, func(list Numbers) bool { return len(list) != n })
}

func within(low, high float64, lists ...Numbers) bool {
	return !slices.ContainsFunc(lists, func(list Numbers) bool {
		return slices.ContainsFunc(list, func(v float64) bool { return !(low <= v && v <= high) })
	})
}
