package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

const mostFrames = 400

// Boundary draws the points and the dividing line, with a frame for each moment.
// Every moment's Sample must be a row of the cloud, or -1.
func Boundary(c *Cloud, course Course, threshold float64) (Drawing, error) {
	points, pointsNote := c.markers(c.byTarget())
	bySample := course.bySample()
	var (
		frames   []frame
		captions []string
		excess   plane
	)
	for n, i := range evenly(len(course.Moments), mostFrames) {
		m := course.Moments[i]
		var err error
		excess, err = c.plane(m, threshold)
		if err != nil {
			return nil, err
		}
		_, inView := divide(c.corners(0), excess)
		captions = append(captions, caption(m, excess, inView))
		side, border := divide(c.corners(farthest), excess)
		f := frame{Name: strconv.Itoa(n), Data: []trace{side, border}, Traces: []int{0, len(points) + 1}}
		if bySample {
			f.Data, f.Traces = append(f.Data, c.ring(m.Sample)), append(f.Traces, len(points)+2)
		}
		frames = append(frames, f)
	}
	last, view := frames[len(frames)-1].Data, c.view
	notes := []string{c.lineNote(excess), pointsNote, thinned(len(frames), len(course.Moments), "snapshots"), course.note()}

	return func(l Labels) *Plot {
		p := newPlot(l, notes...)
		p.Data = slices.Concat(last[:1], view.label(points, l), last[1:]) // the shade under the points, and the line over them
		p.Frames = frames
		view.setAxes(p, l, farthest)
		p.addControls(captions)
		return p
	}, nil
}

// lineNote explains a line that ends on a row.
func (c *Cloud) lineNote(excess plane) string {
	span := math.Abs(excess.u*(c.ranges[0][1]-c.ranges[0][0])) + math.Abs(excess.v*(c.ranges[1][1]-c.ranges[1][0]))
	for row := range c.x {
		if z := excess.at(c.point(row)); z <= 0 && z > -1e-9*span {
			return "A point on the line does not fire."
		}
	}
	return ""
}

// divide clips a convex outline to where the excess is above 0, and returns
// that side and its border. Either may be empty.
func divide(outline []point, excess plane) (side, border *scatter) {
	side, border = newScatter("fires", "none"), newScatter("", "lines")
	side.Fill, side.FillColor, side.HoverInfo = "toself", paleBlue, "skip"
	border.Line, border.HoverInfo = &line{Color: ink, Width: 2}, "skip"
	for i, from := range outline {
		to := outline[(i+1)%len(outline)]
		a, b := excess.at(from), excess.at(to)
		if a > 0 {
			side.add(from[0], from[1])
		}
		if (a > 0) != (b > 0) {
			t := a / (a - b)
			x, y := from[0]+t*(to[0]-from[0]), from[1]+t*(to[1]-from[1])
			side.add(x, y)
			border.add(x, y)
		}
	}
	if len(side.X) > 0 { // Plotly clips far points rightly only on an edge that is spelled out
		side.add(side.X[0], side.Y[0])
	}
	return side, border
}

// ring marks the row just seen, if any.
func (c *Cloud) ring(row int) *scatter {
	t := newScatter("row just seen", "markers")
	t.Marker, t.HoverInfo = &marker{Color: transparent, Size: 24, Line: &line{Color: vermilion, Width: 2.5}}, "skip"
	if row >= 0 {
		t.add(c.point(row)[0], c.point(row)[1])
	}
	return t
}

func caption(m Moment, excess plane, border *scatter) string {
	text := fmt.Sprintf("Epoch %d", m.Epoch)
	if m.Epoch == 0 {
		text = "Start"
	} else if m.Sample >= 0 {
		text += fmt.Sprintf(", row %d", m.Sample)
	}
	switch {
	case excess.u == 0 && excess.v == 0:
		text += ": no line"
	case len(border.X) == 0:
		text += ": line out of view"
	}
	return text
}
