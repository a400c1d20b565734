package feature

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/parallel"

	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/fault"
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

func (s *sight) holdsIDs() bool { return cell.AreIDs(s.texts, s.fresh) }

// kind returns what a new column should be.
func (s *sight) kind() string {
	switch {
	case s.first == cell.Quantity, s.numbers > 19*s.words && s.first == cell.Text: // so that a stray word is refused
		return modelfile.Quantity
	case s.first == cell.Names:
		return modelfile.Bag
	case s.holdsIDs():
		return modelfile.Ignored
	}
	return modelfile.Category
}

func (s *sight) noteKind(kind cell.Kind, text string) {
	isText := kind == cell.Text
	if isText {
		kind, _ = readQuantity(text)
	}
	switch {
	case kind == cell.Quantity && isText:
		s.numerals++
		return
	case kind == cell.Quantity:
		s.numbers++
	case kind == cell.Text:
		s.words++
	}
	if s.first == cell.Missing {
		s.first = kind
	}
}

// takeCensus adds the new columns, and decides which columns are open to new values.
func (r *recordRows) takeCensus(ctx context.Context, watch *fault.Watch) error {
	s, c := r.schema, &r.census
	newKeys, err := r.newKeys(ctx)
	if err != nil {
		return err
	}
	if err := r.checkCells(len(newKeys)); err != nil {
		return err
	}
	c.open = c.open[:0]
	for j := range s.columns {
		var seen sight
		if kind := s.columns[j].Kind; len(r.x) >= cell.FewestIDs && (kind == modelfile.Category || kind == modelfile.Ignored) {
			seen, err = r.look(string(s.columns[j].Name), j, watch)
			if kind == modelfile.Ignored && seen.texts >= cell.FewestIDs && seen.words+seen.numerals > 0 && seen.kind() == modelfile.Category && s.limit.Allows(s.Len()+1) {
				s.setKind(j, modelfile.Category)
			}
		}
		if err != nil {
			return err
		}
		c.open = append(c.open, !seen.holdsIDs())
	}
	for _, key := range newKeys {
		if !s.limit.Allows(s.Len() + 2) {
			break
		}
		seen, err := r.look(key, len(s.columns), watch)
		if err != nil {
			return err
		}
		// A key that is another's in a different case is left for encode to refuse.
		if _, taken := s.lookUp(key, &r.row); !taken {
			s.setKind(s.addColumn(key), seen.kind())
			c.open = append(c.open, true)
		}
	}
	return nil
}

// checkCells refuses records that have few of their columns each. It comes before
// any work that takes time for each record and column.
func (r *recordRows) checkCells(newKeys int) error {
	s := r.schema
	if s.limit > 0 {
		newKeys = min(newKeys, int(s.limit)-s.Len())
	}
	columns := len(s.columns) + newKeys
	if int64(len(r.x))*int64(columns) > max(1<<24, 16*int64(r.census.keys)) {
		return fmt.Errorf("%w: %d records have %d columns between them, but few each; give features that are mostly absent as a list of strings",
			fault.ErrTooLarge, len(r.x), columns)
	}
	return nil
}

// newKeys counts the keys of the records, and returns, sorted, those that are not columns and have a value.
func (r *recordRows) newKeys(ctx context.Context) (keys []string, err error) {
	r.census.keys = 0
	for _, x := range r.x {
		r.census.keys += len(x)
	}
	if len(r.x) == 1 { // which Hold has cut down to its new keys, and which must not allocate if there are none
		keys = distinctKeys(r.x)
	} else {
		var tooMany atomic.Bool
		keys = slices.Concat(parallel.Map(parallel.Over(len(r.x), 4*r.census.keys/len(r.x)), func(lo, hi int) []string {
			if tooMany.Load() || fault.Stopped(ctx) != nil {
				return nil
			}
			keys := distinctKeys(r.x[lo:hi])
			tooMany.CompareAndSwap(false, len(keys) > modelfile.MaxFields)
			return keys
		})...)
	}
	slices.SortFunc(keys, strings.Compare)
	keys = slices.DeleteFunc(slices.Compact(keys), r.isColumn)
	if len(r.schema.columns)+len(keys) > modelfile.MaxFields {
		return nil, fmt.Errorf("%w: the records are past the limit of %d columns", fault.ErrTooLarge, modelfile.MaxFields)
	}
	return keys, fault.Stopped(ctx)
}

func distinctKeys(records []record) (keys []string) {
	var seen nameTable
	for _, x := range records {
		for key, v := range x {
			if seen.buckets == nil {
				seen = newNameTable()
			}
			if _, ok := seen.find(key); !ok && tellsKind(v) {
				seen.add(key)
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// tellsKind reports whether a value is more than missing, or a mark for that.
func tellsKind(v any) bool {
	kind, _, text := cell.Read(v)
	return kind != cell.Missing && (kind != cell.Text || !cell.MarksMissing(text))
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
