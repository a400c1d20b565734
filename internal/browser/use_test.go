package browser_test

import (
	"bytes"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/browser"
)

// Expressions for the first figure of a page.
const (
	plot    = `document.querySelector(".plot")`
	line    = `([...document.querySelectorAll(".scatterlayer .js-line")].map(path => path.getAttribute("d")).find(d => d.includes("L")) ?? "")`
	caption = `document.querySelector("output").value`
)

func boundaryOfAND(t *testing.T) *browser.Page {
	return open(t, page(t, gate(t, 0, 0, 0, 1)[:1]), plotly, desktop)
}

func planeOfAND(t *testing.T, width int, names ...string) *browser.Page {
	plane := gate(t, 0, 0, 0, 1)[1:2]
	plane[0].InputNames = names
	return open(t, page(t, plane), plotly, width)
}

// press clicks a button of Plotly's own.
func press(p *browser.Page, title string) {
	p.MustEval(`title => document.querySelector(".modebar-btn[data-title='" + title + "']").click()`, title)
}

func TestTheKeyboardWorksTheControls(t *testing.T) {
	p := boundaryOfAND(t)
	final := p.MustEval(`() => ` + line).Str()
	require.NotEmpty(t, final)
	tabTo := func(selector string) {
		for tabs := 0; !p.MustEval(`s => document.activeElement.matches(s)`, selector).Bool(); tabs++ {
			require.Less(t, tabs, 40, "%s cannot be reached", selector)
			p.Keyboard.MustType(input.Tab)
		}
	}
	tabTo("input")
	p.Keyboard.MustType(input.Home)
	p.MustWait(`() => ` + line + ` == "" && ` + caption + ` == "Start: no line"`)

	tabTo(".controls button:first-child")
	p.Keyboard.MustType(input.Enter)
	p.MustWait(`() => ` + line + ` != ""`)
	p.Keyboard.MustType(input.Tab, input.Enter) // Pause
	paused := p.MustEval(`() => ` + caption).Str()
	time.Sleep(time.Second)
	assert.Equal(t, paused, p.MustEval(`() => `+caption).Str())

	p.Keyboard.MustType(input.Tab, input.End, input.ArrowLeft, input.ArrowLeft)
	p.MustElement(".controls button").MustClick()
	p.MustWait(`final => `+line+` == final && `+caption+` == "Epoch 6, row 3"`, final)
	assert.Empty(t, p.Errors())
}

func TestInterruptingPlayIsNoError(t *testing.T) {
	p := boundaryOfAND(t)
	p.MustEval(`async () => {
		const [play, pause] = document.querySelectorAll(".controls button"), slider = document.querySelector("input");
		for (let i = 0; i < 10; i++) {
			play.click(); play.click(); slider.value = i; slider.dispatchEvent(new Event("input")); play.click(); pause.click();
			await new Promise(done => setTimeout(done, 10 * i));
		}
	}`)
	p.MustWait(`() => ` + plot + `._fullLayout._currentFrame == "9"`)
	assert.Empty(t, p.Errors())
}

func TestTheShadeIsWhereTheModelFires(t *testing.T) {
	p := boundaryOfAND(t)
	for _, reach := range []float64{0.001, 0.7, 50} { // around a point of the line 2x + y = 2
		assert.Zero(t, p.MustEval(`async reach => {
			const plot = `+plot+`;
			await Plotly.relayout(plot, {"xaxis.range": [0.75 - reach, 0.75 + reach], "yaxis.range": [0.5 - reach, 0.5 + reach]});
			const {xaxis, yaxis} = plot._fullLayout, shade = plot.querySelector(".js-fill"), steps = [-0.93, -0.31, 0.07, 0.33, 0.9];
			return steps.flatMap(u => steps.filter(v =>
				shade.isPointInFill(new DOMPoint(xaxis.l2p(0.75 + u * reach), yaxis.l2p(0.5 + v * reach))) != 2 * u + v > 0)).length;
		}`, reach).Int(), "places that are wrongly shaded within %v", reach)
	}
}

