package learn

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Guard judges whether a correction would change many other answers.
type Guard interface {
	// Forbids is shown the change along which the correction goes, the row, and the step that each class is to take.
	Forbids(m *model.Model, change *weights.Change, x *simd.Entries, steps []float64) bool
}

// SpillGuard is for straight boundaries. It forbids a correction that would move
// the lead of another row by more than about MostSpill.
type SpillGuard struct {
	MostSpill float64
	Scaled    bool // so the scale knows each feature's spread
}

// Forbids implements [Guard].
func (g SpillGuard) Forbids(m *model.Model, change *weights.Change, x *simd.Entries, steps []float64) bool {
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
	hasManyWords := slices.ContainsFunc(x.Slots, func(slot uint32) bool { return m.Encoder.Role(int(slot)) == feature.Word }) && m.UsedFeatures() > 256
	return func(slot int) bool {
		return x.Slots != nil && !m.Weights.Used(slot) && !m.Pruned || hasManyWords && m.Encoder.Role(slot) == feature.Word
	}
}
