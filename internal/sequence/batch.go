package sequence

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Batch is the sequences of one call, and the [learn.Method] that learns them. Its examples
// are their pieces. It may be used for one call after another, in the same memory.
type Batch struct {
	pieces
	Rows   feature.Rows // the tokens
	Labels []uint16     // by token
	// Guess is what the running weights gave the latest piece, or after an Update the whole sequence.
	Guess []uint16

	ctx    context.Context // for the search of a very long sequence
	starts []int           // of each sequence among the tokens, and then where the last ends
}

// Admit checks sequences, makes room in a model for their labels and features, and makes them the batch.
func Admit[L comparable](ctx context.Context, b *Batch, m *model.Model, labels *label.Set[L], x [][][]string, y [][]L) (err error) {
	b.ctx, b.starts = ctx, append(b.starts[:0], 0)
	longest := 0
	for i := range x {
		if len(x[i]) != len(y[i]) {
			return fault.Errorf("%w: sequence %d has %d tokens and %d labels", fault.ErrShape, fault.Row(i), len(x[i]), len(y[i]))
		}
		if len(x[i]) > len(x[longest]) {
			longest = i
		}
		b.starts = append(b.starts, b.starts[i]+len(x[i]))
	}
	if len(x[longest]) == 0 {
		return fmt.Errorf("%w: every sequence is empty", fault.ErrShape)
	}
	b.Labels, err = labels.NumberAll(ctx, endToEnd(y))
	if err != nil {
		return cmp.Or(badLabelIn(y), err)
	}
	if err := checkSize(longest, len(x[longest]), labels.Len()); err != nil {
		return err
	}
	b.cut(b.starts)
	readoutOf(m).observe(b.Labels, b.starts)
	namesOf(m).AdmitNameless(linksFor(labels.Len()))
	b.Rows = namesOf(m).Reuse(b.Rows, endToEnd(x))
	return m.Admit(ctx, b.Rows)
}

// Release lets go of the caller's tokens. It reports whether the batch and its learner are small enough to keep for another call.
func (b *Batch) Release(m *model.Model, tokens [][]string) (isSmall bool) {
	b.Rows = namesOf(m).Reuse(b.Rows, nil)
	labels := int64(m.Readout.Len())
	numbers := (int64(len(tokens)) + labels) * max(labels, simd.Width)
	for _, names := range tokens {
		numbers += int64(len(names))
	}
	return numbers <= 1<<15
}

func endToEnd[T any](sequences [][]T) []T {
	if len(sequences) == 1 {
		return sequences[0]
	}
	return slices.Concat(sequences...)
}

// badLabelIn names the first label that cannot be one, if there is any.
func badLabelIn[L comparable](y [][]L) error {
	for i, labels := range y {
		for token, l := range labels {
			if err := label.Check(token, l); err != nil {
				return fault.Errorf("%w, in sequence %d", err, fault.Row(i))
			}
		}
	}
	return nil
}
