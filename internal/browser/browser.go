// Package browser opens the library's pages in headless Chromium, with Plotly
// from npm in place of the CDN's. Run "npm install" in this folder first.
package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// Plotly returns the text of plotly.min.js.
func Plotly() ([]byte, error) { return os.ReadFile("node_modules/plotly.js-dist-min/plotly.min.js") }

// A Browser is a Chromium that can reach this machine only. Like rod's Must
// methods, on which it is built, its methods panic on failure.
type Browser struct {
	rod      *rod.Browser
	launcher *launcher.Launcher
}

// Start runs the chromium on the PATH.
func Start() (*Browser, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	l := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1").
		Set("disable-component-update").Set("disable-quic").
		Set("use-angle", "swiftshader").Set("enable-unsafe-swiftshader") // WebGL without a GPU
	url, err := l.Launch()
	if err != nil {
		return nil, err
	}
	b := &Browser{rod.New().ControlURL(url).NoDefaultDevice(), l}
	return b, b.rod.Connect()
}

// Close ends the browser.
func (b *Browser) Close() {
	b.rod.MustClose()
	b.launcher.Cleanup()
}

// A Page is an open tab.
type Page struct {
	*rod.Page
	mutex  sync.Mutex
	errors []string
}

// Open shows a page in a window of the given width, and waits for its figures.
// The CDN answers with script, or is out of reach if script is nil.
func (b *Browser) Open(html, script []byte, width int) *Page {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(html) }))
	defer server.Close()
	p := &Page{Page: b.rod.MustPage().Timeout(2 * time.Minute)}
	p.MustSetViewport(width, 800, 1, false)

	router := p.HijackRequests()
	router.MustAdd("https://cdn.plot.ly/plotly-4.1.1.min.js", func(h *rod.Hijack) {
		if script == nil {
			h.Response.Fail(proto.NetworkErrorReasonInternetDisconnected)
			return
		}
		h.Response.SetHeader("Access-Control-Allow-Origin", "*", "Content-Type", "text/javascript").SetBody(script)
	})
	go router.Run()
	defer router.MustStop()

	go p.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { p.note(true, e.ExceptionDetails.Exception.Description) },
		func(e *proto.LogEntryAdded) { p.note(e.Entry.Level == proto.LogLogEntryLevelError, e.Entry.Text) },
		func(e *proto.RuntimeConsoleAPICalled) {
			p.note(e.Type == proto.RuntimeConsoleAPICalledTypeError, "console.error was called")
		},
	)()
	p.MustNavigate(server.URL).MustWaitLoad()
	p.MustWait(`() => !window.Plotly || [...document.querySelectorAll(".plot")].every(
		plot => plot._fullLayout && !plot._promises?.length && plot.querySelector(".main-svg"))`)
	return p
}

func (p *Page) note(isError bool, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if isError {
		p.errors = append(p.errors, text)
	}
}

// Errors returns what the console has shown in red.
func (p *Page) Errors() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.errors
}

// Picture returns the whole page as a PNG.
func (p *Page) Picture() []byte {
	size := p.MustEval(`() => [innerWidth, document.body.scrollHeight]`).Arr()
	p.MustSetViewport(size[0].Int(), size[1].Int(), 1, false)
	time.Sleep(time.Second) // for Plotly to redraw
	return p.MustScreenshot()
}
