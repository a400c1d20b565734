package scale

import (
	"math"
	"math/bits"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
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

	coarse []float64              // room for one row
	far    []uint8                // and for marks on its far values
	held   [][lasting + 1]float64 // the statistics of the columns in which it has gaps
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

// statisticsFor returns zeros for the quantities among an encoder's features.
func statisticsFor(e feature.Encoder) statistics {
	slots := slices.DeleteFunc(feature.UpTo(e.Len()), func(slot uint32) bool { return e.Role(int(slot)) != feature.Quantity })
	s := newStatistics(len(slots))
	if len(slots) < e.Len() {
		s.slots = slots
	}
	return s
}

// settle sets the count of rows, and lasting statistic k of each column j.
func (c *Columns) settle(rows uint64, statistic func(j, k int) float64) {
	for j := range c.width {
		for k := range lasting {
			*statisticsOf(c.tracks, j)[k] = simd.PlainZero(statistic(j, k))
		}
	}
	c.forgetLastRow()
	c.rows = rows
	c.squares, _ = simd.Standardise(c.standards, c.tracks, c.bias, 0)
}

// NewColumns returns the scale of no rows. Only a model with a bias can be
// centred; without one, spread is measured from zero.
func NewColumns(bias Bias) *Columns { return &Columns{bias: bias(&Size{})} }

// Rows implements [Scale].
func (c *Columns) Rows() uint64 { return c.rows }

// Observe implements [Scale]. It must not come twice between commits.
func (c *Columns) Observe(s *Survey) error { return c.ObserveFirst(s, s.Rows.Size(), nil) }

// ObserveFirst takes in the first values of each row, which belong to the given slots.
// With none given, a column is its own slot.
func (c *Columns) ObserveFirst(s *Survey, width int, slots []uint32) error {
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
		var held [lasting + 1]float64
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
		t, i, v := &c.tracks[j/simd.Width], j%simd.Width, simd.PlainZero(x[j])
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

// column is the inverse of slot. For a slot that is not a column it returns the width or more.
func (c *Columns) column(slot int) int {
	if len(c.slots) == 0 {
		return slot
	}
	if j, found := slices.BinarySearch(c.slots, uint32(slot)); found {
		return j
	}
	return c.width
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
	if len(d.Scratch.Values) != n {
		d.Along, d.Scratch.Values = &d.Scratch, make([]float64, n, simd.Pad(n))
	}
	d.Shift, d.Squares = simd.Direction(d.Scratch.Values, x.Values, c.standards)
}

// Standards returns how to standardise each column. The memory is the scale's own.
func (c *Columns) Standards() []simd.Standard { return c.standards }

// SizeOf implements [Scale].
func (c *Columns) SizeOf(d *Direction) float64 { return d.Squares }

// Standard implements [Scale].
func (c *Columns) Standard(slot int) (centre, spread float64) {
	j := c.column(slot)
	if j >= c.width { // as for an indicator, or when weights were given and no row has come yet
		return 0, 1
	}
	s, i := &c.standards[j/simd.Width], j%simd.Width
	if s.Gain[i] == 0 {
		return s.Centre[i], 0
	}
	return s.Centre[i], 1 / math.Sqrt(s.Gain[i])
}

// Bulk implements [Scale].
func (c *Columns) Bulk(slot int) (middle, width float64) {
	j := c.column(slot)
	t, i := &c.tracks[j/simd.Width], j%simd.Width
	return t.Mean[i], t.Width[i]
}

// Restart implements [Scale].
func (c *Columns) Restart(slot int, middle, width float64) {
	j := c.column(slot)
	t, i := &c.tracks[j/simd.Width], j%simd.Width
	t.Median[i], t.Last[i], t.Mean[i] = middle, middle, middle
	t.Width[i], t.Anchor[i], t.Variance[i] = width, width, width*width/4
	c.squares, _ = simd.Standardise(c.standards, c.tracks, c.bias, 0)
}

// lasting is how many of a column's statistics last from one call to the next.
const lasting = 6

// statisticsOf returns a column's statistics, first the lasting ones and then its last value.
func statisticsOf(tracks []simd.Tracks, j int) [lasting + 1]*float64 {
	t, i := &tracks[j/simd.Width], j%simd.Width
	return [...]*float64{&t.Median[i], &t.Width[i], &t.Pace[i], &t.Mean[i], &t.Variance[i], &t.Anchor[i], &t.Last[i]}
}

// Entries implements [Scale].
func (c *Columns) Entries() float64 { return float64(c.width) }

// Describes implements [Scale]. No column is ever left out.
func (c *Columns) Describes(int) bool { return false }

// Moved implements [Scale].
func (c *Columns) Moved(moves feature.Moves) Scale {
	moved := &Columns{statistics: c.statistics, bias: c.bias}
	moved.slots = feature.Keys(c.slots, func(slot int) uint32 { return uint32(moves.Of(slot)) })
	moved.tracks, moved.standards, moved.suspects = slices.Clone(c.tracks), slices.Clone(c.standards), slices.Clone(c.suspects)
	return moved
}

// Commit implements [Scale].
func (c *Columns) Commit() { c.changed = false }

// Undo implements [Scale].
func (c *Columns) Undo() {
	if c.changed {
		c.statistics, c.spare, c.changed = c.spare, c.statistics, false
	}
}
