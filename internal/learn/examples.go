package learn

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
)

// Examples is the rows of one call, and what to learn from each.
type Examples struct {
	Rows    feature.Rows
	Classes []uint16  // for a lone threshold neuron, 1 if it should fire
	Targets []float64 // for [Delta]
	Weights []float64 // or nil, for all 1
}

// Balance multiplies the weights of each class's rows by the mean size of a
// class over its own size.
func (e *Examples) Balance() {
	counts, present := make([]int, int(slices.Max(e.Classes))+1), 0
	for _, class := range e.Classes {
		if counts[class] == 0 {
			present++
		}
		counts[class]++
	}
	weights := make([]float64, len(e.Classes))
	for i, class := range e.Classes {
		weights[i] = float64(len(e.Classes)) / (float64(present) * float64(counts[class]))
		weights[i] = min(weights[i]*e.weight(i), math.MaxFloat64)
	}
	e.Weights = weights
}

func (e *Examples) weight(row int) float64 {
	if e.Weights == nil {
		return 1
	}
	return e.Weights[row]
}

// meanWeight returns the mean of the weights that are not 0.
func (e *Examples) meanWeight() float64 {
	if e.Weights == nil {
		return 1
	}
	total, count := 0.0, 0
	for _, w := range e.Weights {
		if w > 0 {
			total, count = total+w, count+1
		}
	}
	return total / float64(max(count, 1))
}
