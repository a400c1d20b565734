package label

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/perceptron/perceptron/internal/saved"
)

// Save returns the labels as a file lists them.
func (s *Set[L]) Save() (classes []json.RawMessage, err error) {
	for _, label := range s.labels {
		class, err := encode(reflect.ValueOf(label))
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
		if err := decode(class, reflect.ValueOf(&label).Elem()); err != nil {
			return err
		}
		n, err := s.Number(i, label)
		if err != nil {
			return saved.Invalid("in the list of classes: %w", err)
		}
		if int(n) != i {
			return saved.Invalid("class %s is listed twice", Show(label))
		}
	}
	return nil
}

// encode writes a label's underlying value, whatever methods its type has.
func encode(label reflect.Value) (json.RawMessage, error) {
	switch {
	case label.CanInt():
		return json.Marshal(label.Int())
	case label.CanUint():
		return json.Marshal(label.Uint())
	case label.CanFloat():
		return json.Marshal(label.Float())
	case label.Kind() == reflect.Bool:
		return json.Marshal(label.Bool())
	default:
		return json.Marshal(saved.Text(label.String()))
	}
}

// decode is the inverse of [encode].
func decode(data json.RawMessage, label reflect.Value) error {
	var err error
	switch text := string(data); {
	case label.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, label.Type().Bits())
		label.SetInt(n)
	case label.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, label.Type().Bits())
		label.SetUint(n)
	case label.CanFloat():
		var f float64
		f, err = strconv.ParseFloat(text, label.Type().Bits())
		label.SetFloat(f)
	case label.Kind() == reflect.Bool:
		label.SetBool(text == "true")
		if text != "true" && text != "false" {
			err = strconv.ErrSyntax
		}
	default:
		var t saved.Text
		err = t.UnmarshalJSON(data)
		label.SetString(string(t))
	}
	if err != nil {
		return saved.Invalid("class %.40s is not of type %v", data, label.Kind())
	}
	return nil
}
