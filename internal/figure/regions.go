package figure

import (
	"fmt"
	"slices"
)

// MostClasses is the limit on the classes of a figure.
const MostClasses = 100

const gridSize = 200

type heatmap struct {
	common
	X          []float64   `json:"x"`
	Y          []float64   `json:"y"`
	Z          [][]int     `json:"z"`
	ZMin       float64     `json:"zmin"`
	ZMax       float64     `json:"zmax"`
	ColorScale [][2]string `json:"colorscale"`
	ShowScale  bool        `json:"showscale"`
	Opacity    float64     `json:"opacity"`
}

// A Grid is a class for each cell of the cloud's view, by row from the bottom.
type Grid [][]int

// along returns the middle of each cell on one side of the grid.
func (c *Cloud) along(side int) []float64 {
	middles, r := make([]float64, gridSize), c.ranges[side]
	for i := range middles {
		middles[i] = r[0] + (float64(i)+0.5)*((r[1]-r[0])/gridSize)
	}
	return middles
}

// Classify asks for the class of each cell, with a fresh row in which the columns that do not vary have their value.
func (c *Cloud) Classify(classOf func(row []float64) (int, error)) (Grid, error) {
	if err := c.checkSize(plane{}); err != nil {
		return nil, err
	}
	grid, across := make(Grid, gridSize), c.along(0)
	for i, v := range c.along(1) {
		for _, u := range across {
			row := slices.Clone(c.x[0])
			row[c.columns[0]], row[c.columns[1]] = u, v
			class, err := classOf(row)
			if err != nil {
				return nil, fmt.Errorf("perceptron: predicting the point (%g, %g): %w", u, v, err)
			}
			grid[i] = append(grid[i], class)
		}
	}
	return grid, nil
}

// classStyle gives the first classes the colours that are easiest to tell apart.
func classStyle(class int) marker {
	colours, symbols := []string{orange, blue, green, pink, vermilion, sky, grey}, []string{"diamond", "circle", "square", "triangle-up", "x"}
	m := marker{Color: fmt.Sprintf("hsl(%d,60%%,42%%)", class*137%360), Symbol: symbols[class%len(symbols)]}
	if class < len(colours) {
		m.Color = colours[class]
	}
	return m
}

// Regions draws the points over a grid that is shaded by class. The cloud's
// targets and the grid's classes are numbers in names; order lists them as the legend should.
func Regions(c *Cloud, grid Grid, names []string, order []uint16) Drawing {
	rank, groups := make([]int, len(names)), make([]group, len(names))
	shade := heatmap{
		common: common{Type: "heatmap", HoverInfo: "skip"}, X: c.along(0), Y: c.along(1), Z: grid,
		ZMin: -0.5, ZMax: float64(len(names)) - 0.5, Opacity: 0.25,
	}
	for i, class := range order {
		rank[class], groups[i] = i, group{name: names[class], style: classStyle(i)}
		for _, edge := range []int{i, i + 1} {
			shade.ColorScale = append(shade.ColorScale, [2]string{fmt.Sprint(float64(edge) / float64(len(names))), groups[i].style.Color})
		}
	}
	for _, row := range grid {
		for j, class := range row {
			row[j] = rank[class]
		}
	}
	for row, class := range c.y {
		g := &groups[rank[int(class)]]
		g.rows = append(g.rows, row)
	}
	points, note := c.markers(groups)
	view := c.view

	return func(l Labels) *Plot {
		p := newPlot(l, note)
		p.Data = append([]trace{shade}, view.label(points, l)...)
		view.setAxes(p, l, 0)
		return p
	}
}
