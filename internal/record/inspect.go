package record

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/parallel"

	"github.com/perceptron/perceptron/internal/fault"
)

// fewestIDs is how many values it takes to tell that they do not repeat.
const fewestIDs = 20

// areIDs reports whether so many values of a column, of which so many are different, are names or ids.
func areIDs(values, different int) bool { return values >= fewestIDs && 20*different >= 19*values }

// A sight is what an inspection has seen of one key.
type sight struct {
	first                    valueType // of the values that tell the kind
	numbers, numerals, words int       // numerals are strings that read as numbers
	texts, fresh             int       // of a category: the values seen, and the distinct ones that are not known
	seen                     map[string]struct{}
}

func (s *sight) holdsIDs() bool { return areIDs(s.texts, s.fresh) }

// kind returns what a new column should be.
func (s *sight) kind() kind {
	switch {
	case s.first == aNumber, s.numbers > 19*s.words && s.first == aText: // so that a stray word is refused
		return quantity{}
	case s.first == aList:
		return bag{}
	case s.holdsIDs():
		return ignored{}
	}
	return category{}
}

func (s *sight) note(found valueType, text string) {
	isText := found == aText
	if isText {
		found, _ = readQuantity(text)
	}
	switch {
	case found == aNumber && isText:
		s.numerals++
		return
	case found == aNumber:
		s.numbers++
	case found == aText:
		s.words++
	}
	if s.first == noValue {
		s.first = found
	}
}

// inspect looks at the keys of a call's records. It adds the new columns, and decides which columns are open to new values.
func (r *rows) inspect(ctx context.Context, watch *fault.Watch) error {
	s, in, keys := r.schema, &r.intake, 0
	for _, x := range r.x {
		keys += len(x)
	}
	newKeys, err := r.newKeys(ctx, keys)
	if err != nil {
		return err
	}
	if err := r.checkCells(len(newKeys), keys); err != nil {
		return err
	}
	in.open = in.open[:0]
	for j := range s.columns {
		var seen sight
		if k := s.columns[j].kind; len(r.x) >= fewestIDs && (is[category](k) || is[ignored](k)) {
			seen, err = r.look(s.columns[j].name, j, watch)
			if is[ignored](k) && seen.texts >= fewestIDs && seen.words+seen.numerals > 0 && is[category](seen.kind()) && s.limit.Allows(s.Len()+1) {
				s.setKind(j, category{})
			}
		}
		if err != nil {
			return err
		}
		in.open = append(in.open, !seen.holdsIDs())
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
			s.addColumn(column{name: key, kind: seen.kind()}, nil)
			in.open = append(in.open, true)
		}
	}
	return nil
}

// checkCells refuses records that have few of their columns each. It comes before
// any work that takes time for each record and column.
func (r *rows) checkCells(newKeys, keys int) error {
	s := r.schema
	if s.limit > 0 {
		newKeys = min(newKeys, int(s.limit)-s.Len())
	}
	columns := len(s.columns) + newKeys
	if int64(len(r.x))*int64(columns) > max(1<<24, 16*int64(keys)) {
		return fmt.Errorf("%w: %d records have %d columns between them, but few each; give features that are mostly absent as a list of strings",
			fault.ErrTooLarge, len(r.x), columns)
	}
	return nil
}

// newKeys returns, sorted, those of the total keys of the records that are not columns and have a value.
func (r *rows) newKeys(ctx context.Context, total int) (keys []string, err error) {
	if len(r.x) == 1 { // which Hold has cut down to its new keys, and which must not allocate if there are none
		keys = distinctKeys(r.x)
	} else {
		var tooMany atomic.Bool
		keys = slices.Concat(parallel.Map(parallel.Over(len(r.x), 4*total/len(r.x)), func(lo, hi int) []string {
			if tooMany.Load() || fault.Stopped(ctx) != nil {
				return nil
			}
			keys := distinctKeys(r.x[lo:hi])
			tooMany.CompareAndSwap(false, len(keys) > MaxColumns)
			return keys
		})...)
	}
	slices.SortFunc(keys, strings.Compare)
	keys = slices.DeleteFunc(slices.Compact(keys), r.isColumn)
	if len(r.schema.columns)+len(keys) > MaxColumns {
		return nil, fmt.Errorf("%w: the records are past the limit of %d columns", fault.ErrTooLarge, MaxColumns)
	}
	return keys, fault.Stopped(ctx)
}

func distinctKeys(records []record) (keys []string) {
	var seen *feature.NameTable
	for _, x := range records {
		for key, v := range x {
			if seen == nil {
				table := feature.NewNameTable()
				seen = &table
			}
			if _, ok := seen.Find(key); !ok && tellsKind(v) {
				seen.Add(key)
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// tellsKind reports whether a value is more than missing, or a mark for that.
func tellsKind(v any) bool {
	found, _, text := read(v)
	return found != noValue && (found != aText || !MarksMissing(text))
}

func (r *rows) isColumn(key string) bool {
	j, found := r.schema.lookUp(key, &r.row)
	return found && r.schema.columns[j].name == key
}

// look goes through the values of a key, which is column j or would be.
func (r *rows) look(key string, j int, watch *fault.Watch) (s sight, err error) {
	s.seen = make(map[string]struct{})
	repeats := 0
	for i := 0; i < len(r.x) && err == nil; i++ {
		found, number, text := read(r.x[i][key])
		s.note(found, text)
		if s.first == aNumber && j == len(r.schema.columns) || s.first == aList || 20*repeats > len(r.x) && 19*s.words >= len(r.x) {
			break // nothing further could change the outcome
		}
		if found == aText || found == aNumber {
			r.row.Scratch.Bytes = appendCategory(appendKey(r.row.Scratch.Bytes[:0], j, valuePart), found, number, text)
			_, known := r.schema.features.Find(view(r.row.Scratch.Bytes))
			if _, seen := s.seen[string(r.row.Scratch.Bytes)]; known || seen {
				repeats++
			} else {
				s.seen[string(r.row.Scratch.Bytes)] = struct{}{}
			}
			s.texts, s.fresh = s.texts+1, len(s.seen)
		}
		err = watch.After(16)
	}
	return s, err
}
