package feature

import (
	"cmp"
	"context"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

func (r *recordRows) Admit(ctx context.Context, _ int) error {
	watch := fault.NewWatch(ctx)
	r.cache.reset(len(r.x), 0)
	if err := r.takeCensus(ctx, &watch); err != nil {
		return err
	}
	s := r.schema
	if s.limit.needsTally(s.Len(), len(r.x), int(s.limit)) {
		r.admitCommonest(&watch)
	}
	c := &r.cache
	c.reset(len(r.x), 0)
	c.rows, r.slab = c.rows[:len(r.x)], simd.Entries{Slots: r.slab.Slots[:0], Values: r.slab.Values[:0]}
	clear(c.rows)
	const opening = 512 // rows, which bring most of the categories
	for i := range r.x {
		if i == opening {
			r.encodeKnown(ctx, opening)
		}
		if c.rows[i].Slots != nil {
			continue
		}
		if err := cmp.Or(r.encode(i, &r.row, r.census.open), watch.After(8*len(s.columns))); err != nil {
			return err
		}
		c.rows[i] = keep(&r.slab, &r.row)
	}
	r.quantities = r.row.Quantities
	if err := r.followMedians(&watch); err != nil {
		return err
	}
	for _, row := range c.rows {
		s.fillIn(row.Values[:r.quantities])
	}
	return nil
}

func (r *recordRows) admitCommonest(watch *fault.Watch) {
	s, row := r.schema, Row{unknown: new(tally[string])}
	for i := range r.x {
		if r.encode(i, &row, r.census.open) != nil || watch.After(8*len(s.columns)) != nil {
			return // and the pass that follows says why
		}
	}
	for _, key := range row.unknown.commonest(int(s.limit) - s.Len()) {
		s.features.add(key)
	}
}

// keep copies a row to the end of a slab.
func keep(slab *simd.Entries, row *Row) simd.Entries {
	start := len(slab.Slots)
	slab.Slots, slab.Values = append(slab.Slots, row.Slots...), append(slab.Values, row.Values...)
	return simd.Entries{Slots: slab.Slots[start:], Values: slab.Values[start:]}
}

// encodeKnown encodes, on several cores, those records from first on that have no fault and nothing new.
func (r *recordRows) encodeKnown(ctx context.Context, first int) {
	columns := len(r.schema.columns)
	parallel.Over(len(r.x)-first, 16*columns).Each(func(lo, hi int) {
		if fault.Stopped(ctx) != nil {
			return
		}
		var row Row
		slab := simd.Entries{Slots: make([]uint32, 0, (hi-lo)*(columns+1)), Values: make([]float64, 0, (hi-lo)*(columns+1))}
		for i := first + lo; i < first+hi; i++ {
			if r.encode(i, &row, nil) == nil && !row.metUnknown {
				r.cache.rows[i] = keep(&slab, &row)
			}
		}
	})
}
