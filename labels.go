package perceptron

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/kernel"
)

// Label is the types that can name a class. A float must be a whole number.
type Label interface {
	~string | ~bool |
		~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

const maxClasses = 1 << 14

// compareLabels orders labels by their underlying values, false before true.
func compareLabels[L Label](a, b L) int {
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

func checkLabel[L Label](row int, label L) error {
	if v := reflect.ValueOf(label); v.CanFloat() {
		switch f := v.Float(); {
		case !kernel.IsFinite(f):
			return notFiniteTarget(row, f)
		case f != math.Trunc(f):
			return fmt.Errorf("%w: row %d has label %v, which is not a whole number; "+
				"to predict quantities use a Perceptron with WithActivation(Identity)", ErrTarget, row, f)
		}
	}
	return nil
}

// A labelSet numbers classes in order of arrival, so that a new one moves no weights.
type labelSet[L Label] struct {
	labels  []L          // by number
	numbers map[L]uint16 // by label
	sorted  []uint16     // the numbers, in the order of their labels
}

func (s *labelSet[L]) before(a, b int) bool { return compareLabels(s.labels[a], s.labels[b]) < 0 }

func (s *labelSet[L]) find(label L) (number uint16, ok bool) {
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

// number returns a label's number, adding the label if it is new.
func (s *labelSet[L]) number(row int, label L) (uint16, error) {
	if n, ok := s.find(label); ok {
		return n, nil
	}
	if err := checkLabel(row, label); err != nil {
		return 0, err
	}
	if len(s.labels) == maxClasses {
		return 0, fmt.Errorf("%w: the label of row %d would pass the limit of %d classes", ErrTooLarge, row, maxClasses)
	}
	return s.add(label), nil
}

func (s *labelSet[L]) add(label L) uint16 {
	if v := reflect.ValueOf(&label).Elem(); v.Kind() == reflect.String {
		v.SetString(strings.Clone(v.String())) // so as not to pin the caller's buffer
	}
	if s.numbers == nil {
		s.numbers = make(map[L]uint16)
	}
	n := uint16(len(s.labels))
	at, _ := slices.BinarySearchFunc(s.sorted, label, func(n uint16, l L) int { return compareLabels(s.labels[n], l) })
	s.labels, s.numbers[label], s.sorted = append(s.labels, label), n, slices.Insert(s.sorted, at, n)
	return n
}

// numberAll returns the number of each label. The new ones are numbered in
// sorted order, whatever the order of the rows.
func (s *labelSet[L]) numberAll(y []L) ([]uint16, error) {
	classes, known := make([]uint16, len(y)), len(s.labels)
	for i, label := range y {
		var err error
		classes[i], err = s.number(i, label)
		if err != nil {
			return nil, err
		}
	}
	if slices.IsSortedFunc(s.labels[known:], compareLabels) {
		return classes, nil
	}
	arrived := slices.Clone(s.labels)
	s.truncate(known)
	for _, label := range slices.SortedFunc(slices.Values(arrived[known:]), compareLabels) {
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
func (s *labelSet[L]) truncate(n int) {
	if n == len(s.labels) {
		return
	}
	for _, label := range s.labels[n:] {
		delete(s.numbers, label)
	}
	s.labels = slices.Delete(s.labels, n, len(s.labels))
	s.sorted = slices.DeleteFunc(s.sorted, func(number uint16) bool { return int(number) >= n })
}

func (s *labelSet[L]) clone() *labelSet[L] {
	return &labelSet[L]{slices.Clone(s.labels), maps.Clone(s.numbers), slices.Clone(s.sorted)}
}
