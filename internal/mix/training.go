package mix

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/scale"
)

// mixTraining gives the result the base's counts plus each shard's own part, and
// the mean of the shards' estimates, weighted by those parts. Its time is the
// lead's, since the shards ran side by side.
func (m *mixer) mixTraining() {
	base, lead := m.base.Training, m.shards[0].Training
	t := &modelfile.Training{Steps: base.Steps}
	size := orZero(base.Size)
	var narrowLead mean
	for _, s := range m.shards {
		t.Steps += s.Training.Steps - base.Steps
		t.Given, t.Pruned = t.Given || s.Training.Given, t.Pruned || s.Training.Pruned
		narrowLead.add(s.Training.NarrowLead, s.say)
		a, b := orZero(s.Training.Size), orZero(base.Size)
		size.Rows += own(a.Rows, b.Rows)
		size.NonZero += own(a.NonZero, b.NonZero)
		size.Squares += own(a.Squares, b.Squares)
	}
	m.result.Training, t.NarrowLead = t, narrowLead.value
	if t.Steps > lead.Steps || lead.Clock != nil {
		t.Clock = cmp.Or(lead.Clock, &modelfile.Clock{Time: lead.Steps, Factor: 1})
	}
	if lead.Size != nil {
		t.Size = &size
	}
	if lead.Columns != nil {
		t.Columns = m.mixColumns()
	}
	if lead.Magnitudes != nil {
		t.Magnitudes = m.mixMagnitudes()
	}
}

// columnsOf returns the positions of the features that a file's columns describe.
func columnsOf(f *modelfile.File) []int {
	positions := f.Quantities()
	for j := range f.Columns {
		positions = append(positions, j)
	}
	return positions
}

func (m *mixer) mixColumns() *modelfile.Columns {
	inBase, columns := orZero(m.base.Training.Columns).Rows, columnsOf(m.result)
	mixed := &modelfile.Columns{Rows: inBase}
	lists := mixed.Lists()
	means := make([]mean, len(columns)*len(lists))
	for _, s := range m.shards {
		if s.Training.Columns == nil {
			continue
		}
		rows, theirs := own(s.Training.Columns.Rows, inBase), s.Training.Columns.Lists()
		mixed.Rows += rows
		for i, position := range columnsOf(&s.File) {
			j, _ := slices.BinarySearch(columns, s.positions[position])
			for k, list := range theirs {
				means[j*len(lists)+k].add((*list)[i], float64(rows))
			}
		}
	}
	for i, mean := range means {
		list := lists[i%len(lists)]
		*list = append(*list, mean.value)
	}
	return mixed
}

func (m *mixer) mixMagnitudes() *modelfile.Magnitudes {
	mixed := new(modelfile.Magnitudes)
	estimates := mixed.Lists()[1:] // all but the count
	inBase, means := make([]float64, m.result.Len()), make([]mean, m.result.Len()*len(estimates))
	var common mean
	for _, s := range m.all() {
		theirs := orZero(s.Training.Magnitudes)
		common.add(theirs.Common, float64(own(orZero(s.Training.Size).Rows, orZero(m.base.Training.Size).Rows)))
		lists := theirs.Lists()[1:]
		for i, at := range theirs.At {
			position := s.positions[at]
			if position == dropped {
				continue
			}
			if s == m.base {
				inBase[position] = theirs.Count[i]
			}
			for k, list := range lists {
				means[position*len(lists)+k].add((*list)[i], own(theirs.Count[i], inBase[position]))
			}
		}
	}
	mixed.Common = cmp.Or(common.value, m.shards[0].Training.Magnitudes.Common)
	for position, count := range inBase {
		of := means[position*len(estimates):]
		if count+of[0].weight == 0 {
			continue
		}
		mixed.At, mixed.Count = append(mixed.At, uint32(position)), append(mixed.Count, count+of[0].weight)
		for k, list := range estimates {
			*list = append(*list, of[k].value)
		}
	}
	return mixed
}

// centres returns the usual value of each of the result's features.
func (m *mixer) centres() []float64 {
	t, centres := m.result.Training, make([]float64, m.result.Len())
	if t.Columns != nil {
		for j, position := range columnsOf(m.result) {
			centres[position] = t.Columns.Mean[j]
		}
	}
	for i, position := range orZero(t.Magnitudes).At {
		if t.Magnitudes.Count[i] > scale.ColumnShare*float64(t.Size.Rows) {
			centres[position] = t.Magnitudes.Median[i]
		}
	}
	return centres
}
