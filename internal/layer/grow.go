package layer

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

// MaxWeights limits neurons times features: 2²⁸, or less where addresses have 32 bits.
const MaxWeights = min(1<<28, math.MaxInt>>6+1)

// Grow enlarges the layer, with zeros. A lone neuron stands for two classes
// with opposite weights, so growing past one gives neuron 0 its negation and
// neuron 1 its weights. Growth must come before any other change since the last
// commit, and the width of a dense layer is fixed by its first.
func (l *Layer) Grow(neurons, features int) error {
	if neurons == l.neurons && features == l.features {
		return nil
	}
	if features > MaxWeights/neurons {
		return fmt.Errorf("%w: %d features times %d weight vectors is past the limit of %d weights",
			fault.ErrTooLarge, features, neurons, MaxWeights)
	}
	old := l.grid
	size := l.arrange(neurons, features)
	unfold := old.neurons == 1 && neurons > 1
	if old.neurons > 0 && !unfold && old.featureStride == l.featureStride {
		l.data = append(l.data, make([]float64, size-len(l.data))...)
		l.SetSteps(l.steps)
		return nil
	}
	l.data = aligned(size)
	for feature := Bias; feature < old.features; feature++ {
		for neuron := range old.neurons {
			c := old.Cell(neuron, feature)
			if unfold {
				l.set(1, feature, c)
				c = Cell{0 - c.Running, 0 - c.Lag}
			}
			l.set(neuron, feature, c)
		}
	}
	l.refit()
	return nil
}

// arrange sets the strides for a new size, and returns the length of the data.
func (l *Layer) arrange(neurons, features int) int {
	l.neurons, l.features = neurons, features
	copies := 1
	if l.averaged {
		copies = 2
	}
	if !l.sparse {
		span := kernel.Pad(features) + kernel.Width
		l.neuronStride, l.featureStride = copies*span, 1
		l.first, l.bias, l.lag = 0, span-kernel.Width, (copies-1)*span
		return grouped(neurons) * l.neuronStride
	}
	// Leave room for more neurons, so that a stream of new classes moves the
	// weights only now and then.
	room := l.featureStride / copies
	if room < neurons {
		room = grouped(max(neurons, room+room/4))
	}
	l.neuronStride, l.featureStride = 1, copies*room
	l.first, l.bias, l.lag = l.featureStride, 0, (copies-1)*room
	return (features+1)*l.featureStride + kernel.Width
}

// grouped rounds several neurons up to whole groups.
func grouped(neurons int) int {
	if neurons == 1 {
		return 1
	}
	return (neurons + kernel.Group - 1) / kernel.Group * kernel.Group
}

// aligned returns n zeros. Go's size classes put a multiple of 64 bytes on a cache line.
func aligned(n int) []float64 { return make([]float64, n, kernel.Pad(n)) }
