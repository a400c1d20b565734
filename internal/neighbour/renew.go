package neighbour

import (
	"context"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
)

// Codes go out of date when they were made from a few rows, when a column moves, and when
// a new one comes. A large call is its own sample to renew them from. For small calls a
// lookout counts how well the codes suit each window of rows, and only if they do not
// does it hold on to the next rows, until those make a sample.

const (
	window      = 128 // rows
	settledRows = 256 // a book made from fewer is made again from twice as many
)

// A lookout watches the rows of small calls.
type lookout struct {
	fits          []fit // by column of the book; nil at the start of a window
	rows, uncoded int   // in this window: all, and those that have a feature with no code
	gathering     bool
	gathered      []gatheredRow
}

// A gatheredRow is a row as the base read it. It is saved as it is, with positions for its slots.
type gatheredRow struct {
	Class      uint16        `json:"class"`
	Slots      []uint32      `json:"at,omitempty"`
	Values     saved.Numbers `json:"values"`
	Quantities int           `json:"quantities,omitempty"`
}

// copyOf makes l a copy of another, in its own memory. Gathered rows are only ever appended to.
func (l *lookout) copyOf(other *lookout) {
	fits := l.fits[:0]
	fits = append(fits, other.fits...)
	*l = *other
	l.fits = fits
}

// renew brings the codes up to date with the admitted rows of a call, which have the given
// classes. If that changes much of how the kept rows compare, it returns them in the old codes.
func (c *codedRows) renew(ctx context.Context, classes []uint16) (asLearned *codedRows, err error) {
	k, call := c.keeper, rowSource{c.Len(), c.readBase, classes}
	old, changed := k.kept, false
	switch {
	case k.book == nil || c.Len() >= 2*k.book.Rows && k.book.Rows < sampleSize:
		changed, err = true, k.remake(ctx, call)
	case c.Len() >= window && k.book.Rows >= settledRows:
		changed, err = k.refit(ctx, call)
	default:
		changed, err = k.watch(ctx, call, &k.row)
	}
	switch {
	case errors.Is(err, errBadRow):
		return nil, c.firstFault()
	case err != nil || !changed || k.Len() == 0:
		return nil, err
	}
	return (&keeper{kept: old}).keptRows(), nil
}

// watch shows the lookout some rows, and renews the codes once it has gathered enough. r is room for a row.
func (k *keeper) watch(ctx context.Context, from rowSource, r *feature.Row) (changed bool, err error) {
	l, isYoung := &k.lookout, k.book.Rows < settledRows
	for i := range from.rows {
		if !from.read(i, r) {
			return false, errBadRow
		}
		if l.gathering || isYoung {
			l.gathered = append(l.gathered, gatheredRow{from.classes[i], slices.Clone(r.Slots), append(saved.Numbers{}, r.Values...), r.Quantities})
		} else {
			l.count(k.book, r)
		}
	}
	switch {
	case isYoung && len(l.gathered) >= max(2*k.book.Rows, 16):
		return true, k.remake(ctx, l.source())
	case !isYoung && len(l.gathered) >= window:
		return k.refit(ctx, l.source())
	}
	return false, nil
}

// count takes a row into the window. If that ends it and the codes have not suited it, the lookout starts to gather.
func (l *lookout) count(b *book, r *feature.Row) {
	for len(l.fits) < len(b.Columns) {
		l.fits = append(l.fits, noValues())
	}
	uncoded := 0
	for i, v := range r.Values {
		if j, found := b.Find(r.Slot(i)); found {
			l.fits[j].Add(&b.Columns[j], v)
		} else if i < r.Quantities || len(b.Columns) < r.Quantities+mostIndicators {
			uncoded = 1
		}
	}
	l.rows, l.uncoded = l.rows+1, l.uncoded+uncoded
	if l.rows < window {
		return
	}
	l.gathering = 8*l.uncoded >= window
	for j, f := range l.fits {
		l.gathering = l.gathering || !f.Suits(&b.Columns[j], window)
	}
	l.fits, l.rows, l.uncoded = l.fits[:0], 0, 0
}

func (l *lookout) source() rowSource {
	gathered := l.gathered
	s := rowSource{rows: len(gathered), read: func(i int, r *feature.Row) bool {
		r.Slots, r.Values, r.Quantities = gathered[i].Slots, gathered[i].Values, gathered[i].Quantities
		return true
	}}
	for _, row := range gathered {
		s.classes = append(s.classes, row.Class)
	}
	return s
}

// remake makes a whole new book.
func (k *keeper) remake(ctx context.Context, from rowSource) error {
	rows, _, err := k.sample(from, sampleSize)
	if err != nil {
		return err
	}
	b, err := newBook(ctx, rows, from.rows)
	if err == nil {
		k.translate(b)
	}
	return err
}

// refit renews the columns that are out of date.
func (k *keeper) refit(ctx context.Context, from rowSource) (telling bool, err error) {
	rows, quantities, err := k.sample(from, 4*window)
	if err != nil {
		return false, err
	}
	b, telling, err := k.book.Refit(ctx, rows, &k.codes, quantities+2*mostIndicators)
	if err == nil {
		k.translate(b)
	}
	return telling, err
}

// translate puts the kept rows into the codes of a book, and starts the lookout afresh.
func (k *keeper) translate(b *book) {
	k.lookout = lookout{}
	if b == k.book {
		return
	}
	old, translated := k.kept, make([]byte, 8*b.Groups())
	t := b.From(old.book, func(slot int) float64 { return k.base.Usual(slot, 0) })
	k.kept = newKept(b)
	for slot := range old.slots {
		t.Translate(translated, old.codes.Append(nil, slot))
		k.add(translated)
	}
}
