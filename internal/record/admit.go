package record

import (
	"cmp"
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// An intake decides what becomes of the values that are new in one call.
type intake struct {
	open    []bool                   // by column: whether to learn them, as they are not ids
	counter *feature.Counter[string] // unless nil, counts them in place of that
}

func (in *intake) take(s *schema, column int, key []byte) (slot uint32, added bool) {
	switch {
	case !in.open[column]:
	case in.counter != nil:
		in.counter.Add(string(key))
	case s.limit.Allows(s.Len() + 1):
		return s.features.Add(view(key)), true
	}
	return 0, false
}

func (r *rows) Admit(ctx context.Context, _ feature.Cost) error {
	s, watch := r.schema, fault.NewWatch(ctx)
	r.encoded = r.encoded[:0]
	if err := r.inspect(ctx, &watch); err != nil {
		return err
	}
	for _, key := range feature.Commonest(ctx, s.limit.Spare(s.Len(), r.Len(), int(s.limit)), r.Len(), r.countNew) {
		s.features.Add(key)
	}
	r.encoded, r.slab = slices.Grow(r.encoded, r.Len())[:r.Len()], simd.Entries{Slots: r.slab.Slots[:0], Values: r.slab.Values[:0]}
	clear(r.encoded)
	const first = 512 // rows, which bring most of the categories
	for i := range r.x {
		if i == first {
			r.encodeKnown(ctx, first)
		}
		if r.encoded[i].Slots != nil {
			continue
		}
		if err := cmp.Or(r.encode(i, &r.row, &r.intake), watch.After(8*len(s.columns))); err != nil {
			return err
		}
		r.encoded[i] = keep(&r.slab, &r.row)
	}
	if err := r.followMedians(&watch); err != nil {
		return err
	}
	for _, row := range r.encoded {
		s.fillIn(row.Values)
	}
	return nil
}

func (r *rows) countNew(row int, c *feature.Counter[string]) (size int, err error) {
	return 8 * len(r.schema.columns), r.encode(row, &r.row, &intake{r.intake.open, c})
}

// keep copies a row to the end of a slab.
func keep(slab *simd.Entries, row *feature.Row) simd.Entries {
	start := len(slab.Slots)
	slab.Slots, slab.Values = append(slab.Slots, row.Slots...), append(slab.Values, row.Values...)
	return simd.Entries{Slots: slab.Slots[start:], Values: slab.Values[start:]}
}

// encodeKnown encodes, on several cores, those records from first on that have no fault and nothing new.
func (r *rows) encodeKnown(ctx context.Context, first int) {
	columns := len(r.schema.columns)
	parallel.Over(len(r.x)-first, 16*columns).Each(func(lo, hi int) {
		if fault.Stopped(ctx) != nil {
			return
		}
		var row feature.Row
		slab := simd.Entries{Slots: make([]uint32, 0, (hi-lo)*(columns+1)), Values: make([]float64, 0, (hi-lo)*(columns+1))}
		for i := first + lo; i < first+hi; i++ {
			if r.encode(i, &row, nil) == nil && row.Unknown == 0 {
				r.encoded[i] = keep(&slab, &row)
			}
		}
	})
}
