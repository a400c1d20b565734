package figure

import (
	"encoding/json"
	"fmt"
)

type frame struct {
	Name   string  `json:"name"`
	Data   []trace `json:"data"`
	Traces []int   `json:"traces"` // which of the plot's traces Data replaces
}

type slider struct {
	Active       int       `json:"active"`
	Steps        []control `json:"steps"`
	Pad          margin    `json:"pad"`
	Font         font      `json:"font"`
	TickLen      int       `json:"ticklen"`
	MinorTickLen int       `json:"minorticklen"`
	CurrentValue struct {
		Font   font `json:"font"`
		Offset int  `json:"offset"`
	} `json:"currentvalue"`
}

type menu struct {
	Type       string    `json:"type"`
	Direction  string    `json:"direction"`
	ShowActive bool      `json:"showactive"`
	X          float64   `json:"x"`
	Y          float64   `json:"y"`
	XAnchor    string    `json:"xanchor"`
	YAnchor    string    `json:"yanchor"`
	Pad        margin    `json:"pad"`
	Buttons    []control `json:"buttons"`
}

// A control calls Plotly.animate with a list of frames and its options.
type control struct {
	Label  string             `json:"label"`
	Method string             `json:"method"`
	Args   [2]json.RawMessage `json:"args"`
}

func animate(label, frames string, milliseconds int) control {
	options := fmt.Sprintf(`{"mode":"immediate","fromcurrent":true,"frame":{"duration":%d,"redraw":false},"transition":{"duration":0}}`,
		milliseconds)
	return control{label, "animate", [2]json.RawMessage{json.RawMessage(frames), json.RawMessage(options)}}
}

// addControls adds a slider over the frames, set to the last, and buttons to play them.
func (p *Plot) addControls(captions []string) {
	const top = 44 // clears the axis
	s := slider{Active: len(captions) - 1, Pad: margin{T: top}, Font: font{Size: 1, Color: transparent}}
	s.CurrentValue.Font, s.CurrentValue.Offset = p.Layout.Font, 4
	for i, caption := range captions {
		s.Steps = append(s.Steps, animate(caption, `["`+p.Frames[i].Name+`"]`, 0))
	}
	pace := min(max(10_000/len(captions), 40), 500) // about ten seconds in all
	p.Layout.Sliders = []slider{s}
	p.Layout.UpdateMenus = []menu{{
		Type: "buttons", Direction: "left", XAnchor: "left", YAnchor: "top", Pad: margin{T: top + 48},
		Buttons: []control{animate("Play", "null", pace), animate("Pause", "[null]", 0)},
	}}
}
