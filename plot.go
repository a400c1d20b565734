package perceptron

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/figure"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Figure is a picture for Plotly to draw. Get one from a Plot function, label
// it if you like, and pass it to [WriteHTML]. It keeps none of the caller's data.
//
// A figure of much data is thinned, keeping the peaks, the first and the last,
// and says so under its title.
type Figure struct {
	// Title and InputNames appear literally, never as markup. InputNames[i]
	// names column i of the data; a column with no name is called x[i].
	Title      string
	InputNames []string

	draw figure.Drawing
}

func (f Figure) plot() (*figure.Plot, error) {
	if f.draw == nil {
		return nil, fmt.Errorf("%w: the figure is empty; get one from a function such as PlotLoss", ErrShape)
	}
	return f.draw(figure.Labels{Title: f.Title, Inputs: f.InputNames}), nil
}

// MarshalJSON returns the figure as Plotly.newPlot takes it: data, layout,
// config and any frames.
func (f Figure) MarshalJSON() ([]byte, error) {
	plot, err := f.plot()
	if err != nil {
		return nil, err
	}
	return json.Marshal(plot)
}

// WriteHTML writes a page that shows one or more figures. The reader's browser
// loads Plotly 4.1.1 from cdn.plot.ly, and the page says so if it cannot.
func WriteHTML(w io.Writer, figures ...Figure) error { return writePage(w, figure.CDN(), figures) }

// WriteOfflineHTML is [WriteHTML] for a page that needs no network: it holds a
// copy of plotly, which must be the text of plotly.min.js, as in npm's
// plotly.js-dist-min@4.1.1.
func WriteOfflineHTML(w io.Writer, plotly []byte, figures ...Figure) error {
	if len(plotly) == 0 {
		return fmt.Errorf("%w: the copy of plotly.min.js is empty", ErrShape)
	}
	return writePage(w, figure.Inline(plotly), figures)
}

func writePage(w io.Writer, script figure.Script, figures []Figure) error {
	if w == nil || len(figures) == 0 {
		return fmt.Errorf("%w: a page needs a writer and at least one figure", ErrShape)
	}
	plots := make([]*figure.Plot, len(figures))
	for i, f := range figures {
		var err error
		plots[i], err = f.plot()
		if err != nil {
			return err
		}
	}
	return figure.WritePage(w, script, plots)
}

// PlotLoss draws the loss by epoch.
func PlotLoss(h History) (Figure, error) {
	switch {
	case len(h.Loss) == 0:
		return Figure{}, fmt.Errorf("%w: the history has no epochs; pass one that Train returned", ErrShape)
	case !simd.Finite(h.Loss):
		return Figure{}, fmt.Errorf("%w: the history's loss holds NaN or an infinity", ErrNotFinite)
	}
	squared := h.Smooth || slices.ContainsFunc(h.Loss, func(loss float64) bool { return loss != math.Trunc(loss) })
	return Figure{Title: "Loss by epoch", draw: figure.Loss(h.Loss, squared)}, nil
}

// PlotWeights draws each weight and the bias over the snapshots. Past 20
// weights, it draws those that end largest.
func PlotWeights(h History) (Figure, error) {
	course, err := courseOf(h)
	if err != nil {
		return Figure{}, err
	}
	return Figure{Title: "Weights during training", draw: figure.Weights(course)}, nil
}

// PlotDecisionPlane draws, in three dimensions, the plane z = threshold - score
// and each row at z = its target. With [Step], the rows that fire lie above it.
//
// Exactly two columns of x must vary. Constant ones, such as a bias input of
// your own, are folded into the plane.
func PlotDecisionPlane(p *Perceptron, x [][]float64, y []float64) (Figure, error) {
	cloud, err := cloudOf(p, x, y)
	if err != nil {
		return Figure{}, err
	}
	draw, err := figure.DecisionPlane(cloud, figure.Moment{Weights: p.Weights(), Bias: p.Bias()}, p.Threshold())
	if err != nil {
		return Figure{}, err
	}
	return Figure{Title: "Decision plane", draw: draw}, nil
}

