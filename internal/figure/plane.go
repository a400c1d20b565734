package figure

import "strings"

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
		common:     common{Type: "surface", Name: "threshold - score", ShowLegend: true},
		ColorScale: [2][2]string{{"0", green}, {"1", green}}, Opacity: 0.45,
	}
	for i := range size {
		x, y, z := make([]float64, size), make([]float64, size), make([]float64, size)
		for j := range size {
			x[j], y[j] = along(0, i), along(1, j)
			z[j] = 0 - excess.at(point{x[j], y[j]})
		}
		sheet.X, sheet.Y, sheet.Z = append(sheet.X, x), append(sheet.Y, y), append(sheet.Z, z)
	}
	points, note := c.markers(true)
	columns := c.columns

	return func(l Labels) *Plot {
		p := newPlot(l, note)
		p.Data = append([]trace{sheet}, points...)
		s := &scene{
			XAxis: sceneAxis(l.input(columns[0])), YAxis: sceneAxis(l.input(columns[1])), ZAxis: sceneAxis("target"),
			AspectMode: "cube",
		}
		s.Camera.Eye, s.Camera.Center = vector{1.05, -1.85, 0.45}, vector{Z: -0.12}
		p.Layout.Scene, p.Layout.Margin = s, margin{T: p.Layout.Margin.T}
		return p
	}, nil
}

// sceneAxis is an axis in three dimensions. There Plotly knows tags but not
// entities, so a zero-width space after each "<" keeps the name literal.
func sceneAxis(name string) *axis {
	return &axis{Title: title{Text: strings.ReplaceAll(name, "<", "<\u200b")}, GridColor: "#CCCCCC", NTicks: 5}
}
