package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
)

// A Split lists the examples to learn, and those held out. Both keep their order.
type Split struct{ Training, HeldOut []uint32 }

// HoldOut splits the examples at random. It holds out the same fraction of every class as
// nearly as it can, but never all of one. Examples that have no classes count as one.
func (e *Examples) HoldOut(ctx context.Context, fraction float64, seed uint64) (Split, error) {
	classes := e.Classes
	if classes == nil {
		classes = make([]uint16, e.Len())
	}
	quota := make([]int, int(slices.Max(classes))+1)
	for _, class := range classes {
		quota[class]++
	}
	counted, granted := 0, 0
	for class, count := range quota {
		counted += count
		due := int(math.Round(float64(counted)*fraction)) - granted
		quota[class] = max(0, min(due, count-1))
		granted += quota[class]
	}
	if granted == 0 {
		return Split{}, fmt.Errorf("%w: WithValidation(%v) holds out none of the %d rows", fault.ErrOption, fraction, len(classes))
	}
	held := make([]bool, len(classes))
	order, err := Permutation(ctx, len(classes), seed, holdOutStream)
	if err != nil {
		return Split{}, err
	}
	for _, row := range order {
		held[row] = quota[classes[row]] > 0
		quota[classes[row]]--
	}
	s := Split{order[:0], make([]uint32, 0, granted)}
	for row, isHeld := range held {
		if isHeld {
			s.HeldOut = append(s.HeldOut, uint32(row))
		} else {
			s.Training = append(s.Training, uint32(row))
		}
	}
	return s, nil
}

// Deal returns a fold for each example, such that each class is spread evenly over the folds.
func Deal(classes []uint16, folds int, seed uint64) (foldOf []int) {
	order, _ := Permutation(context.Background(), len(classes), seed, foldStream) // which cannot be cancelled
	slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(classes[a], classes[b]) })
	foldOf = make([]int, len(classes))
	for place, row := range order {
		foldOf[row] = place % folds
	}
	return foldOf
}