func TestTheBoundaryGoesOnWhenZoomedOut(t *testing.T) {
	p := boundaryOfAND(t)
	assert.Contains(t, p.MustElement("figcaption").MustText(), "A point on the line does not fire")
	for range 3 {
		press(p, "Zoom out")
	}
	p.MustWait(`() => ` + plot + `.layout.xaxis.range[1] > 5`)
	assert.True(t, p.MustEval(`() => {
		const area = document.querySelector(".nsewdrag").getBoundingClientRect(), shade = document.querySelector(".js-fill").getBoundingClientRect();
		return shade.right >= area.right - 1 && shade.top <= area.top + 1 && shade.bottom >= area.bottom - 1;
	}`).Bool())

	p.MustElement("input").MustFocus()
	p.Keyboard.MustType(input.Home)
	p.MustWait(`() => ` + line + ` == ""`)
	press(p, "Autoscale")
	p.MustWait(`() => [` + plot + `.layout.xaxis, ` + plot + `.layout.yaxis].every(axis => axis.range[0] == -0.2 && axis.range[1] == 1.2)`)
	assert.Len(t, p.MustElements(".scatterlayer .point"), 4, "no row has been seen, so there is no ring")
	assert.Contains(t, p.MustElement(".legend").MustProperty("textContent").Str(), "row just seen")
}

func TestASwipeScrollsThePage(t *testing.T) {
	for i := range 2 { // the boundary, and the plane
		p := open(t, page(t, gate(t, 0, 0, 0, 1)[i:]), plotly, phone)
		require.NoError(t, proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(p))
		const view = `() => JSON.stringify([` + plot + `.layout.yaxis?.range, ` + plot + `._fullLayout.scene?._scene.getCamera().eye.z.toFixed(3)])`
		time.Sleep(500 * time.Millisecond)
		before, finger := p.MustEval(view).Str(), &proto.InputTouchPoint{X: 200, Y: 400}
		p.Touch.MustStart(finger)
		for range 10 {
			finger.Y -= 20
			p.Touch.MustMove(finger)
		}
		p.Touch.MustEnd()
		p.MustWait(`() => scrollY > 100`)
		assert.Equal(t, before, p.MustEval(view).Str())
	}
}

func TestADownloadHasItsTitleAndNoControls(t *testing.T) {
	p := boundaryOfAND(t)
	p.MustEval(`() => { HTMLAnchorElement.prototype.click = function () { fetch(this.href).then(r => r.text()).then(text => { window[this.download] = text; }); }; }`)
	press(p, "Download as SVG")
	p.MustWait(`() => !!window["Decision-boundary.svg"]`)
	svg := p.MustEval(`() => window["Decision-boundary.svg"]`).Str()
	assert.Contains(t, svg, ">Decision boundary<")
	assert.NotContains(t, svg, "slider")
	press(p, "Download as PNG")
	p.MustWait(`() => !!window["Decision-boundary.png"]?.includes("PNG")`)
}

func TestAFiguresJSONIsSafeOnAnyPage(t *testing.T) {
	loss := gate(t, 0, 0, 0, 1)[2:3]
	loss[0].Title = "from $5 to $10"
	p := open(t, page(t, loss), plotly, desktop)
	assert.Equal(t, loss[0].Title, p.MustEval(`async () => {
		const spec = JSON.parse(document.querySelector("figure script").textContent), own = document.body.appendChild(document.createElement("div"));
		window.MathJax = {version: "3.2.2", get config() { throw new Error("MathJax was called"); }};
		await Plotly.newPlot(own, spec);
		if (own._context.showSendToCloud) return "it offers the cloud";
		await Plotly.newPlot(own, spec.data, spec.layout, {typesetMath: true});
		return own.querySelector(".gtitle").textContent;
	}`).Str())
}

// onScreen returns where a point of the scene is drawn.
func onScreen(p *browser.Page, x, y, z float64) proto.Point {
	time.Sleep(500 * time.Millisecond)
	at := p.MustEval(`point => {
		const scene = `+plot+`._fullLayout.scene._scene, camera = scene.glplot.cameraParams, box = scene.glplot.canvas.getBoundingClientRect();
		let v = [...point.map((value, i) => value * scene.dataScale[i]), 1];
		for (const m of [camera.model, camera.view, camera.projection]) v = v.map((_, i) => v.reduce((sum, value, j) => sum + m[4 * j + i] * value, 0));
		return [box.left + box.width * (1 + v[0] / v[3]) / 2, box.top + box.height * (1 - v[1] / v[3]) / 2];
	}`, []float64{x, y, z}).Arr()
	return proto.Point{X: at[0].Num(), Y: at[1].Num()}
}

