package figure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/simd"
)

type scene struct {
	XAxis      *axis  `json:"xaxis"`
	YAxis      *axis  `json:"yaxis"`
	ZAxis      *axis  `json:"zaxis"`
	AspectMode string `json:"aspectmode"`
	Camera     struct {
		Eye    vector `json:"eye"`
		Center vector `json:"center"`
	} `json:"camera"`
}

type vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// DecisionPlane draws z = threshold - score, with each point at z = its target.
func DecisionPlane(c *Cloud, m Moment, threshold float64) (Drawing, error) {
	excess, err := c.plane(m, threshold)
	if err != nil {
		return nil, err
	}
	const size = 4
	along := func(side, i int) float64 {
		r := c.ranges[side]
		return r[0] + float64(i)*((r[1]-r[0])/(size-1))
	}
	sheet := surface{
		common:     common{Type: "surface", Name: "threshold - score", ShowLegend: true, HoverInfo: "skip"},
		ColorScale: [2][2]string{{"0", green}, {"1", green}}, Opacity: 0.45,
	}
	for i := range size {
		x, y, z := make([]float64, size), make([]float64, size), make([]float64, size)
		for j := range size {
			x[j], y[j] = along(0, i), along(1, j)
			z[j] = simd.Negate(excess.at(point{x[j], y[j]}))
		}
		sheet.X, sheet.Y, sheet.Z = append(sheet.X, x), append(sheet.Y, y), append(sheet.Z, z)
	}
	groups := c.byTarget()
	points, note := c.markers(groups)
	for i, g := range groups {
		points[i].Type, points[i].Marker.Size = "scatter3d", 0.6*points[i].Marker.Size
		for _, row := range g.rows {
			points[i].Z = append(points[i].Z, c.y[row])
		}
	}
	view, columns, heights := c.view, c.columns, c.heights(slices.Concat(sheet.Z...))

	return func(l Labels) *Plot {
		p := newPlot(l, note)
		p.Data = append([]trace{sheet}, view.label(points, l)...)
		s := &scene{
			XAxis: sceneAxis(l.input(columns[0])), YAxis: sceneAxis(l.input(columns[1])), ZAxis: sceneAxis("target"),
			AspectMode: "cube",
		}
		s.ZAxis.Range = heights
		s.Camera.Eye, s.Camera.Center = vector{1.15, -2.05, 0.5}, vector{Z: -0.12}
		p.Layout.Scene, p.Layout.Margin = s, margin{T: p.Layout.Margin.T}
		return p
	}, nil
}

// heights returns the range to show. A steep sheet is cut off, or it would press the targets into one layer.
func (c *Cloud) heights(sheet []float64) []float64 {
	low, high := slices.Min(c.y), slices.Max(c.y)
	span := cmp.Or(high-low, 1)
	bottom, top := simd.Clamp(slices.Min(sheet), low-span, low-span/4), simd.Clamp(slices.Max(sheet), high+span/4, high+span)
	if !simd.IsFinite(top - bottom) {
		return nil
	}
	return []float64{bottom, top}
}

// sceneAxis is an axis in three dimensions. There Plotly knows tags but not
// entities, so a zero-width space after each "<" keeps the name literal.
func sceneAxis(name string) *axis {
	lines := wrap(name, 12)
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, "<", "<\u200b")
	}
	return &axis{Title: title{Text: strings.Join(lines, "<br>")}, GridColor: "#CCCCCC", NTicks: 5}
}

// wrap breaks text into lines of at most so many characters, after a space or an underscore where it can.
func wrap(text string, width int) (lines []string) {
	rest := []rune(text)
	for len(rest) > width {
		end := width
		for i, r := range rest[:width] {
			if i > 2 && (r == ' ' || r == '_') {
				end = i + 1
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
	}
	return append(lines, string(rest))
}
