package perceptron

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
)

// Probabilities returns the probability of each class for one row, in the order
// of [Classifier.Classes]. It is an [ErrOption] unless the classifier has been
// calibrated since its last Train, or has WithActivation(Sigmoid) and was never calibrated.
func (c *Classifier[X, L]) Probabilities(x X) ([]float64, error) {
	if !c.empty() && !c.hasProbabilities() {
		return nil, fmt.Errorf("%w: Probabilities needs Calibrate first, or a classifier built with WithActivation(Sigmoid)", ErrOption)
	}
	r, err := c.score(x)
	if err != nil {
		return nil, err
	}
	defer c.giveBack(r)
	if err := c.softmax(r); err != nil {
		return nil, err
	}
	probabilities := make([]float64, len(r.sorted))
	for k, p := range r.sorted {
		probabilities[k] = c.hedged(p)
	}
	return probabilities, nil
}

func (c *Classifier[X, L]) hasProbabilities() bool {
	return c.config.activation == Sigmoid || c.model.Calibration.Sharpness > 0 || c.model.Calibration.Stale
}

// softmax turns a reader's sorted scores into probabilities, in place.
func (c *Classifier[X, L]) softmax(r *reader[X]) error {
	switch calibration := &c.model.Calibration; {
	case calibration.Stale:
		return fmt.Errorf("%w: the classifier has been trained since it was calibrated; call Calibrate again", ErrOption)
	case len(calibration.Blank) > 0 && c.model.IsBlank(&r.X):
		model.Softmax(c.sort(r.sorted, calibration.Blank), 1, nil)
	case calibration.Sharpness > 0:
		r.shifts = c.sort(r.shifts, calibration.Shifts)
		model.Softmax(r.sorted, calibration.Sharpness, r.shifts)
	default:
		simd.PlainSoftmax(r.sorted)
	}
	return nil
}

func (c *Classifier[X, L]) hedged(p float64) float64 {
	hedge := c.model.Calibration.Hedge
	return float64(p*(1-hedge)) + hedge/float64(c.labels.Len())
}

// A Guess is one class's standing on a row.
type Guess[L Label] struct {
	Label L
	// Probability is as [Classifier.Probabilities] gives it, or 0 if the model has none.
	Score, Probability float64
}

// Top returns the k best classes for one row, or all if there are fewer. They are in
// the order of their scores, so the first is the one that [Classifier.Predict] gives.
// In a balanced model, a later one may be likelier.
func (c *Classifier[X, L]) Top(x X, k int) ([]Guess[L], error) {
	if k < 1 && c.checkTrained() == nil {
		return nil, fmt.Errorf("%w: Top: want 1 or more classes, got %d", ErrOption, k)
	}
	r, err := c.score(x)
	if err != nil {
		return nil, err
	}
	defer c.giveBack(r)
	r.best = model.Best(r.best, r.sorted, k)
	guesses := make([]Guess[L], len(r.best))
	for i, place := range r.best {
		guesses[i].Label, guesses[i].Score = c.labels.Labels()[c.labels.Sorted()[place]], r.sorted[place]
	}
	if !c.hasProbabilities() {
		return guesses, nil
	}
	if err := c.softmax(r); err != nil {
		return nil, err
	}
	for i, place := range r.best {
		guesses[i].Probability = c.hedged(r.sorted[place])
	}
	return guesses, nil
}