func TestHoveringOnThePlaneShowsTheRow(t *testing.T) {
	p := planeOfAND(t, desktop, "rain", "cold")
	for row, want := range map[[3]float64]string{{0, 1, 0}: "row 1rain: 0cold: 1target 0", {1, 1, 1}: "row 3rain: 1cold: 1target 1"} {
		require.NoError(t, p.Mouse.MoveLinear(onScreen(p, row[0], row[1], row[2]), 3))
		p.Timeout(20*time.Second).MustWait(`want => document.querySelector(".hovertext")?.textContent == want`, want)
	}
}

// inkAtTheEdge counts the dark pixels on the scene's border, which are of text that it cuts.
func inkAtTheEdge(t *testing.T, p *browser.Page) (count int) {
	time.Sleep(time.Second)
	picture, err := png.Decode(bytes.NewReader(p.MustElement(".gl-container canvas").MustScreenshot()))
	require.NoError(t, err)
	all, inner := picture.Bounds(), picture.Bounds().Inset(6)
	for y := all.Min.Y + 20; y < all.Max.Y; y++ {
		for x := all.Min.X; x < all.Max.X; x++ {
			if r, _, _, _ := picture.At(x, y).RGBA(); r < 0xa000 && (x < inner.Min.X || x >= inner.Max.X || y >= inner.Max.Y) {
				count++
			}
		}
	}
	return count
}

func TestThePlanesTitlesAreWhole(t *testing.T) {
	long := []string{"Average rainfall in March (mm)", strings.Repeat("W_longer_", 4)[:30]}
	for name, c := range map[string]struct {
		widths []int
		names  []string
	}{"short": {[]int{360, 430}, nil}, "narrowed": {[]int{1280, 360}, nil}, "long": {[]int{1280, 560, 390}, long}} {
		t.Run(name, func(t *testing.T) {
			p := planeOfAND(t, c.widths[0], c.names...)
			for _, width := range c.widths {
				p.MustSetViewport(width, 800, 1, false)
				assert.Zero(t, inkAtTheEdge(t, p), "at %d px", width)
			}
		})
	}
}

func moons() (x [][]float64, y []float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 300 {
		side, angle := float64(i%2*2-1), math.Pi*random.Float64()
		x = append(x, []float64{10 * (side*(math.Cos(angle)-0.5) + 0.2*random.NormFloat64()), 10 * (side*(math.Sin(angle)-0.25) + 0.2*random.NormFloat64())})
		y = append(y, float64(i%2))
	}
	return x, y
}

func TestNoisyTargetsMakeTwoLayers(t *testing.T) {
	x, y := moons()
	p := open(t, page(t, figures(t, x, y, perceptron.WithEpochs(20))[1:2]), plotly, desktop)
	assert.Greater(t, onScreen(p, 0, 0, 0).Y-onScreen(p, 0, 0, 1).Y, 50.0)
}

func TestRegionsDraw(t *testing.T) {
	x, y := moons()
	names := make([]string, len(y))
	for i := range y {
		names[i] = []string{"lower", "upper", "<b>far</b>"}[max(int(y[i]), 2*int(min(max(x[i][0]/15, 0), 1)))]
	}
	c, err := perceptron.NewClassifier[[]float64, string](perceptron.WithKernel())
	require.NoError(t, err)
	_, err = c.Train(x, names)
	require.NoError(t, err)
	f, err := perceptron.PlotRegions(c.Predict, x, names)
	require.NoError(t, err)
	p := open(t, page(t, []perceptron.Figure{f, f, f, f}), plotly, desktop)
	requireDrawn(t, p)
	assert.Len(t, p.MustElements(".heatmaplayer image"), 4)
	assert.Equal(t, "<b>far</b>lowerupper", p.MustElement(".legend").MustProperty("textContent").Str())
}
