// Package label keeps the labels that name classes. It sorts them, numbers them, prints them and saves them.
//
// A class's number is its place in the order of arrival, so that a new class
// moves no weights. Callers see classes in the order of their labels.
package label

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// mostClasses is the limit on classes.
const mostClasses = 1 << 14

// Compare orders labels by their underlying values, false before true.
func Compare[L comparable](a, b L) int {
	switch x, y := reflect.ValueOf(a), reflect.ValueOf(b); {
	case a == b:
		return 0
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	case x.Kind() == reflect.String:
		return strings.Compare(x.String(), y.String())
	case x.Bool():
		return 1
	default:
		return -1
	}
}

// Check verifies that a label, which is that of the given row, can name a class.
func Check[L comparable](row int, label L) error {
	if v := reflect.ValueOf(label); v.CanFloat() {
		switch f := v.Float(); {
		case !simd.IsFinite(f):
			return fault.NotFiniteTarget(row, f)
		case f != math.Trunc(f):
			return fault.Errorf("%w: row %d has label %v, which is not a whole number; "+
				"to predict quantities use a Perceptron with WithActivation(Identity)", fault.ErrTarget, fault.Row(row), f)
		}
	}
	return nil
}

// A Set is the labels of a model's classes. Its zero value is empty.
type Set[L comparable] struct {
	labels  []L          // by number
	numbers map[L]uint16 // by label
	sorted  []uint16     // the numbers, in the order of their labels

	texts []string // by number: a label that is a string, or ""

	committed int
}

// Len returns the number of classes.
func (s *Set[L]) Len() int { return len(s.labels) }

// Labels returns the labels, by number. The slice is the set's own.
func (s *Set[L]) Labels() []L { return s.labels }

// Text returns a class's label if that is a string, and otherwise "".
func (s *Set[L]) Text(number int) string { return s.texts[number] }

// Sorted returns the numbers, in the order of their labels. The slice is the set's own.
func (s *Set[L]) Sorted() []uint16 { return s.sorted }

// Before reports whether class a has a lower label than class b.
func (s *Set[L]) Before(a, b int) bool { return Compare(s.labels[a], s.labels[b]) < 0 }

// Find returns the number of a known label.
func (s *Set[L]) Find(label L) (number uint16, ok bool) {
	if len(s.labels) > 4 {
		number, ok = s.numbers[label]
		return number, ok
	}
	// Trying every one of a few labels takes no branch that can be mispredicted.
	found := -1
	for n, known := range s.labels {
		if known == label {
			found = n
		}
	}
	return uint16(found), found >= 0
}

// Number returns a label's number, adding the label if it is new.
func (s *Set[L]) Number(row int, label L) (uint16, error) {
	if n, ok := s.Find(label); ok {
		return n, nil
	}
	if err := Check(row, label); err != nil {
		return 0, err
	}
	if len(s.labels) == mostClasses {
		return 0, fault.Errorf("%w: the label of row %d would pass the limit of %d classes", fault.ErrTooLarge, fault.Row(row), mostClasses)
	}
	return s.add(label), nil
}

func (s *Set[L]) add(label L) uint16 {
	var text string
	if v := reflect.ValueOf(&label).Elem(); v.Kind() == reflect.String {
		text = strings.Clone(v.String()) // so as not to pin the caller's buffer
		v.SetString(text)
	}
	s.texts = append(s.texts, text)
	if s.numbers == nil {
		s.numbers = make(map[L]uint16)
	}
	n := uint16(len(s.labels))
	at, _ := slices.BinarySearchFunc(s.sorted, label, func(n uint16, l L) int { return Compare(s.labels[n], l) })
	s.labels, s.numbers[label], s.sorted = append(s.labels, label), n, slices.Insert(s.sorted, at, n)
	return n
}

// NumberAll returns the number of each label. The new ones are numbered in
// sorted order, whatever the order of the rows.
func (s *Set[L]) NumberAll(ctx context.Context, y []L) ([]uint16, error) {
	classes, known := make([]uint16, len(y)), len(s.labels)
	watch := fault.NewWatch(ctx)
	for i, label := range y {
		class, err := s.Number(i, label)
		if err == nil {
			err = watch.After(0)
		}
		if err != nil {
			return nil, err
		}
		classes[i] = class
	}
	if slices.IsSortedFunc(s.labels[known:], Compare) {
		return classes, nil
	}
	arrived := slices.Clone(s.labels)
	s.truncate(known)
	for _, label := range slices.SortedFunc(slices.Values(arrived[known:]), Compare) {
		s.add(label)
	}
	renumbered := make([]uint16, len(arrived))
	for n, label := range arrived {
		renumbered[n] = s.numbers[label]
	}
	for i, n := range classes {
		classes[i] = renumbered[n]
	}
	return classes, nil
}

// truncate forgets all but the first n labels.
func (s *Set[L]) truncate(n int) {
	if n == len(s.labels) {
		return
	}
	for _, label := range s.labels[n:] {
		delete(s.numbers, label)
	}
	s.labels, s.texts = slices.Delete(s.labels, n, len(s.labels)), slices.Delete(s.texts, n, len(s.texts))
	s.sorted = slices.DeleteFunc(s.sorted, func(number uint16) bool { return int(number) >= n })
}

// Commit makes the present classes those that [Set.Undo] returns to.
func (s *Set[L]) Commit() { s.committed = s.Len() }

// Undo forgets the classes that have come since the last commit.
func (s *Set[L]) Undo() { s.truncate(s.committed) }

// Clone returns a committed copy.
func (s *Set[L]) Clone() *Set[L] {
	return &Set[L]{slices.Clone(s.labels), maps.Clone(s.numbers), slices.Clone(s.sorted), slices.Clone(s.texts), s.Len()}
}

// Show returns a label as one short cell, quoted if it would not print plainly.
func Show[L comparable](label L) string {
	const width = 24
	text := fmt.Sprint(label)
	if utf8.RuneCountInString(text) > width {
		text = fmt.Sprintf("%.*s…", width-1, text)
	}
	if quoted := strconv.Quote(text); text == "" || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}
