// Package modelfile is the envelope of a saved model, which docs/format.md describes. It reads
// the JSON, checks its version and its kind, and migrates older versions. What is inside belongs to
// the parts of a model, which each write and check their own.
//
// Whatever a release has written must stay readable: add to it with care, and
// raise Version if an older reader would get the new form wrong.
package modelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/saved"
)

// Version is the version of the format that this package writes.
const Version = 3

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
	Activation string   `json:"activation"`
	Threshold  *float64 `json:"threshold,omitempty"`
	model.Saved
	Options  *saved.Section `json:"options"`
	Training *Training      `json:"training"`

	StrayInside bool `json:"stray_inside,omitempty"` // of version 2
}

// Training is the last key of a file.
type Training struct {
	model.Training
	Scale *scaleV1 `json:"scale,omitempty"`
}

// Decode reads a file, which must be of the given kind.
func Decode(data []byte, want Kind) (*File, error) {
	f := new(File)
	outline := checkOutline(data)
	if errors.Is(outline, fault.ErrTooLarge) {
		return nil, outline
	}
	err := saved.Unmarshal(data, f)
	switch {
	case f.Version > Version: // which explains any error
		return nil, saved.Invalid("the file has format version %d, and this release reads up to %d; upgrade the library",
			f.Version, Version)
	case err != nil:
		return nil, err
	case outline != nil:
		return nil, outline
	case f.Version < 1:
		return nil, saved.Invalid("this is not a saved model: it has no format version")
	case f.Kind != want:
		return nil, saved.Invalid("the file holds %v, but the receiver is %v", f.Kind, want)
	case f.Options == nil || f.Training == nil:
		return nil, saved.Invalid(`"options" or "training" is missing`)
	}
	return f, f.migrate()
}

// ReadOptions returns the value of each option, by its key in lower case.
func (f *File) ReadOptions() (map[string]json.RawMessage, error) {
	options, err := saved.Read[map[string]json.RawMessage](f.Options)
	if err != nil {
		return nil, saved.Invalid(`"options" must be an object`)
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		options[strings.ToLower(key)] = options[key]
	}
	return options, nil
}
