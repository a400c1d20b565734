package label

import (
	"encoding/json"
	"reflect"

	"github.com/perceptron/perceptron/internal/modelfile"
)

// Save returns the labels as a file lists them.
func (s *Set[L]) Save() (classes []json.RawMessage, err error) {
	for _, label := range s.labels {
		class, err := modelfile.EncodeLabel(reflect.ValueOf(label))
		if err != nil {
			return nil, err
		}
		classes = append(classes, class)
	}
	return classes, nil
}

// Load is the inverse of [Set.Save], into an empty set.
func (s *Set[L]) Load(classes []json.RawMessage) error {
	for i, class := range classes {
		var label L
		if err := modelfile.DecodeLabel(class, reflect.ValueOf(&label).Elem()); err != nil {
			return err
		}
		n, err := s.Number(i, label)
		if err != nil {
			return modelfile.Invalid("in the list of classes: %w", err)
		}
		if int(n) != i {
			return modelfile.Invalid("class %s is listed twice", Show(label))
		}
	}
	return nil
}
