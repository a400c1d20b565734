package scale

import (
	"context"
	"errors"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// ErrUnmeasured reports a row that is malformed, not finite, or too large to square.
var ErrUnmeasured = errors.New("a row cannot be measured")

const mostSquares = 0x1p1000

// A Survey is the admitted rows of one call, on their way into a scale.
type Survey struct {
	Context context.Context
	Rows    gap.Rows // whose list of gaps the scale may add to
	// Shuffle lists the rows in a random order. It is not called for one row.
	Shuffle func() ([]uint32, error)
	Weights weights.Store
	Given   bool // the model started from weights that it did not learn

	Row feature.Row // room for one
}

// Settled is how many values it takes for their spread to be about right.
const Settled = 32

// mayShrink reports whether to trust an anchor that rests on so many values. A
// shaky one is right for the weights that were learned under it, but not for given ones.
func (s *Survey) mayShrink(values float64) bool { return !s.Given || values >= Settled }

// each visits the rows, until one is refused. The order is random, since sorted
// rows would look like a drift.
func (s *Survey) each(visit func(x *feature.Row) (ok bool)) error {
	if s.Rows.Len() == 1 {
		if s.Rows.Read(0, &s.Row) && visit(&s.Row) {
			return nil
		}
		return ErrUnmeasured
	}
	order, err := s.Shuffle()
	if err != nil {
		return err
	}
	var ahead simd.Sweep
	ahead.SetTable(s.Rows.Table())
	watch := fault.NewWatch(s.Context)
	for place, row := range order {
		ahead.Prefetch(order, place)
		if !s.Rows.Read(int(row), &s.Row) || !visit(&s.Row) {
			return ErrUnmeasured
		}
		if err := watch.After(len(s.Row.Values)); err != nil {
			return err
		}
	}
	return nil
}
