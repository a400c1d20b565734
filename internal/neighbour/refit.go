package neighbour

import (
	"context"
	"slices"
)

// Beyond reports whether a value lies clearly past the knots, where its code no longer tells it from others.
func (c *column) Beyond(v float64) bool {
	low, high := c.Values[0], c.Values[len(c.Values)-1]
	slack := float64(high/32) - float64(low/32)
	return v < low-slack || v > high+slack
}

func (c *column) span() float64 { return c.Levels[len(c.Levels)-1] - c.Levels[0] }

// A fit is how well a column's codes have suited some values.
type fit struct {
	Beyond    int  // how many were [column.Beyond]
	Low, High byte // the least and the greatest code
}

// noValues is the fit of none.
func noValues() fit { return fit{Low: 255} }

// Add takes in a value.
func (f *fit) Add(c *column, v float64) {
	code := c.Code(v)
	f.Low, f.High = min(f.Low, code), max(f.High, code)
	if c.Beyond(v) {
		f.Beyond++
	}
}

// Suits reports whether the codes have told so many values apart. They have not if
// many lay past the knots, or if a column of many values has crowded into a code or two.
func (f fit) Suits(c *column, values int) bool {
	if len(c.Values) == 1 { // so any other value is news
		return f.Beyond < max(values/32, 2)
	}
	return 8*f.Beyond < values && (len(c.Values) < 16 || float64(f.High-f.Low) > c.span()/32)
}

// suits is [fit.Suits] for a list of values. It overlooks the commonest one past the knots, which may stand for a gap.
func (c *column) suits(values []float64) bool {
	copies, gap := make(map[float64]int), 0.0
	for _, v := range values {
		if c.Beyond(v) && len(c.Values) > 1 {
			copies[v]++
			if copies[v] > copies[gap] {
				gap = v
			}
		}
	}
	f, others := noValues(), 0
	for _, v := range values {
		if copies[v] == 0 || v != gap {
			f.Add(c, v)
			others++
		}
	}
	return others < 16 || f.Suits(c, others)
}

// Refit returns the book with new codes for the columns that no longer suit a sample,
// and for those that it lacks, up to so many in all. If none is due it returns the book
// itself. telling says that one of them says much about the class.
//
// A column's new levels go half to the sample's values and half to the kept
// rows', so that both can be told apart. The other columns stay just as they are.
func (b *book) Refit(ctx context.Context, s sample, kept *tiles, most int) (next *book, telling bool, err error) {
	var due []int
	room := most - len(b.Columns)
	for j, slot := range s.Slots {
		k, found := b.Find(slot)
		if found && !b.Columns[k].suits(s.Values[j]) {
			due = append(due, j)
		}
		if !found && room > 0 && varies(s.Values[j]) {
			due, room = append(due, j), room-1
		}
	}
	if len(due) == 0 {
		return b, false, nil
	}
	fresh, err := newBook(ctx, s, len(s.Classes))
	if err != nil {
		return nil, false, err
	}
	next = &book{slices.Clone(b.Columns), b.Reach, b.Rows}
	for _, j := range due {
		at, _ := fresh.Find(s.Slots[j])
		c := fresh.Columns[at]
		telling = telling || c.span() > 128
		k, found := b.Find(c.Slot)
		if !found {
			next.Columns, next.Reach = append(next.Columns, c), next.Reach+reachFor(meanDistance(&c, s.Values[j]))
			continue
		}
		telling = telling || b.Columns[k].span() > 128
		next.Columns[k].knots = knotsOfBoth(s.Values[j], b.valuesOf(k, kept, len(s.Classes)))
		next.Columns[k].spread(min(max(c.span(), b.Columns[k].span())/255, 1))
	}
	slices.SortFunc(next.Columns, bySlot)
	return next, telling, nil
}

// knotsOfBoth places a value by the mean of its places among two lists of values. The second may be empty.
func knotsOfBoth(a, b []float64) (k knots) {
	first := column{knots: knotsOf(slices.Sorted(slices.Values(a)))}
	if len(b) == 0 {
		return first.knots
	}
	second := column{knots: knotsOf(slices.Sorted(slices.Values(b)))}
	k.Values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Values, second.Values))))
	for _, v := range k.Values {
		k.Levels = append(k.Levels, first.level(v)+second.level(v))
	}
	low, span := k.Levels[0], max(k.Levels[len(k.Levels)-1]-k.Levels[0], 1e-9)
	for i, level := range k.Levels {
		k.Levels[i] = (level - low) / span
	}
	return k
}

// varies reports whether at least two values are above the least, and two below the greatest.
func varies(values []float64) bool {
	low, high, above, below := slices.Min(values), slices.Max(values), 0, 0
	for _, v := range values {
		if v > low {
			above++
		}
		if v < high {
			below++
		}
	}
	return min(above, below) >= 2
}

// valuesOf returns a column's values in n of the kept rows, evenly spaced and repeated if need be.
func (b *book) valuesOf(j int, kept *tiles, n int) (values []float64) {
	var code []byte
	for i := 0; i < n && kept.Len() > 0; i++ {
		code = kept.Append(code[:0], int(int64(i)*int64(kept.Len())/int64(n)))
		values = append(values, b.Columns[j].Value(code[j]))
	}
	return values
}
