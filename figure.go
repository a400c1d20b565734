package perceptron

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/perceptron/perceptron/internal/figure"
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

// MarshalJSON returns the figure as Plotly.newPlot takes it: data, layout, and
// any frames.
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
