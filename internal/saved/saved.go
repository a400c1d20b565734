// Package saved has the values that the parts of a model write into a file, and the
// checks that they make on reading them. Each part defines its own saved form from
// these, and package modelfile puts the forms together.
//
// A file lists a model's features in a fixed order. A feature's position is its place in that list.
package saved

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/fault"
)

// Invalid returns an ErrFormat with the given cause.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", fault.ErrFormat, fmt.Errorf(format, args...))
}

// A Section is a saved form that stays in JSON until the package that knows its type reads it.
// So what all models share need not know what only some have.
type Section struct {
	data []byte
	err  error // of writing it
}

// List returns a section that holds a list, or nil if that is empty.
func List[T any](list []T) *Section {
	if len(list) == 0 {
		return nil
	}
	return Write(list)
}

// Write returns a section that holds a value.
func Write[T any](value T) *Section {
	data, err := json.Marshal(value)
	return &Section{data, err}
}

// Read returns the value that a section holds. A nil section holds the zero value.
func Read[T any](s *Section) (value T, err error) {
	if s == nil {
		return value, nil
	}
	err = Unmarshal(s.data, &value)
	return value, err
}

// Unmarshal is [json.Unmarshal]. Its error is an ErrFormat, which names the file's keys and none of the Go types that they are read into.
func Unmarshal[T any](data []byte, into *T) error {
	var wrongType *json.UnmarshalTypeError
	switch err := json.Unmarshal(data, into); {
	case errors.As(err, &wrongType):
		keys := slices.DeleteFunc(strings.Split(wrongType.Field, "."), func(key string) bool { return key != strings.ToLower(key) })
		return Invalid("%s has a JSON %.40s, which does not belong there", cmp.Or(strings.Join(keys, "."), "the file"), wrongType.Value)
	case err != nil:
		return Invalid("%w", err)
	}
	return nil
}

// IsEmpty reports whether a section is nil or an empty list.
func (s *Section) IsEmpty() bool {
	list, err := Read[[]struct{}](s)
	return err == nil && len(list) == 0
}

// MarshalJSON implements [json.Marshaler].
func (s *Section) MarshalJSON() ([]byte, error) { return s.data, s.err }

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Section) UnmarshalJSON(data []byte) error {
	s.data = bytes.Clone(data)
	return nil
}

// Rising reports whether each item of a list is greater than the one before it.
func Rising[T cmp.Ordered](list []T) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1] >= list[i] {
			return false
		}
	}
	return true
}

// ArePositions reports whether a list rises, and stays below the number of features.
func ArePositions(at []uint32, features int) bool {
	return len(at) == 0 || Rising(at) && int64(at[len(at)-1]) < int64(features)
}
