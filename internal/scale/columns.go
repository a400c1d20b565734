package scale

import (
	"math"
	"math/bits"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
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

	coarse []float64    // space for one row
	far    []uint8      // and for marks on its far values
	held   [][7]float64 // the statistics of the columns in which it has gaps
}

type statistics struct {
	width     int
	slots     []uint32 // by column, unless a column is its own slot
	rows      uint64
	tracks    []simd.Tracks
	standards []simd.Standard
	suspects  []float64 // by column; see [gap.List.Sight]
	squares   float64   // the mean size of a row
}

func newStatistics(width int) statistics {
	blocks := simd.Pad(width) / simd.Width
	return statistics{width: width, tracks: make([]simd.Tracks, blocks), standards: make([]simd.Standard, blocks), suspects: make([]float64, width)}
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
	clear(c.suspects[copy(c.suspects, old.suspects):])
	if len(c.coarse) != width {
		c.coarse, c.far = make([]float64, width, simd.Pad(width)), make([]uint8, len(c.tracks))
	}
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
		squares := c.track(x, from, 1/count, s.Rows.Gaps)
		from = c.tracks
		return squares <= mostSquares
	})
	if err != nil {
		return err
	}
	c.forgetLastRow()
	c.rows = old.rows + uint64(s.Rows.Len())
	var outgrown float64
	c.squares, outgrown = simd.Standardise(c.standards, c.tracks, c.bias, min(1, float64(s.Rows.Len())*anchorPace))
	if outgrown > 0 {
		c.shrink(s, old)
	}
	return nil
}

// track takes a row into the statistics, but for its gaps. It returns the sum of the row's squares.
func (c *Columns) track(x *feature.Row, from []simd.Tracks, share float64, gaps *gap.List) (squares float64) {
	if simd.Coarsen(c.coarse, c.far, x.Values[:c.width], from) {
		c.sightFar(x, from, gaps)
	}
	c.held = c.held[:0]
	for _, j := range x.Gaps {
		var held [7]float64
		for k, value := range statisticsOf(from, j) {
			held[k] = *value
		}
		c.held = append(c.held, held)
	}
	squares = simd.Track(c.tracks, from, c.coarse, share)
	for i, j := range x.Gaps {
		variance := &c.tracks[j/simd.Width].Variance[j%simd.Width]
		withFill := *variance
		for k, value := range statisticsOf(c.tracks, j) {
			*value = c.held[i][k]
		}
		*variance = max(*variance, withFill) // or a fill that is far out would make huge steps
	}
	return squares
}

// forgetLastRow puts the medians in the place of a call's last row, which must not be saved.
func (c *Columns) forgetLastRow() {
	for b := range c.tracks {
		c.tracks[b].Last = c.tracks[b].Median
	}
}

// sightFar shows the list of gaps each value that is marked as far.
func (c *Columns) sightFar(x *feature.Row, from []simd.Tracks, gaps *gap.List) {
	for block, marks := range c.far {
		for ; marks != 0; marks &= marks - 1 {
			lane := bits.TrailingZeros8(marks)
			if j := block*simd.Width + lane; from[block].Width[lane] > 0 && !slices.Contains(x.Gaps, j) {
				gaps.Sight(&c.suspects[j], c.slot(j), x.Values[j], from[block].Median[lane], from[block].Width[lane])
			}
		}
	}
}

// start readies the tracks for a row that has new columns.
func (c *Columns) start(old *statistics, x []float64) []simd.Tracks {
	clear(c.tracks)
	copy(c.tracks, old.tracks)
	for j := old.width; j < len(x); j++ {
		t, i, v := &c.tracks[j/simd.Width], j%simd.Width, x[j]+0
		t.Median[i], t.Last[i], t.Mean[i], t.Pace[i] = v, v, v, simd.FirstPace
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
		b, i, anchor := j/simd.Width, j%simd.Width, 0.0
		if j < old.width {
			anchor = old.tracks[b].Anchor[i]
		}
		if extent := c.tracks[b].Extent(i, c.bias); extent > mostGrowth*anchor {
			c.tracks[b].Anchor[i] = extent
			if anchor > 0 && s.mayShrink(float64(old.rows)) {
				weights.Shrink(s.Weights, c.slot(j), Shrinkage(anchor, extent), old.standards[b].Centre[i])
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
		d.Along, d.scaled.Values = &d.scaled, make([]float64, n, simd.Pad(n))
	}
	d.Shift, d.squares = simd.Direction(d.scaled.Values, x.Values, c.standards)
}

// Standards returns how to standardise each column. The memory is the scale's own.
func (c *Columns) Standards() []simd.Standard { return c.standards }

// SizeOf implements [Scale].
func (c *Columns) SizeOf(d *Direction) float64 { return d.squares }

// Standard implements [Scale].
func (c *Columns) Standard(slot int) (centre, spread float64) {
	if slot >= c.width { // as when weights were given, and no row has come yet
		return 0, 1
	}
	s, i := &c.standards[slot/simd.Width], slot%simd.Width
	if s.Gain[i] == 0 {
		return s.Centre[i], 0
	}
	return s.Centre[i], 1 / math.Sqrt(s.Gain[i])
}

// Bulk implements [Scale].
func (c *Columns) Bulk(slot int) (middle, width float64) {
	t, i := &c.tracks[slot/simd.Width], slot%simd.Width
	return t.Mean[i], t.Width[i]
}

// Restart implements [Scale].
func (c *Columns) Restart(slot int, middle, width float64) {
	t, i := &c.tracks[slot/simd.Width], slot%simd.Width
	t.Median[i], t.Last[i], t.Mean[i] = middle, middle, middle
	t.Width[i], t.Anchor[i], t.Variance[i] = width, width, width*width/4
	c.squares, _ = simd.Standardise(c.standards, c.tracks, c.bias, 0)
}

// Describes implements [Scale].
func (c *Columns) Describes(int) bool { return true }

// statisticsOf returns a column's statistics, in the order of [modelfile.Columns.Lists], and then its last value.
func statisticsOf(tracks []simd.Tracks, j int) [7]*float64 {
	t, i := &tracks[j/simd.Width], j%simd.Width
	return [...]*float64{&t.Median[i], &t.Width[i], &t.Pace[i], &t.Mean[i], &t.Variance[i], &t.Anchor[i], &t.Last[i]}
}

// Save implements [Scale].
func (c *Columns) Save(to *modelfile.File, _ []uint32) {
	if c.rows == 0 {
		return
	}
	f := &modelfile.Columns{Rows: c.rows}
	lists := f.Lists()
	for j := range c.width {
		for k, list := range lists {
			*list = append(*list, *statisticsOf(c.tracks, j)[k])
		}
		f.Suspect = f.Suspect.Append(j, c.suspects[j])
	}
	to.Training.Columns = f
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
		for k, list := range lists {
			*statisticsOf(c.tracks, j)[k] = (*list)[j] + 0
		}
	}
	c.forgetLastRow()
	for j, suspect := range f.Suspect {
		c.suspects[j] = float64(suspect)
	}
	c.squares, _ = simd.Standardise(c.standards, c.tracks, c.bias, 0)
	if !simd.IsFinite(c.squares) {
		return modelfile.Invalid(`"columns" cannot describe any rows`)
	}
	return nil
}

// Clone implements [Scale].
func (c *Columns) Clone() Scale { return c.clone() }

func (c *Columns) clone() *Columns {
	clone := &Columns{statistics: c.statistics, bias: c.bias}
	clone.slots, clone.suspects = slices.Clone(c.slots), slices.Clone(c.suspects)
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
