package browser_test

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/browser"
)

const desktop, phone = 1200, 375

var (
	pictures = flag.String("pictures", "", "a `folder` to save a screenshot of each page in")
	chromium *browser.Browser
	plotly   []byte
)

func TestMain(m *testing.M) {
	var err error
	plotly, err = browser.Plotly()
	if err != nil {
		log.Fatal(err)
	}
	chromium, err = browser.Start()
	if err != nil {
		log.Fatal(err)
	}
	defer chromium.Close()
	m.Run()
}

// figures trains a perceptron and returns its boundary, plane, loss and weights.
func figures(t *testing.T, x [][]float64, y []float64, opts ...perceptron.Option) []perceptron.Figure {
	t.Helper()
	p, err := perceptron.New(len(x[0]), opts...)
	require.NoError(t, err)
	h, err := p.Train(x, y)
	require.NoError(t, err)
	var all []perceptron.Figure
	add := func(f perceptron.Figure, err error) {
		require.NoError(t, err)
		all = append(all, f)
	}
	add(perceptron.PlotBoundary(p, h, x, y))
	add(perceptron.PlotDecisionPlane(p, x, y))
	add(perceptron.PlotLoss(h))
	add(perceptron.PlotWeights(h))
	return all
}

func gate(t *testing.T, y ...float64) []perceptron.Figure {
	t.Helper()
	return figures(t, [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, y, perceptron.WithSnapshots(perceptron.PerSample))
}

func page(t *testing.T, figures []perceptron.Figure) []byte {
	t.Helper()
	var html bytes.Buffer
	require.NoError(t, perceptron.WriteHTML(&html, figures...))
	return html.Bytes()
}

func open(t *testing.T, html, script []byte, width int) *browser.Page {
	t.Helper()
	p := chromium.Open(html, script, width)
	t.Cleanup(func() {
		if *pictures != "" {
			assert.NoError(t, os.WriteFile(filepath.Join(*pictures, filepath.Base(t.Name())+".png"), p.Picture(), 0o600))
		}
		p.MustClose()
	})
	return p
}

// requireDrawn checks that each of the four figures is valid and has put its data on the screen.
func requireDrawn(t *testing.T, p *browser.Page) {
	t.Helper()
	problems := p.MustEval(`() => Promise.all([...document.querySelectorAll("figure")].map(async figure => {
		const spec = JSON.parse(figure.querySelector("script").textContent), plot = figure.querySelector(".plot");
		// Plotly compares a control's arguments with its own copy of them by identity, so it
		// calls every array or object among them "reset". Those that are in fact equal pass.
		const at = (layout, path) => JSON.stringify(path.reduce((value, key) => value[key], layout));
		const whole = spec.layout.sliders && await Plotly.newPlot(document.createElement("div"), structuredClone(spec));
		const copied = p => p.code == "dynamic" && p.path.at(-2) == "args" && at(spec.layout, p.path) == at(whole._fullLayout, p.path);
		const waitsForAutoscale = p => p.code == "unused" && p.path.at(-1) == "autorangeoptions";
		const invalid = [spec, ...spec.frames ?? []].flatMap(part => Plotly.validate(part.data, part.layout ?? {}) ?? []).filter(p => !copied(p) && !waitsForAutoscale(p));
		if (invalid.length) return invalid.map(problem => problem.msg).join("; ");
		const scene = plot._fullLayout.scene?._scene;
		const drawn = scene ? scene.glplot.objects.length == spec.data.length : plot.querySelector(".scatterlayer path[d]");
		return drawn ? "" : "nothing drawn";
	}))`).Arr()
	require.Len(t, problems, 4)
	for i, problem := range problems {
		assert.Empty(t, problem.Str(), "figure %d", i)
	}
	assert.True(t, p.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "the page scrolls sideways")
	assert.Empty(t, p.Errors())
}

func TestFiguresDraw(t *testing.T) {
	for name, width := range map[string]int{"desktop": desktop, "phone": phone} {
		t.Run(name, func(t *testing.T) { requireDrawn(t, open(t, page(t, gate(t, 0, 0, 0, 1)), plotly, width)) })
	}
	t.Run("vertical", func(t *testing.T) { requireDrawn(t, open(t, page(t, gate(t, 0, 0, 1, 1)), plotly, desktop)) })
	t.Run("zero", func(t *testing.T) { requireDrawn(t, open(t, page(t, gate(t, 0, 0, 0, 0)), plotly, desktop)) })
}

func TestTextStaysText(t *testing.T) {
	const title = `</script><b>x</b> {figures} &amp; <img src=x onerror="throw 1">`
	names := []string{"a < b & c", "<b>x</b><br>&lt; %{y} $a$"}
	all := gate(t, 0, 1, 1, 1)
	for i := range all {
		all[i].Title, all[i].InputNames = title, names
	}
	p := open(t, page(t, all), plotly, desktop)
	requireDrawn(t, p)
	assert.Equal(t, title, p.MustInfo().Title)
	texts := func(selector string) (texts []string) {
		for _, e := range p.MustElements(selector) {
			texts = append(texts, e.MustProperty("textContent").Str())
		}
		return texts
	}
	assert.Equal(t, []string{title, title, title, title}, texts("h2"))
	assert.Subset(t, texts(".xtitle, .ytitle"), names)
	assert.Subset(t, texts(".legendtext"), names)

	// A page of the user's own shows the title through Plotly.
	p.MustEval(`async () => { await Plotly.newPlot(document.querySelector(".plot"), JSON.parse(document.querySelector("figure script").textContent)) }`)
	assert.Equal(t, []string{title}, texts(".gtitle"))
}

func TestLargeInput(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := make([][]float64, 100_000), make([]float64, 100_000)
	for i := range x {
		x[i] = []float64{random.NormFloat64(), 5 + 3*random.NormFloat64()}
		if 4*x[i][0]+x[i][1]+random.NormFloat64() > 6 {
			y[i] = 1
		}
	}
	all := figures(t, x, y, perceptron.WithEpochs(1), perceptron.WithSnapshots(perceptron.PerSample))

	var long perceptron.History
	for epoch := range 1_000_000 {
		long.Loss = append(long.Loss, random.ExpFloat64()+1e6/float64(epoch+50_000))
	}
	w := make([]float64, 50)
	for epoch := range 100_000 {
		for j := range w {
			w[j] += random.NormFloat64()
		}
		long.Snapshots = append(long.Snapshots, perceptron.Snapshot{Epoch: epoch, Sample: -1, Weights: append([]float64{}, w...)})
	}
	var err error
	all[2], err = perceptron.PlotLoss(long)
	require.NoError(t, err)
	all[3], err = perceptron.PlotWeights(long)
	require.NoError(t, err)

	html := page(t, all)
	t.Logf("the page has %d bytes", len(html))
	assert.Less(t, len(html), 5_000_000)
	p := open(t, html, plotly, desktop)
	t.Logf("it was drawn after %.0f ms", p.MustEval(`() => performance.now()`).Num())
	requireDrawn(t, p)
	for _, caption := range p.MustElements("figcaption") {
		assert.Contains(t, caption.MustText(), "thinned")
	}
}

func TestOfflinePage(t *testing.T) {
	var html bytes.Buffer
	require.NoError(t, perceptron.WriteOfflineHTML(&html, plotly, gate(t, 1, 1, 1, 0)...))
	requireDrawn(t, open(t, html.Bytes(), nil, desktop))
}

func TestPageSaysWhyItIsEmpty(t *testing.T) {
	for name, script := range map[string][]byte{"unreachable": nil, "altered": fmt.Appendf(nil, "%s;", plotly)} {
		t.Run(name, func(t *testing.T) {
			text := open(t, page(t, gate(t, 0, 0, 0, 1)), script, phone).MustElement("figure").MustText()
			assert.Contains(t, text, "Decision boundary")
			assert.Contains(t, text, "Plotly did not load")
			assert.Contains(t, text, "cdn.plot.ly")
			assert.Contains(t, text, "plotly.js-dist-min")
		})
	}
}
