package figure

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

const mostPoints = 3000

// A Cloud is rows that vary in exactly two columns, with their targets.
type Cloud struct {
	x [][]float64
	y []float64
	view
}

// A view is the part of the plane that a figure first shows.
type view struct {
	columns [2]int
	ranges  [2][2]float64 // of the two columns, padded by a fifth
}

// around returns a side's range, with so many times its length added at each end.
func (v view) around(side int, times float64) (low, high float64) {
	r := v.ranges[side]
	return r[0] - times*(r[1]-r[0]), r[1] + times*(r[1]-r[0])
}

// corners returns those of the view, widened as by around.
func (v view) corners(times float64) []point {
	left, right := v.around(0, times)
	bottom, top := v.around(1, times)
	return []point{{left, bottom}, {right, bottom}, {right, top}, {left, top}}
}

// setAxes shows the view, now and after Autoscale. It can be zoomed out as far as around says.
func (v view) setAxes(p *Plot, l Labels, times float64) {
	for side, at := range []**axis{&p.Layout.XAxis, &p.Layout.YAxis} {
		a, r := newAxis(l.input(v.columns[side])), v.ranges[side]
		low, high := v.around(side, times)
		a.Range, a.AutoRange, a.limits = r[:], &limits{r[0], r[1]}, &limits{low, high}
		*at = a
	}
}

// label returns the traces of points, with the names of the inputs in what a hover shows.
func (v view) label(points []scatter, l Labels) (traces []trace) {
	for _, t := range points {
		t.HoverTemplate = fmt.Sprintf("%%{text}<br>%s: %%{x}<br>%s: %%{y}<br>%s<extra></extra>",
			literal(l.input(v.columns[0])), literal(l.input(v.columns[1])), t.Name)
		traces = append(traces, t)
	}
	return traces
}

// NewCloud finds the two columns that vary. The rows must be finite and of one length.
func NewCloud(x [][]float64, y []float64) (*Cloud, error) {
	low, high := slices.Clone(x[0]), slices.Clone(x[0])
	for _, row := range x {
		for j, v := range row {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	varying := slices.DeleteFunc(evenly(len(low), len(low)), func(j int) bool { return low[j] == high[j] })
	if len(varying) != 2 {
		return nil, fmt.Errorf("%w: the figure needs exactly two columns that vary, and the data has %d; "+
			"train on two columns, or use PlotLoss and PlotWeights", fault.ErrShape, len(varying))
	}
	c := &Cloud{x: x, y: y, view: view{columns: [2]int(varying)}}
	for side, j := range c.columns {
		pad := (high[j] - low[j]) / 5
		c.ranges[side] = [2]float64{low[j] - pad, high[j] + pad}
	}
	return c, nil
}

type point [2]float64

func (c *Cloud) point(row int) point { return point{c.x[row][c.columns[0]], c.x[row][c.columns[1]]} }

// A plane is a neuron's score less its threshold, over the cloud's two columns.
type plane struct{ u, v, offset float64 }

func (p plane) at(q point) float64 { return p.u*q[0] + p.v*q[1] + p.offset }

// plane folds the constant columns and the threshold into the bias.
func (c *Cloud) plane(m Moment, threshold float64) (plane, error) {
	p := plane{m.Weights[c.columns[0]], m.Weights[c.columns[1]], m.Bias - threshold}
	for j, w := range m.Weights {
		if j != c.columns[0] && j != c.columns[1] {
			p.offset += w * c.x[0][j]
		}
	}
	return p, c.checkSize(p)
}

// farthest is how many views beyond its edge a figure can be zoomed out to.
const farthest = 50

func (c *Cloud) checkSize(p plane) error {
	for _, corner := range c.corners(farthest) {
		if z := 4 * p.at(corner); !simd.IsFinite(z) || math.IsInf(4*corner[0], 0) || math.IsInf(4*corner[1], 0) {
			return fmt.Errorf("%w: the data or its scores are too large to draw", fault.ErrNotFinite)
		}
	}
	return nil
}

// A group is the rows of one trace.
type group struct {
	name  string
	style marker
	rows  []int
}

// byTarget returns a group for each of two targets, or if there are more, for
// the lower and upper half of their range.
func (c *Cloud) byTarget() []group {
	low, high := slices.Min(c.y), slices.Max(c.y)
	middle := low/2 + high/2
	names := [2]string{fmt.Sprintf("target %.4g", low), fmt.Sprintf("target %.4g", high)}
	if slices.ContainsFunc(c.y, func(target float64) bool { return target != low && target != high }) {
		names = [2]string{fmt.Sprintf("target up to %.4g", middle), fmt.Sprintf("target over %.4g", middle)}
	}
	groups := []group{{name: names[0], style: classStyle(0)}, {name: names[1], style: classStyle(1)}}
	for i, target := range c.y {
		if target > middle || low == high && target > 0 {
			groups[1].rows = append(groups[1].rows, i)
		} else {
			groups[0].rows = append(groups[0].rows, i)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.rows) == 0 })
}

// markers returns a trace for each group, and cuts the group down to the rows
// that it shows: its share of the points, its first and last, and its outermost.
// A small group keeps all.
func (c *Cloud) markers(groups []group) (traces []scatter, note string) {
	shown := 0
	for i, g := range groups {
		t := newScatter(g.name, "markers")
		g.style.Size, g.style.Opacity, t.Marker = max(4, 14-3*math.Log10(float64(len(c.y)))), 0.85, &g.style
		if len(g.rows) > 0 {
			groups[i].rows = c.sample(g.rows, mostPoints/5/max(len(groups), 2))
		}
		for _, row := range groups[i].rows {
			t.add(c.point(row)[0], c.point(row)[1])
			t.Text = append(t.Text, fmt.Sprint("row ", row))
		}
		traces, shown = append(traces, *t), shown+len(t.X)
	}
	return traces, thinned(shown, len(c.y), "points")
}

func (c *Cloud) sample(group []int, least int) []int {
	kept := make(map[int]bool)
	share := int(mostPoints * int64(len(group)) / int64(len(c.y)))
	for _, i := range evenly(len(group), max(share, least)) {
		kept[group[i]] = true
	}
	for _, value := range []func(i int) float64{
		func(i int) float64 { return c.point(group[i])[0] },
		func(i int) float64 { return c.point(group[i])[1] },
		func(i int) float64 { return c.y[group[i]] },
	} {
		for _, i := range peaks(len(group), 2, value) {
			kept[group[i]] = true
		}
	}
	return slices.Sorted(maps.Keys(kept))
}
