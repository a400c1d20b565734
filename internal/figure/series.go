package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Limits on what is drawn, which keep a page small and quick.
const (
	mostEpochs  = 4000
	mostMoments = 1000 // for each weight
	mostWeights = 20
	mostMarkers = 60 // on a line
)

// Loss draws a loss by epoch. It is a count of mistakes unless squared.
func Loss(loss []float64, squared bool) Drawing {
	kept := peaks(len(loss), mostEpochs, func(i int) float64 { return loss[i] })
	curve := newCurve("", line{Color: blue, Width: 2}, len(kept))
	for _, i := range kept {
		curve.add(float64(i+1), loss[i])
	}
	epochs := len(loss)
	return func(l Labels) *Plot {
		p := newPlot(l, thinned(len(kept), epochs, "epochs"))
		p.Data, p.Layout.ShowLegend, p.Layout.Legend = []trace{curve}, false, nil
		p.Layout.XAxis, p.Layout.YAxis = countingAxis("Epoch", float64(epochs)), newAxis("Mean squared error")
		if !squared {
			p.Layout.YAxis = countingAxis("Mistakes", slices.Max(curve.Y))
		}
		p.Layout.YAxis.RangeMode = "tozero"
		return p
	}
}

func newCurve(name string, style line, points int) *scatter {
	curve := newScatter(name, "lines")
	curve.Line = &style
	if points <= mostMarkers {
		curve.Mode, curve.Marker = "lines+markers", &marker{Color: style.Color, Size: 6}
		curve.ClipOnAxis = new(bool) // so that a marker at zero is whole
	}
	return curve
}

// A Moment is a neuron at one point of training.
type Moment struct {
	Epoch, Sample int // Sample is -1 unless the moment follows a row
	Weights       []float64
	Bias          float64
}

// A Course is the moments of a training run, all with the same number of weights.
type Course struct {
	Moments []Moment
	Thinned bool // already, in training
}

func (c Course) bySample() bool {
	return slices.ContainsFunc(c.Moments, func(m Moment) bool { return m.Sample >= 0 })
}

func (c Course) note() string {
	if c.Thinned {
		return "The snapshots were thinned in training."
	}
	return ""
}

// Weights draws each weight, and the bias, over training.
func Weights(c Course) Drawing {
	moments, final := c.Moments, c.Moments[len(c.Moments)-1].Weights
	columns, choice := evenly(len(final), len(final)), ""
	if len(columns) > mostWeights {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(math.Abs(final[b]), math.Abs(final[a])) })
		columns = slices.Clone(columns[:mostWeights])
		choice = fmt.Sprintf("The %d of %d weights that end largest.", mostWeights, len(final))
	}
	across, position := "Epoch", func(i int) float64 { return float64(moments[i].Epoch) }
	if c.bySample() {
		across, position = "Snapshot", func(i int) float64 { return float64(i) }
	}

	shown := 0
	follow := func(style line, value func(i int) float64) scatter {
		curve := newCurve("bias", style, len(moments))
		for _, i := range peaks(len(moments), mostMoments, value) {
			curve.add(position(i), value(i))
		}
		shown = max(shown, len(curve.X))
		return *curve
	}
	colours, dashes := []string{blue, orange, green, vermilion, sky, pink, grey}, []string{"solid", "dash", "dot"}
	var curves []scatter
	for n, column := range columns {
		style := line{colours[n%len(colours)], 2, dashes[n/len(colours)]}
		curves = append(curves, follow(style, func(i int) float64 { return moments[i].Weights[column] }))
	}
	curves = append(curves, follow(line{ink, 2, "dashdot"}, func(i int) float64 { return moments[i].Bias }))
	notes, last := []string{choice, thinned(shown, len(moments), "snapshots"), c.note()}, position(len(moments)-1)

	return func(l Labels) *Plot {
		p := newPlot(l, notes...)
		for n, curve := range curves {
			if n < len(columns) {
				curve.Name = literal(l.input(columns[n]))
			}
			p.Data = append(p.Data, curve)
		}
		p.Layout.XAxis, p.Layout.YAxis = countingAxis(across, last), newAxis("Weight")
		return p
	}
}
