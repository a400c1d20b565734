package scale

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/feature"
)

// A merged scale has the base's counts plus what each shard has added to them, and the
// mean of the shards' estimates, weighted by those additions.

// A Source is the scale of a base model or of one of its shards, and where its features have gone.
type Source struct {
	Scale Scale
	Moves feature.Moves
}

// A Mean is a weighted mean. Of equal values, it is that value exactly.
type Mean struct{ Value, Weight float64 }

// Add takes in a value. One of no weight stands only until another comes.
func (m *Mean) Add(value, weight float64) {
	if m.Weight == 0 {
		*m = Mean{value, weight}
		return
	}
	m.Weight += weight
	m.Value += float64((value - m.Value) * (weight / m.Weight))
}

// Gained returns the part of a shard's total that the base did not have.
func Gained[T uint64 | float64](shard, base T) T { return shard - min(base, shard) }

// Merge implements [Scale].
func (u *Unscaled) Merge(from []Source, gathered feature.Encoder) (Scale, []float64) {
	merged := *u
	for _, s := range from[1:] {
		merged.addGain(s.Scale.(*Unscaled).total, u.total)
	}
	return &merged, make([]float64, gathered.Len())
}

func (u *Unscaled) addGain(shard, base Size) {
	u.total.add(Size{Gained(shard.Rows, base.Rows), Gained(shard.NonZero, base.NonZero), Gained(shard.Squares, base.Squares)})
}

// Merge implements [Scale].
func (c *Columns) Merge(from []Source, gathered feature.Encoder) (Scale, []float64) {
	merged, rows := &Columns{statistics: statisticsFor(gathered), bias: c.bias}, c.rows
	means, centres := make([][lasting]Mean, merged.width), make([]float64, gathered.Len())
	for _, s := range from[1:] {
		shard := s.Scale.(*Columns)
		rows += Gained(shard.rows, c.rows)
		for j := range shard.width {
			of := &means[merged.column(s.Moves.Of(shard.slot(j)))]
			for k := range of {
				of[k].Add(*statisticsOf(shard.tracks, j)[k], float64(Gained(shard.rows, c.rows)))
			}
		}
	}
	if rows == 0 {
		return &Columns{bias: c.bias}, centres
	}
	merged.settle(rows, func(j, k int) float64 { return means[j][k].Value })
	for j := range merged.width {
		centres[merged.slot(j)], _ = merged.Bulk(merged.slot(j))
	}
	return merged, centres
}

func (s *sparse) Merge(from []Source, gathered feature.Encoder) (Scale, []float64) {
	merged, centres := &sparse{Unscaled: s.Unscaled, centred: s.centred}, make([]float64, gathered.Len())
	inBase, means := make([]float64, len(centres)), make([][suspect]Mean, len(centres))
	var common Mean
	for i, source := range from {
		own := source.Scale.(*sparse)
		merged.addGain(own.total, s.total)
		common.Add(own.common, float64(Gained(own.total.Rows, s.total.Rows)))
		for old := range len(own.profiles.Data) / fields {
			r, slot := own.profile(uint32(old)), source.Moves.Of(old)
			if r == nil || slot == feature.Dropped {
				continue
			}
			if i == 0 {
				inBase[slot] = r[count]
			}
			for field := magnitude; field < suspect; field++ {
				means[slot][field].Add(r[field], Gained(r[count], inBase[slot]))
			}
		}
	}
	merged.common, merged.rows = cmp.Or(common.Value, from[1].Scale.(*sparse).common), float64(merged.total.Rows)
	for slot, of := range means {
		total := inBase[slot] + of[magnitude].Weight
		if total > 0 {
			*merged.place(slot) = profile{count: total, magnitude: of[magnitude].Value, median: of[median].Value, width: of[width].Value, anchor: of[anchor].Value}
		}
		if total > columnShare*merged.rows {
			centres[slot] = of[median].Value
		}
	}
	return merged, centres
}
