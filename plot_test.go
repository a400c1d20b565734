package perceptron_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A plot is the part of Plotly's JSON that these tests read. internal/browser checks the rest.
type plot struct {
	Data   []json.RawMessage
	Frames []struct{ Data []curve }
	Layout struct {
		Title struct{ Subtitle struct{ Text string } }
		YAxis struct{ Title struct{ Text string } }
	}
}

type curve struct {
	Name    string
	X, Y, Z []float64
}

func decoded[T any](t *testing.T, data []byte) (v T) {
	require.NoError(t, json.Unmarshal(data, &v))
	return v
}

func plotOf(t *testing.T, f perceptron.Figure) plot {
	return decoded[plot](t, must(json.Marshal(f))(t))
}

func TestDecisionPlaneOfAND(t *testing.T) {
	r, p, _ := trainAND(t)
	data := plotOf(t, must(perceptron.PlotDecisionPlane(p, r.X, r.Y))(t)).Data
	surface := decoded[struct{ X, Y, Z [][]float64 }](t, data[0])
	assert.InDeltaSlice(t, slices.Concat(slices.Concat(r.SurfaceX, r.SurfaceY, r.SurfaceZ)...),
		slices.Concat(slices.Concat(surface.X, surface.Y, surface.Z)...), 1e-12)
	assert.Equal(t, curve{"target 1", []float64{1}, []float64{1}, []float64{1}}, decoded[curve](t, data[2]))
}

func TestBoundaryFollowsTheSnapshots(t *testing.T) {
	r := readTrace(t, "nand.json") // its first column is constant
	p := newPerceptron(t, 3, perceptron.WithThreshold(r.Threshold), perceptron.WithBiasPadding(false))
	h := must(p.Train(r.X, r.Y, perceptron.WithLearningRate(r.Rate), perceptron.WithSnapshots(perceptron.PerSample)))(t)
	frames, lines := plotOf(t, must(perceptron.PlotBoundary(p, h, r.X, r.Y))(t)).Frames, 0
	require.Len(t, frames, len(h.Snapshots))
	for i, s := range h.Snapshots[1:] {
		side, line, ring := frames[i+1].Data[0], frames[i+1].Data[1], frames[i+1].Data[2]
		assert.Equal(t, r.X[s.Sample][1:], append(ring.X, ring.Y...))
		if len(line.X) < 2 {
			continue
		}
		lines++
		for j := range line.X {
			assert.InDelta(t, 0.5, leftToRight(s.Weights, []float64{1, line.X[j], line.Y[j]}), 1e-12)
		}
		for j := range side.X {
			assert.Greater(t, leftToRight(s.Weights, []float64{1, side.X[j], side.Y[j]}), 0.5-1e-12)
		}
	}
	assert.Greater(t, lines, 20)
}

func TestRegionsAreShadedByPrediction(t *testing.T) {
	x := [][]float64{{7, 0, 0}, {7, 1, 2}}
	predict := func(row []float64) (string, error) {
		if row[0] == 7 && row[1] > row[2] {
			return "a", nil
		}
		return "c", nil
	}
	data := plotOf(t, must(perceptron.PlotRegions(predict, x, []string{"c", "b"}))(t)).Data
	assert.Equal(t, []string{"a", "b", "c"}, mapped(data[1:], func(d json.RawMessage) string { return decoded[curve](t, d).Name }))
	shade := decoded[struct {
		X, Y []float64
		Z    [][]int
	}](t, data[0])
	for i, v := range shade.Y {
		for j, u := range shade.X {
			require.Equal(t, u > v, shade.Z[i][j] == 0)
		}
	}

	count := 0
	refused(t, errorOf(perceptron.PlotRegions(func([]float64) (int, error) { count++; return count, nil }, x, []int{0, 1})), perceptron.ErrTooLarge, "100 classes")
	refused(t, errorOf(perceptron.PlotRegions(newPerceptron(t, 2).Predict, x, []float64{0, 1})), perceptron.ErrShape, "predicting the point")
	refused(t, errorOf(perceptron.PlotRegions(nil, x, []int{0, 1})), perceptron.ErrOption, "nil")
}

