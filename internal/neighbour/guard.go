package neighbour

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// Guard limits a correction of a model, once that has had enough rows to judge by.
func Guard(m *model.Model, c *learn.Correction) {
	if m.Scale.Rows() > scale.Settled {
		c.Guard, c.Lead = guard{2 * c.Lead}, c.Lead/4
	}
}

// A guard judges a correction by the kept rows, which stand for all the others. It forbids a
// correction that would change the answers of over a fiftieth of them, or of one that leads
// by over sureLead: any number of rows may be just like that one, and need no keeping.
type guard struct{ sureLead float64 }

func (g guard) Forbids(m *model.Model, change *weights.Change, _ *simd.Entries, steps []float64) bool {
	const nearest = 1024
	kept, own := keeperOf(m).keptRows(), change.Direction.Slots[0]
	var row feature.Row
	kept.Read(int(own), &row)
	similarities, near := row.Values, feature.UpTo(kept.Len())
	slices.SortStableFunc(near, func(a, b uint32) int { return cmp.Compare(similarities[b], similarities[a]) })
	near = near[:min(len(near), nearest)]

	biases, changed := m.Biases(m.Clock.Shown()), 0
	all := scoresOf(m, kept, near)
	scores := weights.Scores(nil, len(biases))
	for i, slot := range near {
		for neuron, bias := range biases {
			scores[neuron] = all[i*len(biases)+neuron] + bias
		}
		byClass := m.Unfold(scores)
		before, best, second := simd.Top(byClass, -1)
		for class, step := range steps {
			byClass[class] += float64(step * change.Direction.Values[0] * similarities[slot])
		}
		isCorrected := slot == own && !m.Weights.Used(int(own)) // and has only now been kept
		if best == second || isCorrected || byClass[before] == slices.Max(byClass) {
			continue
		}
		changed++
		if best-second > g.sureLead {
			return true
		}
	}
	return 50*changed > m.UsedFeatures()
}
