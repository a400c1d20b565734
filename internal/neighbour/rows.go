package neighbour

import (
	"context"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// codedRows is rows as a keeper sees them.
type codedRows struct {
	feature.Rows // the base's
	keeper       *keeper
	codes        []byte // of every row, after codeAll
}

func (c *codedRows) Size() int { return c.keeper.Len() }

// Table implements [feature.Rows]. No sweep reads these rows.
func (c *codedRows) Table() simd.Table { return simd.Table{} }

func (c *codedRows) Read(i int, r *feature.Row) bool {
	code, ok := c.Code(i, r)
	if ok {
		c.keeper.similarities(code, r)
	}
	return ok
}

// Code returns the code of row i, perhaps in r's memory. It reports false for a bad row.
func (c *codedRows) Code(i int, r *feature.Row) (code []byte, ok bool) {
	size := 8 * c.keeper.book.Groups()
	if c.codes != nil {
		return c.codes[i*size:][:size], true
	}
	if !c.readBase(i, r.Inner()) {
		return nil, false
	}
	r.Scratch.Bytes = append(r.Scratch.Bytes[:0], make([]byte, size)...)
	c.keeper.book.Code(r.Scratch.Bytes, &r.Inner().Entries)
	return r.Scratch.Bytes, true
}

func (c *codedRows) readBase(i int, r *feature.Row) bool {
	return c.Rows.Read(i, r) && simd.Finite(r.Values)
}

// Near returns what compares a tile with the kept rows, once it is given their terms.
func (c *codedRows) Near() simd.Near {
	k := c.keeper
	return simd.Near{Groups: k.book.Groups(), Reach: k.book.Reach, Others: k.codes.Tile(0)}
}

// Keep returns the feature that a step on row i goes to, and its part of the step.
// That is the row itself, which it keeps if need be; or once no more can be
// kept, the most similar one, and that similarity.
func (c *codedRows) Keep(i int, r *feature.Row) (slot uint32, part float64) {
	k := c.keeper
	code, _ := c.Code(i, r)
	if slot, ok := k.slotOf[string(code)]; ok {
		return slot, 1
	}
	if k.Most.Allows(k.Len() + 1) {
		return k.add(code), 1
	}
	k.similarities(code, r)
	nearest, best, second := simd.Top(r.Values, -1)
	if best == second {
		nearest = slices.Index(r.Values, best)
	}
	return uint32(nearest), best
}

// codeAll codes the admitted rows of a Train call, once for all its epochs.
func (c *codedRows) codeAll(ctx context.Context) error {
	k := c.keeper
	size := 8 * k.book.Groups()
	codes := make([]byte, c.Len()*size)
	err := parallel.Over(c.Len(), 8*size).Try(func(lo, hi int) error {
		var r feature.Row
		for i := lo; i < hi; i++ {
			if !c.readBase(i, &r) {
				return c.Check(i)
			}
			k.book.Code(codes[i*size:][:size], &r.Entries)
		}
		return fault.Stopped(ctx)
	})
	c.codes = codes
	return err
}

func (c *codedRows) firstFault() (err error) {
	for i := 0; i < c.Len() && err == nil; i++ {
		err = c.Check(i)
	}
	return err
}
