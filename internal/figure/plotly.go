// Package figure writes the library's figures as Plotly's JSON, and the page that shows them.
package figure

import (
	"encoding/json"
	"fmt"
	"strings"
)

// The types here are the few attributes that the figures use, named as in
// Plotly's schema: https://plotly.com/javascript/reference/

// Plot is a figure as Plotly takes it.
type Plot struct {
	Data   []trace `json:"data"`
	Layout layout  `json:"layout"`
	Frames []frame `json:"frames,omitempty"`
	Config config  `json:"config"`

	title, note string // as plain text
}

type config struct {
	Responsive      bool     `json:"responsive"`
	DisplayLogo     bool     `json:"displaylogo"`
	ShowSendToCloud bool     `json:"showSendToCloud"`
	TypesetMath     bool     `json:"typesetMath"`
	Remove          []string `json:"modeBarButtonsToRemove"`
}

// coordinates is the places of a trace's points along one axis.
type coordinates []float64

// MarshalJSON writes no points as one that is null. With none at all, a trace
// would leave the legend, and the plot would jump.
func (c coordinates) MarshalJSON() ([]byte, error) {
	if len(c) == 0 {
		return []byte("[null]"), nil
	}
	return json.Marshal([]float64(c))
}

// A trace is a scatter, a surface or a heatmap.
type trace interface{ isTrace() }

type common struct {
	Type       string `json:"type"`
	Name       string `json:"name,omitempty"`
	ShowLegend bool   `json:"showlegend"`
	HoverInfo  string `json:"hoverinfo,omitempty"`
}

func (common) isTrace() {}

type scatter struct {
	common
	X             coordinates `json:"x"`
	Y             coordinates `json:"y"`
	Text          []string    `json:"text,omitempty"`
	HoverTemplate string      `json:"hovertemplate,omitempty"`
	Z             []float64   `json:"z,omitempty"`
	Mode          string      `json:"mode"`
	Line          *line       `json:"line,omitempty"`
	Marker        *marker     `json:"marker,omitempty"`
	Fill          string      `json:"fill,omitempty"`
	ClipOnAxis    *bool       `json:"cliponaxis,omitempty"`
	FillColor     string      `json:"fillcolor,omitempty"`
}

// newScatter returns a trace with no points yet.
func newScatter(name, mode string) *scatter {
	return &scatter{common: common{Type: "scatter", Name: literal(name), ShowLegend: name != ""}, Mode: mode}
}

func (s *scatter) add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

type surface struct {
	common
	X          [][]float64  `json:"x"`
	Y          [][]float64  `json:"y"`
	Z          [][]float64  `json:"z"`
	ColorScale [2][2]string `json:"colorscale"`
	ShowScale  bool         `json:"showscale"`
	Opacity    float64      `json:"opacity"`
}

type line struct {
	Color string  `json:"color"`
	Width float64 `json:"width"`
	Dash  string  `json:"dash,omitempty"`
}

type marker struct {
	Color   string  `json:"color"`
	Size    float64 `json:"size"`
	Symbol  string  `json:"symbol,omitempty"`
	Opacity float64 `json:"opacity,omitempty"`
	Line    *line   `json:"line,omitempty"`
}

type layout struct {
	Title       title    `json:"title"`
	Font        font     `json:"font"`
	Margin      margin   `json:"margin"`
	Legend      *legend  `json:"legend,omitempty"`
	ShowLegend  bool     `json:"showlegend"`
	XAxis       *axis    `json:"xaxis,omitempty"`
	YAxis       *axis    `json:"yaxis,omitempty"`
	Scene       *scene   `json:"scene,omitempty"`
	Sliders     []slider `json:"sliders,omitempty"`
	UpdateMenus []menu   `json:"updatemenus,omitempty"`
}

type title struct {
	Text     string `json:"text"`
	Standoff int    `json:"standoff,omitempty"`
	Subtitle *title `json:"subtitle,omitempty"`
}

type font struct {
	Family string  `json:"family,omitempty"`
	Size   float64 `json:"size,omitempty"`
	Color  string  `json:"color"`
}

type margin struct {
	L int `json:"l"`
	R int `json:"r"`
	T int `json:"t"`
	B int `json:"b"`
}

type legend struct {
	Orientation string  `json:"orientation"`
	X           float64 `json:"x"`
	Y           float64 `json:"y"`
	YAnchor     string  `json:"yanchor"`
	TraceOrder  string  `json:"traceorder"`
}

type axis struct {
	Title      title     `json:"title"`
	GridColor  string    `json:"gridcolor"`
	ZeroLine   bool      `json:"zeroline"`
	AutoMargin bool      `json:"automargin,omitempty"`
	Range      []float64 `json:"range,omitempty"`
	RangeMode  string    `json:"rangemode,omitempty"`
	DTick      int       `json:"dtick,omitempty"`
	LabelGap   int       `json:"ticklabelstandoff,omitempty"`
	NTicks     int       `json:"nticks,omitempty"`
	*limits
	AutoRange *limits `json:"autorangeoptions,omitempty"`
}

type limits struct {
	Min float64 `json:"minallowed"`
	Max float64 `json:"maxallowed"`
}

func newAxis(name string) *axis {
	return &axis{Title: title{Text: literal(name), Standoff: 8}, GridColor: gridGrey, AutoMargin: true, LabelGap: 4}
}

// countingAxis is an axis whose ticks, up to most, must be whole numbers.
func countingAxis(name string, most float64) *axis {
	a := newAxis(name)
	if most <= 10 {
		a.DTick = 1
	}
	return a
}

// Colours by Masataka Okabe and Kei Ito, which colour-blind readers can tell apart.
const (
	blue, orange, green   = "#0072B2", "#E69F00", "#009E73"
	vermilion, sky, pink  = "#D55E00", "#56B4E9", "#CC79A7"
	ink, grey, gridGrey   = "#222222", "#888888", "#E6E6E6"
	paleBlue, transparent = "rgba(0,114,178,0.14)", "rgba(0,0,0,0)"
)

// literal stops Plotly from taking text for its own markup, for TeX or for a template.
func literal(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "$", "&#36;", "%", "&#37;").Replace(text)
}

// Labels is the text that a user may choose.
type Labels struct {
	Title  string
	Inputs []string
}

func (l Labels) input(column int) string {
	if column < len(l.Inputs) && l.Inputs[column] != "" {
		return l.Inputs[column]
	}
	return fmt.Sprintf("x[%d]", column)
}

// A Drawing makes a plot with the given labels.
type Drawing func(Labels) *Plot

// newPlot returns a plot with no traces. The notes that are not empty go under its title.
func newPlot(l Labels, notes ...string) *Plot {
	p := &Plot{title: l.Title, Layout: layout{
		Title:      title{Text: literal(l.Title)},
		Font:       font{"system-ui, sans-serif", 13, ink},
		Margin:     margin{L: 56, R: 16, T: 96, B: 48},
		Legend:     &legend{Orientation: "h", Y: 1.01, YAnchor: "bottom", TraceOrder: "normal"},
		ShowLegend: true,
	}, Config: config{Responsive: true, Remove: []string{"select2d", "lasso2d"}}}
	for _, note := range notes {
		p.note = strings.TrimSpace(p.note + " " + note)
	}
	if p.note != "" {
		p.Layout.Title.Subtitle = &title{Text: literal(p.note)}
	}
	return p
}
