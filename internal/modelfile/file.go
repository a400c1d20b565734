// Package modelfile owns the JSON form of a model, which docs/format.md describes:
// plain data, and the checks that it is at one with itself. A position is a
// feature's place in the file's list of them.
//
// Whatever a release has written must stay readable: add to it with care, and
// raise Version if an older reader would get the new form wrong.
package modelfile

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/span"
)

// Version is the version of the format that this package writes.
const Version = 3

// The kinds of model.
const (
	Perceptron = "Perceptron"
	Classifier = "Classifier"
	Tagger     = "Tagger"
)

// The kinds of input.
const (
	Float64 = "float64"
	Float32 = "float32"
	Sparse  = "sparse"
	Named   = "named"
	Record  = "record"
)

// A Kind is the Go type that a file belongs to.
type Kind struct {
	Model string `json:"model"`
	Input string `json:"input"`
	Label string `json:"label,omitempty"`
}

func (k Kind) String() string {
	if k.Label == "" {
		return fmt.Sprintf("a %.20q model of %.20q input", k.Model, k.Input)
	}
	return fmt.Sprintf("a %.20q model of %.20q input and %.20q labels", k.Model, k.Input, k.Label)
}

// A File is a saved model. What predicts comes first, and then what training needs to go on.
type File struct {
	Version int `json:"version"`
	Kind
	Activation string            `json:"activation"`
	Threshold  *float64          `json:"threshold,omitempty"`
	Classes    []json.RawMessage `json:"classes,omitempty"`
	Features
	Gaps        []Gap        `json:"gaps,omitempty"`
	Neurons     []Neuron     `json:"neurons,omitempty"`
	Spans       span.Grammar `json:"spans,omitempty"`
	StrayInside bool         `json:"stray_inside,omitempty"` // only until it is migrated
	Calibration Calibration  `json:"calibration,omitzero"`
	Options     Options      `json:"options"`
	Training    *Training    `json:"training"`
}

// Features lists a model's features, in the way that suits its input.
type Features struct {
	Columns int      `json:"columns,omitempty"`
	Indices []uint32 `json:"indices,omitempty"`
	Links   int      `json:"links,omitempty"` // of a Tagger, which come before its names
	Names   Texts    `json:"names,omitempty"`
	Fields  []Field  `json:"fields,omitempty"`
	Kernel  *Kernel  `json:"kernel,omitempty"`
}

// Len returns the number of features.
func (f *Features) Len() int {
	if f.Kernel != nil {
		return len(f.Kernel.Rows) / len(f.Kernel.Codes)
	}
	return f.inputs()
}

// inputs returns the number of the input's own features.
func (f *Features) inputs() int {
	n := f.Columns + f.Links + len(f.Indices) + len(f.Names)
	for i := range f.Fields {
		n += f.Fields[i].features()
	}
	return n
}

// A Neuron is the weights that predict and, if they are an average, its makings.
type Neuron struct {
	Bias    *float64 `json:"bias"`
	Weights Numbers  `json:"weights"`
	// At gives each weight's position in Indices or Names, unless there is a weight for each.
	At      []uint32 `json:"at,omitempty"`
	Running *Vector  `json:"running,omitempty"`
	Lag     *Vector  `json:"lag,omitempty"`
}

// A Vector has a value for a neuron's bias and for each of its listed weights.
type Vector struct {
	Bias    float64 `json:"bias"`
	Weights Numbers `json:"weights"`
}

// Decode reads a file, which must be of the given kind.
func Decode(data []byte, want Kind) (*File, error) {
	f := new(File)
	outline := checkOutline(data)
	if errors.Is(outline, fault.ErrTooLarge) {
		return nil, outline
	}
	err := json.Unmarshal(data, f)
	switch {
	case f.Version > Version: // which explains any error
		return nil, Invalid("the file has format version %d, and this release reads up to %d; upgrade the library",
			f.Version, Version)
	case err != nil:
		return nil, Invalid("%w", err)
	case outline != nil:
		return nil, outline
	case f.Version < 1:
		return nil, Invalid("this is not a saved model: it has no format version")
	case f.Kind != want:
		return nil, Invalid("the file holds %v, but the receiver is %v", f.Kind, want)
	case f.Options == nil || f.Training == nil:
		return nil, Invalid(`"options" or "training" is missing`)
	}
	return f, f.migrate()
}

// Invalid returns an ErrFormat with the given cause.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", fault.ErrFormat, fmt.Errorf(format, args...))
}
