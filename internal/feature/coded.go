package feature

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/code"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
)

// CodedRows is the rows of a [Similar] encoder.
type CodedRows struct {
	Rows   // the base's
	keeper *keeper
	codes  []byte // of every row, after Prepare
}

// Size implements [Rows].
func (c *CodedRows) Size() int { return c.keeper.Len() }

// Table implements [Rows]. No sweep reads these rows.
func (c *CodedRows) Table() kernel.Table { return kernel.Table{} }

// Read implements [Rows].
func (c *CodedRows) Read(i int, r *Row) bool {
	code, ok := c.Code(i, r)
	if ok {
		c.keeper.similarities(code, r)
	}
	return ok
}

// Code returns the code of row i, perhaps in r's memory. It reports false for a bad row.
func (c *CodedRows) Code(i int, r *Row) (code []byte, ok bool) {
	size := 8 * c.keeper.book.Groups()
	if c.codes != nil {
		return c.codes[i*size:][:size], true
	}
	if !c.readBase(i, r) {
		return nil, false
	}
	r.code = append(r.code[:0], make([]byte, size)...)
	c.keeper.book.Code(r.code, &r.Entries)
	return r.code, true
}

func (c *CodedRows) readBase(i int, r *Row) bool {
	r.Slots = nil
	return c.Rows.Read(i, r) && kernel.Finite(r.Values)
}

// Near returns a kernel that compares a tile with the kept rows, once it is given their terms.
func (c *CodedRows) Near() kernel.Near {
	k := c.keeper
	return kernel.Near{Groups: k.book.Groups(), Reach: k.book.Reach, Others: k.codes.Tile(0)}
}

// Kept returns the codes of the kept rows.
func (c *CodedRows) Kept() *code.Tiles { return &c.keeper.codes }

// Keep returns the feature that a step on row i goes to, and its part of the step.
// That is the row itself, which it keeps if need be; or once no more can be
// kept, the most similar one, and that similarity.
func (c *CodedRows) Keep(i int, r *Row) (slot uint32, part float64) {
	k := c.keeper
	code, _ := c.Code(i, r)
	if slot, ok := k.slotOf[string(code)]; ok {
		return slot, 1
	}
	if k.limit.Allows(k.Len() + 1) {
		return k.add(code), 1
	}
	k.similarities(code, r)
	nearest, best, second := kernel.Top(r.Values, -1)
	if best == second {
		nearest = slices.Index(r.Values, best)
	}
	return uint32(nearest), best
}

// Prepare codes the admitted rows of a Train call, which have the given classes.
// If they are far more than the book was made from, it first makes a new one.
func (c *CodedRows) Prepare(ctx context.Context, classes []uint16) error {
	k := c.keeper
	if k.book == nil || c.Len() >= 2*k.book.Rows && k.book.Rows < sampleSize {
		if err := c.renewBook(ctx, classes); err != nil {
			return err
		}
	}
	size := 8 * k.book.Groups()
	codes := make([]byte, c.Len()*size)
	err := parallel.Over(c.Len(), 8*size).Try(func(lo, hi int) error {
		var r Row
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

func (c *CodedRows) renewBook(ctx context.Context, classes []uint16) error {
	sample, err := c.sample(classes)
	if err != nil {
		return err
	}
	book, err := code.NewBook(ctx, sample, c.Len())
	if err != nil {
		return err
	}
	k := c.keeper
	old, translated := k.kept, make([]byte, 8*book.Groups())
	k.kept = newKept(book)
	for slot := range old.slots {
		book.Translate(translated, old.book, old.codes.Append(nil, slot))
		k.add(translated)
	}
	return nil
}

const (
	sampleSize     = 4096 // rows
	mostIndicators = 256  // of records: the commonest
)

// sample returns rows from all over the call.
func (c *CodedRows) sample(classes []uint16) (s code.Sample, err error) {
	var r Row
	rows, counts := SpreadOut(c.Len(), min(c.Len(), sampleSize, max(256, 1<<22/c.keeper.base.Len()))), make([]int, c.keeper.base.Len())
	for _, i := range rows {
		if !c.readBase(i, &r) {
			return s, c.firstFault()
		}
		for _, slot := range r.Slots {
			counts[slot]++
		}
		s.Classes = append(s.Classes, classes[i])
	}
	s.Slots = c.columns(&r, counts)
	places := make([]int, len(counts)) // each slot's column, plus 1
	for j, slot := range s.Slots {
		places[slot], s.Values = j+1, append(s.Values, make([]float64, len(rows)))
	}
	for n, i := range rows {
		c.readBase(i, &r)
		for at, v := range r.Values {
			if j := places[r.Slot(at)]; j > 0 {
				s.Values[j-1][n] = v
			}
		}
	}
	return s, nil
}

// columns returns the base's slots that are to be coded, given one row, and how often each indicator comes.
func (c *CodedRows) columns(r *Row, counts []int) (slots []int) {
	if r.Slots == nil {
		for slot := range counts {
			slots = append(slots, slot)
		}
		return slots
	}
	// Ties go by the order of a saved model, which does not depend on the slots.
	order := c.keeper.base.Save(new(modelfile.Features), func(int) bool { return true })
	for _, slot := range r.Slots[:r.Quantities] {
		counts[slot] = math.MaxInt32
	}
	slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(counts[b], counts[a]) })
	for _, slot := range order[:min(len(order), r.Quantities+mostIndicators)] {
		if counts[slot] > 0 || len(slots) == 0 {
			slots = append(slots, int(slot))
		}
	}
	slices.Sort(slots)
	return slots
}

func (c *CodedRows) firstFault() (err error) {
	for i := 0; i < c.Len() && err == nil; i++ {
		err = c.Check(i)
	}
	return err
}
