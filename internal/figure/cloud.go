package figure

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

const mostPoints = 3000

// A Cloud is rows that vary in exactly two columns, with their targets.
type Cloud struct {
	x       [][]float64
	y       []float64
	columns [2]int
	ranges  [2][2]float64 // of the two columns, padded by a fifth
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
	c := &Cloud{x: x, y: y, columns: [2]int(varying)}
	for side, j := range c.columns {
		pad := (high[j] - low[j]) / 5
		c.ranges[side] = [2]float64{low[j] - pad, high[j] + pad}
	}
	return c, nil
}

type point [2]float64

func (c *Cloud) point(row int) point { return point{c.x[row][c.columns[0]], c.x[row][c.columns[1]]} }

func (c *Cloud) corners() []point {
	u, v := c.ranges[0], c.ranges[1]
	return []point{{u[0], v[0]}, {u[1], v[0]}, {u[1], v[1]}, {u[0], v[1]}}
}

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
	for _, corner := range c.corners() {
		if z := 4 * p.at(corner); !kernel.IsFinite(z) || math.IsInf(4*corner[0], 0) || math.IsInf(4*corner[1], 0) {
			return p, fmt.Errorf("%w: the data or its scores are too large to draw", fault.ErrNotFinite)
		}
	}
	return p, nil
}

// markers returns a trace for each of two targets, or if there are more, for
// the lower and upper half of their range. Each keeps its share of the points,
// its first and last, and its outermost; a small one keeps all.
func (c *Cloud) markers(withTargets bool) (traces []trace, note string) {
	low, high := slices.Min(c.y), slices.Max(c.y)
	middle := low/2 + high/2
	names := [2]string{fmt.Sprintf("target %.4g", low), fmt.Sprintf("target %.4g", high)}
	if slices.ContainsFunc(c.y, func(target float64) bool { return target != low && target != high }) {
		names = [2]string{fmt.Sprintf("target up to %.4g", middle), fmt.Sprintf("target over %.4g", middle)}
	}
	var groups [2][]int
	for i, target := range c.y {
		if target > middle || low == high && target > 0 {
			groups[1] = append(groups[1], i)
		} else {
			groups[0] = append(groups[0], i)
		}
	}

	size, shown := max(4, 14-3*math.Log10(float64(len(c.y)))), 0
	for side, style := range []marker{{Color: orange, Symbol: "diamond"}, {Color: blue, Symbol: "circle"}} {
		if len(groups[side]) == 0 {
			continue
		}
		t := newScatter(names[side], "markers")
		style.Size, style.Opacity, t.Marker = size, 0.85, &style
		for _, row := range c.sample(groups[side]) {
			p := c.point(row)
			t.add(p[0], p[1])
			if withTargets {
				t.Type, t.Z, style.Size = "scatter3d", append(t.Z, c.y[row]), size*0.6
			}
		}
		traces, shown = append(traces, t), shown+len(t.X)
	}
	return traces, thinned(shown, len(c.y), "points")
}

func (c *Cloud) sample(group []int) []int {
	kept := make(map[int]bool)
	share := int(mostPoints * int64(len(group)) / int64(len(c.y)))
	for _, i := range evenly(len(group), max(share, mostPoints/10)) {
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