func TestLossSaysWhichItIs(t *testing.T) {
	for a, want := range map[perceptron.Activation]string{perceptron.Step: "Mistakes", perceptron.Identity: "Mean squared error"} {
		h := must(newPerceptron(t, 2, perceptron.WithActivation(a)).Train(gateInputs, make([]float64, 4)))(t)
		assert.Equal(t, want, plotOf(t, must(perceptron.PlotLoss(h))(t)).Layout.YAxis.Title.Text)
	}
}

func TestThinningKeepsPeaksAndEnds(t *testing.T) {
	loss := slices.Repeat([]float64{5}, 1_000_000)
	loss[123_456], loss[654_321] = 9, 1
	p := plotOf(t, must(perceptron.PlotLoss(perceptron.History{Loss: loss}))(t))
	epochs := decoded[curve](t, p.Data[0]).X
	assert.Less(t, len(epochs), 5000)
	assert.Subset(t, epochs, []float64{1, 123_457, 654_322, 1_000_000})
	assert.Contains(t, p.Layout.Title.Subtitle.Text, "thinned")
}

func TestPlotWeightsPicksTheLargest(t *testing.T) {
	w := make([]float64, 100)
	for j := range w {
		w[j] = float64(j - 60)
	}
	f := must(perceptron.PlotWeights(perceptron.History{Snapshots: []perceptron.Snapshot{{Sample: -1, Weights: w}}}))(t)
	f.InputNames = []string{"a < b"}
	names := mapped(plotOf(t, f).Data, func(data json.RawMessage) string { return decoded[curve](t, data).Name })
	require.Len(t, names, 21)
	assert.Equal(t, []string{"a &lt; b", "x[1]", "x[19]", "bias"}, []string{names[0], names[1], names[19], names[20]})
}

func TestPageEscapesText(t *testing.T) {
	_, _, h := trainAND(t)
	f := must(perceptron.PlotWeights(h))(t)
	f.Title, f.InputNames = "</script><b>x", []string{"</script><b>y"}
	var page bytes.Buffer
	require.NoError(t, perceptron.WriteOfflineHTML(&page, []byte("'</script><b>'"), f, f))
	assert.NotContains(t, page.String(), "<b>")
	assert.Equal(t, 4, strings.Count(page.String(), "</script>"))
}

func TestFiguresRefuseBadInput(t *testing.T) {
	_, p, h := trainAND(t)
	plane := func(x ...[]float64) error {
		return errorOf(perceptron.PlotDecisionPlane(p, x, make([]float64, len(x))))
	}
	wide := newPerceptron(t, 3)
	for text, err := range map[string]error{
		"one that Train returned": errorOf(perceptron.PlotLoss(perceptron.History{})),
		"NoSnapshots":             errorOf(perceptron.PlotWeights(perceptron.History{Loss: h.Loss})),
		"has no snapshots":        errorOf(perceptron.PlotBoundary(p, perceptron.History{}, gateInputs, andTargets)),
		"data has 1":              plane([]float64{0, 1}, []float64{1, 1}),
		"data has 3":              errorOf(perceptron.PlotDecisionPlane(wide, [][]float64{{0, 0, 0}, {1, 1, 1}}, []float64{0, 1})),
		"the history came from":   errorOf(perceptron.PlotBoundary(wide, h, [][]float64{{0, 0, 1}, {1, 1, 1}}, []float64{0, 1})),
		"row 1 has 1 columns":     plane([]float64{0, 1}, []float64{1}),
		"no rows":                 plane(),
		"at least one figure":     perceptron.WriteHTML(io.Discard),
		"figure is empty":         perceptron.WriteHTML(io.Discard, perceptron.Figure{}),
		"plotly.min.js is empty":  perceptron.WriteOfflineHTML(io.Discard, nil, must(perceptron.PlotLoss(h))(t)),
	} {
		refused(t, err, perceptron.ErrShape, text)
	}
	refused(t, plane([]float64{0, 0}, []float64{1, math.NaN()}), perceptron.ErrNotFinite, "row 1, column 1")
	refused(t, plane([]float64{0, 0}, []float64{1, math.MaxFloat64}), perceptron.ErrNotFinite, "too large to draw")

	r, w := io.Pipe()
	require.NoError(t, r.Close())
	refused(t, perceptron.WriteHTML(w, must(perceptron.PlotLoss(h))(t)), io.ErrClosedPipe)
}
