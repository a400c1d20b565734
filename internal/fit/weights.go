package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/kernel"
)

// SetWeights checks sample weights and gives them to the job.
func (j *Job) SetWeights(weights []float64) error {
	if len(weights) != j.Rows.Len() {
		return fmt.Errorf("%w: WithSampleWeights has %d weights for %d rows (%w)",
			fault.ErrOption, len(weights), j.Rows.Len(), fault.ErrShape)
	}
	for i, w := range weights {
		if w < 0 || !kernel.IsFinite(w) {
			return fmt.Errorf("%w: WithSampleWeights: row %d has weight %v, want a finite number from 0 up",
				fault.ErrOption, i, w)
		}
	}
	if slices.Max(weights) == 0 {
		return fmt.Errorf("%w: WithSampleWeights: every weight is 0", fault.ErrOption)
	}
	j.Weights = weights
	return nil
}

// Balance multiplies the weights of each class's rows by the mean size of a
// class over its own size.
func (j *Job) Balance() {
	counts, present := make([]int, int(slices.Max(j.Classes))+1), 0
	for _, class := range j.Classes {
		present += bit(counts[class] == 0)
		counts[class]++
	}
	weights := make([]float64, len(j.Classes))
	for i, class := range j.Classes {
		weights[i] = float64(len(j.Classes)) / (float64(present) * float64(counts[class]))
		if j.Weights != nil {
			weights[i] = min(weights[i]*j.Weights[i], math.MaxFloat64)
		}
	}
	j.Weights = weights
}

// meanWeight returns the mean of the weights that are not 0.
func (j *Job) meanWeight() float64 {
	if j.Weights == nil {
		return 1
	}
	total, count := 0.0, 0
	for _, w := range j.Weights {
		total, count = total+w, count+bit(w > 0)
	}
	return total / float64(max(count, 1))
}
