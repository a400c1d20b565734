package record

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/scale"
)

// A union is what some models say of one column.
type union struct {
	name string
	kind kind

	usual, width   scale.Mean
	inBase, gained uint64 // how many values those rest on

	// Whether it has been learned by the base or by a shard that could tell ids, and whether any model ignores it.
	learned, ignored bool
	listed           int // values, by the other shards
	distinct         map[saved.Text]bool
}

// add takes in one model's column, which has the given values.
func (u *union) add(c *column, values []saved.Text, isBase, couldTell bool) error {
	switch {
	case is[ignored](c.kind):
		u.ignored = true
		return nil
	case !is[ignored](u.kind) && u.kind != c.kind:
		return fmt.Errorf("%w: Merge: column %.40q is a %s in one shard and a %s in another; train on a sample of all the rows before cloning",
			fault.ErrShape, c.name, u.kind, c.kind)
	case !is[category](c.kind) || isBase || couldTell:
		u.learned = true
	default:
		u.listed += len(values)
		for _, value := range values {
			u.distinct[value] = true
		}
	}
	if isBase {
		u.inBase = c.Count
	}
	gained := scale.Gained(c.Count, u.inBase)
	u.kind, u.gained = c.kind, u.gained+gained
	u.usual.Add(c.Usual, float64(gained))
	u.width.Add(c.Width, float64(gained))
	return nil
}

// column returns the merged column. It is ignored if only shards too small to tell have taken it for a category, and
// it holds ids: a larger shard has found that it does, or its values hardly repeat from one small shard to another.
func (u *union) column() column {
	c := column{name: u.name, kind: u.kind, median: median{u.usual.Value, u.width.Value, u.inBase + u.gained}}
	if !u.learned && (u.ignored || areIDs(u.listed, len(u.distinct))) {
		c.kind = ignored{}
	}
	return c
}

// Gather implements [feature.Encoder]. It matches columns by name.
func (e *encoder[R]) Gather(from []feature.Listing, _ feature.Cost) (feature.Encoder, []feature.Moves, error) {
	keys, numbers := make([][]string, len(from)), make(map[string]int)
	var unions []union
	for i, l := range from {
		own := l.Encoder.(*encoder[R])
		keys[i] = feature.Keys(l.Slots, own.features.Name)
		renumbered := make([]int, len(own.columns))
		for j, values := range valuesAmong(keys[i], len(own.columns)) {
			c := &own.columns[j]
			folded := Fold(c.name)
			if _, known := numbers[folded]; !known {
				numbers[folded], unions = len(unions), append(unions, union{name: c.name, kind: ignored{}, distinct: make(map[saved.Text]bool)})
			}
			if len(unions) > MaxColumns {
				return nil, nil, fmt.Errorf("%w: Merge: the shards have over %d columns between them", fault.ErrTooLarge, MaxColumns)
			}
			renumbered[j] = numbers[folded]
			if err := unions[renumbered[j]].add(c, values, i == 0, l.OwnRows >= fewestIDs); err != nil {
				return nil, nil, err
			}
		}
		for k, key := range keys[i] {
			j, p, value := splitKey(key)
			keys[i][k] = string(appendKey(nil, renumbered[j], p)) + value
		}
	}
	gathered := &encoder[R]{newSchema(e.limit)}
	moves := gathered.fill(unions, from, keys)
	if !e.limit.Allows(gathered.Len()) {
		return nil, nil, fmt.Errorf("%w: Merge: the shards' columns need %d features, past WithMaxFeatures(%d)", fault.ErrTooLarge, gathered.Len(), e.limit)
	}
	return gathered, moves, nil
}

// fill gives an empty schema the merged columns, and their features among some listings, which have the given keys.
func (s *schema) fill(unions []union, from []feature.Listing, keys [][]string) []feature.Moves {
	learned := make([]feature.Listing, len(from))
	learnedKeys := make([][]string, len(from))
	for i, l := range from {
		learned[i].Encoder = l.Encoder
		for k, key := range keys[i] {
			if j, _, _ := splitKey(key); !is[ignored](unions[j].column().kind) {
				learned[i].Slots, learnedKeys[i] = append(learned[i].Slots, l.Slots[k]), append(learnedKeys[i], key)
			}
		}
	}
	united, moves := feature.Unite(learned, s.limit, func(i int) []string { return learnedKeys[i] }, isNeeded)
	for j, values := range valuesAmong(united, len(unions)) {
		s.addColumn(unions[j].column(), values)
	}
	return moves
}