// PlotBoundary draws the rows and the line where the score equals the threshold,
// with the side that fires shaded. A slider and a play button run through the
// snapshots of h, which must come from training p on x. Those that follow a row
// mark it. The columns of x are as for [PlotDecisionPlane].
func PlotBoundary(p *Perceptron, h History, x [][]float64, y []float64) (Figure, error) {
	cloud, err := cloudOf(p, x, y)
	if err != nil {
		return Figure{}, err
	}
	course, err := courseOf(h)
	if err != nil {
		return Figure{}, err
	}
	for i, s := range h.Snapshots {
		if len(s.Weights) != len(x[0]) || s.Sample >= len(x) {
			return Figure{}, fmt.Errorf("%w: snapshot %d, of row %d with %d weights, does not fit %d rows of %d columns; "+
				"pass the data that the history came from", ErrShape, i, s.Sample, len(s.Weights), len(x), len(x[0]))
		}
	}
	draw, err := figure.Boundary(cloud, course, p.Threshold())
	if err != nil {
		return Figure{}, err
	}
	return Figure{Title: "Decision boundary", draw: draw}, nil
}

// PlotRegions draws the rows, and under them shades the plane by the class that
// predict gives there. predict may be the Predict method of any model, or any
// function; it is called 40,000 times, on the caller's goroutine.
//
// Exactly two columns of x must vary, and there may be up to 100 classes.
func PlotRegions[L Label](predict func([]float64) (L, error), x [][]float64, y []L) (Figure, error) {
	if predict == nil {
		return Figure{}, fmt.Errorf("%w: PlotRegions: the function is nil", ErrOption)
	}
	if err := checkCounts(len(x), len(y)); err != nil {
		return Figure{}, err
	}
	var classes label.Set[L]
	number := func(row int, class L) (int, error) {
		n, err := classes.Number(row, class)
		if classes.Len() > figure.MostClasses {
			err = fmt.Errorf("%w: a figure can show %d classes", ErrTooLarge, figure.MostClasses)
		}
		return int(n), err
	}
	targets := make([]float64, len(y))
	for i := range x {
		n, err := number(i, y[i])
		if err := cmp.Or(feature.CheckDense(i, x[i], len(x[0])), err); err != nil {
			return Figure{}, err
		}
		targets[i] = float64(n)
	}
	cloud, err := figure.NewCloud(x, targets)
	if err != nil {
		return Figure{}, err
	}
	grid, err := cloud.Classify(func(row []float64) (int, error) {
		class, err := predict(row)
		if err != nil {
			return 0, err
		}
		return number(0, class)
	})
	if err != nil {
		return Figure{}, err
	}
	names := make([]string, classes.Len())
	for n, class := range classes.Labels() {
		names[n] = cmp.Or(fmt.Sprint(class), `""`)
	}
	return Figure{Title: "Predicted classes", draw: figure.Regions(cloud, grid, names, classes.Sorted())}, nil
}

func courseOf(h History) (figure.Course, error) {
	course := figure.Course{Moments: make([]figure.Moment, len(h.Snapshots)), Thinned: h.Thinned}
	if len(h.Snapshots) == 0 {
		return course, fmt.Errorf("%w: the history has no snapshots; train a Perceptron, without WithSnapshots(NoSnapshots)", ErrShape)
	}
	for i, s := range h.Snapshots {
		if want := len(h.Snapshots[0].Weights); len(s.Weights) != want {
			return course, fmt.Errorf("%w: snapshot %d has %d weights, want %d", ErrShape, i, len(s.Weights), want)
		}
		if !simd.Finite(s.Weights) || !simd.IsFinite(s.Bias) {
			return course, fmt.Errorf("%w: snapshot %d holds NaN or an infinity", ErrNotFinite, i)
		}
		course.Moments[i] = figure.Moment{Epoch: s.Epoch, Sample: s.Sample, Weights: s.Weights, Bias: s.Bias}
	}
	return course, nil
}

func cloudOf(p *Perceptron, x [][]float64, y []float64) (*figure.Cloud, error) {
	if p.empty() {
		return nil, errNoModel
	}
	err := checkCounts(len(x), len(y))
	for i := 0; i < len(x) && err == nil; i++ {
		if !simd.IsFinite(y[i]) {
			err = fault.NotFiniteTarget(i, y[i])
		}
		err = cmp.Or(feature.CheckDense(i, x[i], p.neuron.Inputs()), err)
	}
	if err != nil {
		return nil, err
	}
	return figure.NewCloud(x, y)
}
