package fault

import (
	"errors"
	"fmt"
	"slices"
)

// A Row is a row's number, as an argument of [Errorf].
type Row int

// A rowError can be worded again with other numbers for its rows.
type rowError struct {
	error
	format string
	args   []any
}

func (e *rowError) Unwrap() error { return e.error }

// Errorf is [fmt.Errorf] for an error that names a [Row].
func Errorf(format string, args ...any) error {
	return &rowError{fmt.Errorf(format, args...), format, args}
}

// Renumber turns an error about some of a caller's rows into one about them all.
// numbers has the caller's number for each of those rows, or is nil if none was left out.
func Renumber(err error, numbers []uint32) error {
	var e *rowError
	if numbers == nil || !errors.As(err, &e) || e.Error() != err.Error() {
		return err
	}
	args := slices.Clone(e.args)
	for i, arg := range args {
		if row, ok := arg.(Row); ok {
			args[i] = Row(numbers[row])
		}
	}
	return Errorf(e.format, args...)
}
