package feature

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// A census is what the records of one call show about their keys: which are new
// columns, of what kind, and which hold ids.
type census struct {
	keys int    // in all the records
	open []bool // by column: whether to learn its new values
}

// A sight is what a census has seen of one key.
type sight struct {
	first                    cell.Kind // of the values that tell the kind
	numbers, numerals, words int       // numerals are strings that read as numbers
	texts, fresh             int       // of a category: the values seen, and the distinct ones that are not known
	seen                     map[string]struct{}
}

// fewestIDs is how many values it takes to tell that they do not repeat.
const fewestIDs = 20

func (s *sight) holdsIDs() bool { return s.texts >= fewestIDs && 20*s.fresh >= 19*s.texts }

// kind returns what a new column should be, or "" if its values do not tell yet.
func (s *sight) kind() string {
	switch {
	case s.first == cell.Quantity, s.numbers > 19*s.words && s.first == cell.Text: // so that a stray word is refused
		return modelfile.Quantity
	case s.first == cell.Names:
		return modelfile.Bag
	case s.first == cell.Missing && s.numerals == 0:
		return ""
	case s.holdsIDs():
		return modelfile.Ignored
	}
	return modelfile.Category
}

func (s *sight) noteKind(kind cell.Kind, text string) {
	if kind == cell.Text {
		kind, _ = readQuantity(text)
		switch kind {
		case cell.Quantity:
			s.numerals++
			return
		case cell.Text:
			s.words++
		}
	} else if kind == cell.Quantity {
		s.numbers++
	}
	if s.first == cell.Missing {
		s.first = kind
	}
}

func (r *recordRows) Admit(ctx context.Context, _ int) error {
	watch := fault.NewWatch(ctx)
	r.cache.reset(len(r.x), 0)
	if err := r.takeCensus(&watch); err != nil {
		return err
	}
	s := r.schema
	if cells := int64(len(r.x)) * int64(len(s.columns)); cells > max(1<<24, 16*int64(r.census.keys)) {
		return fmt.Errorf("%w: %d records have %d columns between them, but few each; give features that are mostly absent as a list of strings",
			fault.ErrTooLarge, len(r.x), len(s.columns))
	}
	c := &r.cache
	c.reset(len(r.x), len(r.x)*(len(s.columns)+1))
	r.values = slices.Grow(r.values[:0], cap(c.slots))
	for i, x := range r.x {
		if err := cmp.Or(r.encode(i, &r.row, r.census.open), watch.After(8*len(x))); err != nil {
			return err
		}
		start := len(c.slots)
		c.slots, r.values = append(c.slots, r.row.Slots...), append(r.values, r.row.Values...)
		c.rows = append(c.rows, kernel.Entries{Slots: c.slots[start:], Values: r.values[start:]})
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

// followMedians moves each quantity's usual value. It takes the rows in long
// strides, since sorted ones would look like a drift.
func (r *recordRows) followMedians(watch *fault.Watch) error {
	rows := r.cache.rows
	stride := int(0.618 * float64(len(rows)))
	for gcd(stride, len(rows)) != 1 {
		stride++
	}
	at := 0
	for range rows {
		values := rows[at].Values[:r.quantities]
		for j := 0; len(values) > 0; j++ {
			if c := &r.schema.columns[j]; c.Kind == modelfile.Quantity {
				follow(&c.Median, values[0])
				values = values[1:]
			}
		}
		at = int((int64(at) + int64(stride)) % int64(len(rows)))
		if err := watch.After(r.quantities); err != nil {
			return err
		}
	}
	return nil
}

func follow(m *modelfile.Median, v float64) {
	if !(math.Abs(v) < 0x1p500) { // missing, or about to be refused
		return
	}
	m.Count++
	if m.Count == 1 {
		m.Usual = v + 0
	}
	m.Usual, m.Width = kernel.FollowMedian(m.Usual, m.Width, v+0, kernel.PaceAt(float64(m.Count)))
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// takeCensus adds the new columns, and decides which columns are open to new values.
func (r *recordRows) takeCensus(watch *fault.Watch) error {
	s, c := r.schema, &r.census
	newKeys, err := r.newKeys(watch)
	if err != nil {
		return err
	}
	c.open = c.open[:0]
	for j := range s.columns {
		var seen sight
		if kind := s.columns[j].Kind; len(r.x) >= fewestIDs && (kind == modelfile.Category || kind == modelfile.Ignored) {
			seen, err = r.look(string(s.columns[j].Name), j, watch)
			if kind == modelfile.Ignored && seen.texts >= fewestIDs && seen.kind() == modelfile.Category && s.limit.allows(s.Len()+1) {
				s.setKind(j, modelfile.Category)
			}
		}
		if err != nil {
			return err
		}
		c.open = append(c.open, !seen.holdsIDs())
	}
	for _, key := range newKeys {
		seen, err := r.look(key, len(s.columns), watch)
		if err != nil {
			return err
		}
		// A key that is another's in a different case is left for encode to refuse.
		if _, taken := s.lookUp(key, &r.row); !taken && seen.kind() != "" && s.limit.allows(s.Len()+2) {
			s.setKind(s.addColumn(key), seen.kind())
			c.open = append(c.open, true)
		}
	}
	return nil
}

// newKeys counts the keys of the records, and returns those that are not columns, sorted.
func (r *recordRows) newKeys(watch *fault.Watch) (keys []string, err error) {
	var names nameTable // the columns, and then the new keys
	r.census.keys = 0
	for _, x := range r.x {
		r.census.keys += len(x)
		for key := range x {
			if names.buckets == nil {
				names = newNameTable()
			}
			if _, seen := names.find(key); !seen {
				names.add(key)
				if !r.isColumn(key) {
					keys = append(keys, key)
				}
			}
		}
		if len(r.schema.columns)+len(keys) > modelfile.MaxFields {
			return nil, fmt.Errorf("%w: the records are past the limit of %d columns", fault.ErrTooLarge, modelfile.MaxFields)
		}
		if err := watch.After(4 * len(x)); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(keys, strings.Compare)
	return keys, nil
}

func (r *recordRows) isColumn(key string) bool {
	j, found := r.schema.lookUp(key, &r.row)
	return found && string(r.schema.columns[j].Name) == key
}

// look goes through the values of a key, which is column j or would be.
func (r *recordRows) look(key string, j int, watch *fault.Watch) (s sight, err error) {
	s.seen = make(map[string]struct{})
	repeats := 0
	for i := 0; i < len(r.x) && err == nil; i++ {
		kind, number, text := cell.Read(r.x[i][key])
		s.noteKind(kind, text)
		if s.first == cell.Quantity && j == len(r.schema.columns) || s.first == cell.Names || 20*repeats > len(r.x) && 19*s.words >= len(r.x) {
			break // nothing further could change the outcome
		}
		if kind == cell.Text || kind == cell.Quantity {
			r.row.key = appendCategory(appendKey(r.row.key[:0], j, valuePart), kind, number, text)
			_, known := r.schema.features.find(view(r.row.key))
			if _, seen := s.seen[string(r.row.key)]; known || seen {
				repeats++
			} else {
				s.seen[string(r.row.key)] = struct{}{}
			}
			s.texts, s.fresh = s.texts+1, len(s.seen)
		}
		err = watch.After(16)
	}
	return s, err
}
