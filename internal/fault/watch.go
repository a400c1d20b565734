package fault

import (
	"context"
	"fmt"
)

// Stopped returns an error that wraps the context's, if it has ended.
func Stopped(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return fmt.Errorf("perceptron: training stopped: %w", ctx.Err())
	default:
		return nil
	}
}

// A Watch looks at a context now and then, in a loop over rows.
type Watch struct {
	ctx  context.Context
	work int
}

// NewWatch returns a watch on ctx.
func NewWatch(ctx context.Context) Watch { return Watch{ctx: ctx} }

// After counts a row of so many values. Every millisecond or so, it is [Stopped].
func (w *Watch) After(values int) error {
	w.work += values + 4
	if w.work < 1<<15 {
		return nil
	}
	w.work = 0
	return Stopped(w.ctx)
}
