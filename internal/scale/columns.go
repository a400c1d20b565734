package scale

import (
	"math"
	"slices"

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
	spare   statistics // the committed ones while changed; otherwise only memory
	changed bool
	bias    float64 // 1, or 0 if there is none, and so no centring
}

type statistics struct {
	width     int
	slots     []uint32 // by column, unless a column is its own slot
	rows      uint64
	tracks    []kernel.Tracks
	standards []kernel.Standard
	squares   float64 // the mean size of a row
}

func newStatistics(width int) statistics {
	blocks := kernel.Pad(width) / kernel.Width
	return statistics{width: width, tracks: make([]kernel.Tracks, blocks), standards: make([]kernel.Standard, blocks)}
}

// NewColumns returns the scale of no rows. Only a model with a bias can be
// centred; without one, spread is measured from zero.
func NewColumns(bias Bias) *Columns { return &Columns{bias: bias(&modelfile.Size{})} }

// Rows implements [Scale].
func (c *Columns) Rows() uint64 { return c.rows }

// Observe implements [Scale]. It must not come twice between commits.
func (c *Columns) Observe(s *Survey) error { return c.observe(s, s.Rows.Size(), nil) }

// observe takes in the first values of each row, which belong to the given slots.
// With none given, a column is its own slot.
func (c *Columns) observe(s *Survey, width int, slots []uint32) error {
	if c.spare.width != width {
		c.spare = newStatistics(width)
	}
	c.statistics, c.spare, c.changed = c.spare, c.statistics, true
	c.slots = append(c.slots[:0], slots...)
	old := &c.spare
	from, count := old.tracks, float64(min(old.rows, memory))
	started := old.width == width
	err := s.each(func(x *feature.Row) bool {
		if width == 0 {
			return true
		}
		if !started {
			from, started = c.start(old, x.Values[:width]), true
		}
		count++
		squares := kernel.Track(c.tracks, from, x.Values[:width], 1/count)
		from = c.tracks
		return squares <= mostSquares
	})
	if err != nil {
		return err
	}
	c.rows = old.rows + uint64(s.Rows.Len())
	var outgrown float64
	c.squares, outgrown = kernel.Standardise(c.standards, c.tracks, c.bias, min(1, float64(s.Rows.Len())*anchorPace))
	if outgrown > 0 {
		c.shrink(s, old)
	}
	return nil
}

// start readies the tracks for a row that has new columns.
func (c *Columns) start(old *statistics, x []float64) []kernel.Tracks {
	clear(c.tracks)
	copy(c.tracks, old.tracks)
	for j := old.width; j < len(x); j++ {
		t, i, v := &c.tracks[j/kernel.Width], j%kernel.Width, x[j]+0
		t.Median[i], t.Last[i], t.Mean[i], t.Pace[i] = v, v, v, kernel.FirstPace
	}
	return c.tracks
}

func (c *Columns) slot(column int) int {
	if len(c.slots) == 0 {
		return column
	}
	return int(c.slots[column])
}

// shrink lessens the weights on each column that has outgrown its anchor.
func (c *Columns) shrink(s *Survey, old *statistics) {
	for j := range c.width {
		b, i, anchor := j/kernel.Width, j%kernel.Width, 0.0
		if j < old.width {
			anchor = old.tracks[b].Anchor[i]
		}
		if extent := c.tracks[b].Extent(i, c.bias); extent > mostGrowth*anchor {
			c.tracks[b].Anchor[i] = extent
			if anchor > 0 && s.mayShrink(float64(old.rows)) {
				weights.Shrink(s.Weights, c.slot(j), shrinkage(anchor, extent), old.standards[b].Centre[i])
			}
		}
	}
	s.Weights.Refit()
}

// Size implements [Scale].
func (c *Columns) Size() (squares, bias float64) { return c.squares, c.bias }

// Direct implements [Scale].
func (c *Columns) Direct(x *feature.Row, d *Direction) {
	n := len(x.Values)
	if len(d.scaled.Values) != n {
		d.Along, d.scaled.Values = &d.scaled, make([]float64, n, kernel.Pad(n))
	}
	d.Shift, d.squares = kernel.Direction(d.scaled.Values, x.Values, c.standards)
}

// Standards returns how to standardise each column. The memory is the scale's own.
func (c *Columns) Standards() []kernel.Standard { return c.standards }

// SizeOf implements [Scale].
func (c *Columns) SizeOf(d *Direction) float64 { return d.squares }

// Standard implements [Scale].
func (c *Columns) Standard(slot int) (centre, spread float64) {
	if slot >= c.width { // as when weights were given, and no row has come yet
		return 0, 1
	}
	s, i := &c.standards[slot/kernel.Width], slot%kernel.Width
	if s.Gain[i] == 0 {
		return s.Centre[i], 0
	}
	return s.Centre[i], 1 / math.Sqrt(s.Gain[i])
}

// Describes implements [Scale].
func (c *Columns) Describes(int) bool { return true }

// statisticsOf returns a column's statistics, in the order of [modelfile.Columns.Lists].
func (c *Columns) statisticsOf(j int) [7]*float64 {
	t, i := &c.tracks[j/kernel.Width], j%kernel.Width
	return [...]*float64{&t.Median[i], &t.Width[i], &t.Last[i], &t.Pace[i], &t.Mean[i], &t.Variance[i], &t.Anchor[i]}
}

// Save implements [Scale].
func (c *Columns) Save(to *modelfile.File, _ []uint32) {
	if c.rows == 0 {
		return
	}
	to.Training.Columns = &modelfile.Columns{Rows: c.rows}
	lists := to.Training.Columns.Lists()
	for j := range c.width {
		for k, value := range c.statisticsOf(j) {
			*lists[k] = append(*lists[k], *value)
		}
	}
}

// Load implements [Scale].
func (c *Columns) Load(from *modelfile.File, _ func(int) int) error {
	f := from.Training.Columns
	if f == nil {
		return nil
	}
	c.statistics = newStatistics(len(f.Mean))
	c.rows = f.Rows
	lists := f.Lists()
	for j := range c.width {
		for k, value := range c.statisticsOf(j) {
			*value = (*lists[k])[j] + 0
		}
	}
	c.squares, _ = kernel.Standardise(c.standards, c.tracks, c.bias, 0)
	if !kernel.IsFinite(c.squares) {
		return modelfile.Invalid(`"columns" cannot describe any rows`)
	}
	return nil
}

// Clone implements [Scale].
func (c *Columns) Clone() Scale { return c.clone() }

func (c *Columns) clone() *Columns {
	clone := &Columns{statistics: c.statistics, bias: c.bias}
	clone.slots = slices.Clone(c.slots)
	clone.tracks, clone.standards = slices.Clone(c.tracks), slices.Clone(c.standards)
	return clone
}

// Commit implements [Scale].
func (c *Columns) Commit() { c.changed = false }

// Undo implements [Scale].
func (c *Columns) Undo() {
	if c.changed {
		c.statistics, c.spare, c.changed = c.spare, c.statistics, false
	}
}
