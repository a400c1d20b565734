package feature

import (
	"context"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/code"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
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
	fits          []code.Fit // by column of the book; nil at the start of a window
	rows, uncoded int        // in this window: all, and those that have a feature with no code
	gathering     bool
	gathered      []gatheredRow
}

type gatheredRow struct {
	simd.Entries
	quantities int
	class      uint16
}

// copyOf makes l a copy of another, in its own memory. Gathered rows are only ever appended to.
func (l *lookout) copyOf(other *lookout) {
	fits := l.fits[:0]
	fits = append(fits, other.fits...)
	*l = *other
	l.fits = fits
}

// Renew brings the codes up to date with the admitted rows of a call, which have the given
// classes. If that changes much of how the kept rows compare, it returns them in the old codes.
func (c *CodedRows) Renew(ctx context.Context, classes []uint16) (asLearned *CodedRows, err error) {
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
	return (&keeper{kept: old}).KeptRows(), nil
}

// watch shows the lookout some rows, and renews the codes once it has gathered enough. r is space for a row.
func (k *keeper) watch(ctx context.Context, from rowSource, r *Row) (changed bool, err error) {
	l, isYoung := &k.lookout, k.book.Rows < settledRows
	for i := range from.rows {
		if !from.read(i, r) {
			return false, errBadRow
		}
		if l.gathering || isYoung {
			l.gathered = append(l.gathered, gatheredRow{simd.Entries{Slots: slices.Clone(r.Slots), Values: slices.Clone(r.Values)}, r.Quantities, from.classes[i]})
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
func (l *lookout) count(book *code.Book, r *Row) {
	for len(l.fits) < len(book.Columns) {
		l.fits = append(l.fits, code.NoValues())
	}
	uncoded := 0
	for i, v := range r.Values {
		if j, found := book.Find(r.Slot(i)); found {
			l.fits[j].Add(&book.Columns[j], v)
		} else if i < r.Quantities || len(book.Columns) < r.Quantities+mostIndicators {
			uncoded = 1
		}
	}
	l.rows, l.uncoded = l.rows+1, l.uncoded+uncoded
	if l.rows < window {
		return
	}
	l.gathering = 8*l.uncoded >= window
	for j, fit := range l.fits {
		l.gathering = l.gathering || !fit.Suits(&book.Columns[j], window)
	}
	l.fits, l.rows, l.uncoded = l.fits[:0], 0, 0
}

func (l *lookout) source() rowSource {
	gathered := l.gathered
	s := rowSource{rows: len(gathered), read: func(i int, r *Row) bool {
		r.Entries, r.Quantities = gathered[i].Entries, gathered[i].quantities
		return true
	}}
	for _, row := range gathered {
		s.classes = append(s.classes, row.class)
	}
	return s
}

// remake makes a whole new book.
func (k *keeper) remake(ctx context.Context, from rowSource) error {
	sample, _, err := k.sample(from, sampleSize)
	if err != nil {
		return err
	}
	book, err := code.NewBook(ctx, sample, from.rows)
	if err == nil {
		k.translate(book)
	}
	return err
}

// refit renews the columns that are out of date.
func (k *keeper) refit(ctx context.Context, from rowSource) (telling bool, err error) {
	sample, quantities, err := k.sample(from, 4*window)
	if err != nil {
		return false, err
	}
	book, telling, err := k.book.Refit(ctx, sample, &k.codes, quantities+2*mostIndicators)
	if err == nil {
		k.translate(book)
	}
	return telling, err
}

// translate puts the kept rows into the codes of a book, and starts the lookout afresh.
func (k *keeper) translate(book *code.Book) {
	k.lookout = lookout{}
	if book == k.book {
		return
	}
	usual := func(int) float64 { return 0 }
	if records, ok := k.base.(Schema); ok {
		usual = records.Usual
	}
	old, translated := k.kept, make([]byte, 8*book.Groups())
	translator := book.From(old.book, usual)
	k.kept = newKept(book)
	for slot := range old.slots {
		translator.Translate(translated, old.codes.Append(nil, slot))
		k.add(translated)
	}
}

// save describes the lookout. order has the book's column for each saved code, and positions the position of each of the base's slots.
func (l *lookout) save(order []uint32, positions []int) (f modelfile.Lookout) {
	f = modelfile.Lookout{Rows: l.rows, Uncoded: l.uncoded, Gathering: l.gathering}
	for _, j := range order[:len(l.fits)] {
		f.Fits = append(f.Fits, byte(l.fits[j].Beyond), l.fits[j].Low, l.fits[j].High)
	}
	for _, row := range l.gathered {
		saved := modelfile.GatheredRow{Class: row.class, Values: row.Values, Quantities: row.quantities}
		for _, slot := range row.Slots {
			saved.At = append(saved.At, uint32(positions[slot]))
		}
		f.Gathered = append(f.Gathered, saved)
	}
	return f
}

// load is the inverse of save, for a base whose slots are its positions.
func (l *lookout) load(f modelfile.Lookout) {
	*l = lookout{rows: f.Rows, uncoded: f.Uncoded, gathering: f.Gathering}
	for fit := range slices.Chunk(f.Fits, 3) {
		l.fits = append(l.fits, code.Fit{Beyond: int(fit[0]), Low: fit[1], High: fit[2]})
	}
	for _, row := range f.Gathered {
		l.gathered = append(l.gathered, gatheredRow{simd.Entries{Slots: row.At, Values: row.Values}, row.Quantities, row.Class})
	}
}
