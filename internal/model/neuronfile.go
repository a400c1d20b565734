package model

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/weights"
)

// A savedNeuron is the weights that predict and, if they are an average, its makings.
type savedNeuron struct {
	Bias    *float64      `json:"bias"`
	Weights saved.Numbers `json:"weights"`
	At      []uint32      `json:"at,omitempty"` // each weight's position, unless there is a weight for each
	Running *savedPlane   `json:"running,omitempty"`
	Lag     *savedPlane   `json:"lag,omitempty"`
}

// A savedPlane has a value for a neuron's bias and for each of its listed weights.
type savedPlane struct {
	Bias    float64       `json:"bias"`
	Weights saved.Numbers `json:"weights"`
}

func (m *Model) saveNeurons(l listing) []savedNeuron {
	neurons, shown, lagged := make([]savedNeuron, len(l.neurons)), m.Clock.Shown(), false
	for k, cells := range l.neurons {
		lagged = lagged || m.Weights.Cell(k, weights.Bias).Lag != 0 || slices.ContainsFunc(cells, func(c listedCell) bool { return c.Lag != 0 })
	}
	for k, cells := range l.neurons {
		plane := func(of func(weights.Cell) float64) *savedPlane {
			p := &savedPlane{of(m.Weights.Cell(k, weights.Bias)), make(saved.Numbers, len(cells))}
			for i, c := range cells {
				p.Weights[i] = of(c.Cell)
			}
			return p
		}
		n, predicts := &neurons[k], plane(func(c weights.Cell) float64 { return c.In(shown) })
		n.Bias, n.Weights = &predicts.Bias, predicts.Weights
		if lagged {
			n.Running, n.Lag = plane(func(c weights.Cell) float64 { return c.Value }), plane(func(c weights.Cell) float64 { return c.Lag })
		}
		for i := 0; i < len(cells) && len(cells) < len(l.Slots); i++ {
			n.At = append(n.At, cells[i].position)
		}
	}
	return neurons
}

// problem returns what is wrong with a neuron's shape, if anything. A dense one has a weight for each feature.
func (n savedNeuron) problem(features int, isDense, lagged bool) string {
	switch count := len(n.Weights); {
	case n.Bias == nil || n.Weights == nil:
		return "has no bias or no weights"
	case (n.Running != nil) != lagged, (n.Lag != nil) != lagged:
		return `must have both "running" and "lag" or neither, as the others do, and may have them only if averaging is on`
	case lagged && !saved.HaveLength(count, n.Running.Weights, n.Lag.Weights):
		return `has "weights", "running" and "lag" of different lengths`
	case len(n.At) == 0 && (count == features || !isDense && count == 0):
		return ""
	case isDense || len(n.At) != count:
		return "has the wrong number of weights"
	case !saved.ArePositions(n.At, features):
		return `has "at" positions that are out of order or out of range`
	}
	return ""
}

// each visits a neuron's bias at [weights.Bias], and then each of its weights at its position.
func (n savedNeuron) each(visit func(position int, weight float64, c weights.Cell)) {
	running, lag := cmp.Or(n.Running, &savedPlane{*n.Bias, n.Weights}), cmp.Or(n.Lag, new(savedPlane))
	visit(weights.Bias, *n.Bias, weights.Cell{Value: running.Bias, Lag: lag.Bias})
	for i, weight := range n.Weights {
		position, c := i, weights.Cell{Value: running.Weights[i]}
		if len(n.At) > 0 {
			position = int(n.At[i])
		}
		if n.Lag != nil {
			c.Lag = lag.Weights[i]
		}
		visit(position, weight, c)
	}
}

// loadNeurons builds the weights from neurons of the right shape, which have so many cells,
// and verifies that training could have given them.
func (m *Model) loadNeurons(neurons []savedNeuron, slots feature.Moves, cells int) (err error) {
	shape, shown := weights.Shape{Neurons: len(neurons), Features: m.Encoder.Len()}, m.Clock.Shown()
	if err := CheckShape(shape); err != nil {
		return saved.Invalid("%w", err)
	}
	m.Weights = m.Weights.Build(shape, cells, func(set weights.Setter) {
		for k, n := range neurons {
			n.each(func(place int, weight float64, c weights.Cell) {
				switch {
				case err != nil:
				case weight != c.In(shown):
					err = saved.Invalid(`neuron %d has a weight of %v, but "running" and "lag" make it %v`, k, weight, c.In(shown))
				case c.Lag != 0 && m.Clock.Steps == 0:
					err = saved.Invalid("neuron %d has a lag, but the model has taken no steps", k)
				case c != weights.Cell{} && m.Readout.Len() == 1:
					err = saved.Invalid("a model of one class must have weights of 0")
				}
				if place != weights.Bias {
					place = slots.Of(place)
				}
				set(k, place, c)
			})
		}
	})
	return err
}
