package figure

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"
)

// The page is filled in by a Replacer, as html/template would add 600 kB to
// every program that imports the library.
//
//go:embed page.html
var page string

//go:embed page.js
var pageScript string

const plotlyURL = "https://cdn.plot.ly/plotly-4.1.1.min.js"

// A Script is where a page gets Plotly.
type Script struct {
	attributes string
	advice     string // for a reader who sees no figure
}

// CDN returns the script that Plotly's makers serve, pinned by its hash.
func CDN() Script {
	return Script{
		`src="` + plotlyURL + `" integrity="sha256-O24V1F27f8pb0glCkelh3cVHLNiHAJ5gCaVtq2aNch8=" crossorigin="anonymous"`,
		"This figure needs JavaScript, and a connection to " + plotlyURL + ". For a page that works offline, " +
			"get plotly.min.js from that address or from the npm package plotly.js-dist-min@4.1.1, and give it to WriteOfflineHTML.",
	}
}

// Inline returns a script that is part of the page. As a data URL, none of its
// text can be taken for markup.
func Inline(source []byte) Script {
	return Script{
		`src="data:text/javascript;charset=utf-8;base64,` + base64.StdEncoding.EncodeToString(source) + `"`,
		"This figure needs JavaScript, and the script given to WriteOfflineHTML must be plotly.min.js.",
	}
}

// WritePage writes a page that shows the plots. Nothing is written unless all can be.
func WritePage(w io.Writer, script Script, plots []*Plot) error {
	var figures strings.Builder
	for _, p := range plots {
		spec, err := json.Marshal(p) // which escapes every < and &
		if err != nil {
			return fmt.Errorf("perceptron: encoding a figure: %w", err)
		}
		fmt.Fprintf(&figures, `<figure><figcaption><h2>%s</h2><p>%s</p></figcaption>`+
			`<div class="plot"><p class="waiting">%s</p></div><script type="application/json">%s</script></figure>`+"\n",
			html.EscapeString(p.title), html.EscapeString(p.note), html.EscapeString(script.advice), spec)
	}
	fill := strings.NewReplacer("{title}", html.EscapeString(plots[0].title), "{figures}", figures.String(), "{script}", pageScript, "{source}", script.attributes)
	if _, err := fill.WriteString(w, page); err != nil {
		return fmt.Errorf("perceptron: writing the page: %w", err)
	}
	return nil
}
