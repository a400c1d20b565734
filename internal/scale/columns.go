package scale

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/weights"
)

// Columns lets a model learn as if its dense columns were standardised.
//
// A step on the standardised row (x-centre)/spread is, in the caller's units, a
// step along (x-centre)/spread², with the bias moved to make up for the centre.
type Columns struct {
	statistics
	committed statistics // meaningful while changed
	changed   bool
	bias      float64 // 1, or 0 if there is none, and so no centring
	shrinks   []weights.Shrinkage
}

// statistics describes each column. Its slices are parts of one array.
type statistics struct {
	modelfile.Scale
	all          []float64
	centre, gain []float64 // gain is 1/spread², or 0 for a column that never varies
	squares      float64   // the mean size of a row
}

func newStatistics(width int) statistics {
	span := kernel.Pad(width)
	all := make([]float64, 6*span)
	part := func(i int) []float64 { return all[i*span:][:width] }
	return statistics{
		Scale: modelfile.Scale{Mean: part(0), Scatter: part(1), Low: part(2), High: part(3)},
		all:   all, centre: part(4), gain: part(5),
	}
}

func (s *statistics) copyFrom(other *statistics) {
	if len(s.Mean) != len(other.Mean) {
		*s = newStatistics(len(other.Mean))
	}
	s.Rows, s.squares = other.Rows, other.squares
	copy(s.all, other.all)
}

// NewColumns returns the scale of no rows. Only a model with a bias can be
// centred; without one, spread is measured from zero.
func NewColumns(bias Bias) *Columns { return &Columns{bias: bias(&modelfile.Size{})} }

// Observe implements [Scale]. The store must be dense.
func (c *Columns) Observe(rows feature.Rows, x *feature.Row, w weights.Store) bool {
	c.committed.copyFrom(&c.statistics)
	c.changed = true
	for i := range rows.Len() {
		if !rows.Read(i, x) {
			return false
		}
		if c.Rows == 0 {
			c.statistics = newStatistics(len(x.Values))
			copy(c.Mean, x.Values)
			copy(c.Low, x.Values)
			copy(c.High, x.Values)
		}
		c.Rows++
		kernel.Observe(c.Mean, c.Scatter, c.Low, c.High, x.Values, 1/float64(c.Rows))
	}
	c.derive()
	w.(*weights.Dense).Shrink(c.shrinkages())
	return true
}

// shrinkages lists the columns whose range and spread have both grown. A weight
// learned while its column looked narrow is too large once the column proves wide.
func (c *Columns) shrinkages() []weights.Shrinkage {
	old := &c.committed
	if kernel.Same(c.Low, old.Low) && kernel.Same(c.High, old.High) {
		return nil
	}
	c.shrinks = c.shrinks[:0]
	for j, gain := range old.gain {
		if (c.Low[j] < old.Low[j] || c.High[j] > old.High[j]) && c.gain[j] < gain {
			c.shrinks = append(c.shrinks, weights.Shrinkage{Column: j, Factor: math.Sqrt(c.gain[j] / gain), Centre: old.centre[j]})
		}
	}
	return c.shrinks
}

func (c *Columns) derive() {
	c.squares = kernel.Standardise(c.centre, c.gain, c.Mean, c.Scatter, c.Low, c.High, 1/float64(c.Rows), c.bias)
}

// Size implements [Scale].
func (c *Columns) Size() (squares, bias float64) { return c.squares, c.bias }

// Direct implements [Scale].
func (c *Columns) Direct(x *feature.Row, d *Direction) {
	n := len(x.Values)
	if len(d.scaled.Values) != n {
		d.Along, d.scaled.Values = &d.scaled, make([]float64, n, kernel.Pad(n))
	}
	d.Shift, d.squares = kernel.Direction(d.scaled.Values, x.Values, c.centre, c.gain)
}

// SizeOf implements [Scale].
func (c *Columns) SizeOf(d *Direction) float64 { return d.squares }

// Spread implements [Scale].
func (c *Columns) Spread(slot int) float64 {
	if c.gain[slot] == 0 {
		return 0
	}
	return 1 / math.Sqrt(c.gain[slot])
}

// Save implements [Scale].
func (c *Columns) Save(to *modelfile.Training) {
	if c.Rows > 0 {
		to.Scale = &c.Scale
	}
}

// Load implements [Scale].
func (c *Columns) Load(from *modelfile.Training) error {
	s := from.Scale
	if s == nil {
		return nil
	}
	c.statistics = newStatistics(len(s.Mean))
	c.Rows = s.Rows
	copy(c.Mean, s.Mean)
	copy(c.Scatter, s.Scatter)
	copy(c.Low, s.Low)
	copy(c.High, s.High)
	c.derive()
	if math.IsNaN(c.squares) {
		return modelfile.Invalid(`"scale" cannot describe any rows`)
	}
	return nil
}

// Clone implements [Scale].
func (c *Columns) Clone() Scale {
	clone := &Columns{bias: c.bias}
	clone.copyFrom(&c.statistics)
	return clone
}

// Commit implements [Scale].
func (c *Columns) Commit() { c.changed = false }

// Undo implements [Scale].
func (c *Columns) Undo() {
	if c.changed {
		c.copyFrom(&c.committed)
		c.changed = false
	}
}
