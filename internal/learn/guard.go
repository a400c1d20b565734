package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Guard judges whether a correction would change many other answers.
type Guard interface {
	// forbids is shown the change along which the correction goes, the row, and the step that each class is to take.
	forbids(m *model.Model, change *weights.Change, x *simd.Entries, steps []float64) bool
}

// SpillGuard is for straight boundaries. It forbids a correction that would move
// the lead of another row by more than about MostSpill.
type SpillGuard struct {
	MostSpill float64
	Scaled    bool // so the scale knows each feature's spread
}

func (g SpillGuard) forbids(m *model.Model, change *weights.Change, x *simd.Entries, steps []float64) bool {
	return parting(m, steps)*g.reach(m, change, x) > g.MostSpill
}

// parting returns how far apart some steps take the classes. It counts for less if they leave most rows' classes alone.
func parting(m *model.Model, steps []float64) float64 {
	moved, all := 0.0, 0.0
	for class, step := range steps {
		rows := m.Census.Rows(class) + 1
		all += rows
		if step != 0 {
			moved += rows
		}
	}
	return (slices.Max(steps) - slices.Min(steps)) * max(math.Sqrt(moved/all), 1.0/3)
}

// reach returns about how much a step of 1 moves the score of another row. The parts of
// unrelated features add up as their squares do, and those of closely related ones as
// they are. Not knowing which they are, it takes the geometric mean of the two.
func (g SpillGuard) reach(m *model.Model, change *weights.Change, x *simd.Entries) float64 {
	shared, sum, squares, isRare := change.BiasInput, 0.0, 0.0, rareIn(m, x)
	for i, v := range change.Direction.Values {
		slot := change.Direction.Slot(i)
		centre, spread := m.Scale.Standard(slot)
		shared += float64(v * centre)
		switch part := math.Abs(v * spread); {
		case isRare(slot):
		case g.Scaled:
			sum, squares = sum+part, squares+float64(part*part)
		default: // other rows may have just the same value
			shared += math.Abs(v * x.Values[i])
		}
	}
	return math.Abs(shared) + math.Sqrt(sum*math.Sqrt(squares))
}

// rareIn returns a test of whether a feature of a table's row is in few other rows:
// it has never had a weight, or is one of very many names in a bag.
func rareIn(m *model.Model, x *simd.Entries) func(slot int) bool {
	records, ofRecords := m.Encoder.(feature.Schema)
	hasWords := ofRecords && m.UsedFeatures() > 256
	return func(slot int) bool {
		return x.Slots != nil && (!m.Weights.Used(slot) && !m.Pruned || hasWords && records.InBag(slot))
	}
}

// NeighbourGuard is for a kernel, whose kept rows stand for all the others. It forbids a
// correction that would change the answers of over a fiftieth of them, or of one that leads
// by over SureLead: any number of rows may be just like that one, and need no keeping.
type NeighbourGuard struct{ SureLead float64 }

func (g NeighbourGuard) forbids(m *model.Model, change *weights.Change, _ *simd.Entries, steps []float64) bool {
	const nearest = 1024
	kept, own := m.Encoder.(feature.Keeper).KeptRows(), change.Direction.Slots[0]
	var row feature.Row
	kept.Read(int(own), &row)
	similarities, near := row.Values, feature.UpTo(kept.Len())
	slices.SortStableFunc(near, func(a, b uint32) int { return cmp.Compare(similarities[b], similarities[a]) })
	near = near[:min(len(near), nearest)]

	biases, changed := m.Biases(m.Clock.Shown()), 0
	classes, all := m.Readout.(model.Classes), scoresOf(m, kept, near)
	scores := weights.Scores(nil, len(biases))
	for i, slot := range near {
		for neuron, bias := range biases {
			scores[neuron] = all[i*len(biases)+neuron] + bias
		}
		byClass := classes.Unfold(scores)
		before, best, second := simd.Top(byClass, -1)
		for class, step := range steps {
			byClass[class] += float64(step * change.Direction.Values[0] * similarities[slot])
		}
		isCorrected := slot == own && !m.Weights.Used(int(own)) // and has only now been kept
		if best == second || isCorrected || byClass[before] == slices.Max(byClass) {
			continue
		}
		changed++
		if best-second > g.SureLead {
			return true
		}
	}
	return 50*changed > m.UsedFeatures()
}
