package perceptron

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/calibrate"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/weights"
)

// Probabilities returns the probability of each class for one row, in the order
// of [Classifier.Classes]. The classifier must have been calibrated since its
// last Train, or have been built with WithActivation(Sigmoid) and never calibrated.
func (c *Classifier[X, L]) Probabilities(x X) ([]float64, error) {
	if !c.empty() && !c.hasProbabilities() {
		return nil, fmt.Errorf("%w: Probabilities needs Calibrate first, or a classifier built with WithActivation(Sigmoid)", ErrOption)
	}
	scores, err := c.Scores(x)
	if err != nil {
		return nil, err
	}
	if err := c.softmax(scores); err != nil {
		return nil, err
	}
	for k, p := range scores {
		scores[k] = c.withDoubt(p)
	}
	return scores, nil
}

func (c *Classifier[X, L]) hasProbabilities() bool {
	return c.config.activation == Sigmoid || c.model.Calibration != modelfile.Calibration{}
}

// softmax works in place, on scores in the order of the labels.
func (c *Classifier[X, L]) softmax(scores []float64) error {
	switch calibration := c.model.Calibration; {
	case calibration.Stale:
		return fmt.Errorf("%w: the classifier has been trained since it was calibrated; call Calibrate again", ErrOption)
	case calibration.Sharpness > 0:
		kernel.Softmax(scores, calibration.Sharpness, kernel.Underflow)
	default:
		kernel.PlainSoftmax(scores)
	}
	return nil
}

func (c *Classifier[X, L]) withDoubt(p float64) float64 {
	doubt := c.model.Calibration.Doubt
	return float64(p*(1-doubt)) + doubt/float64(c.labels.Len())
}

// A Guess is one class's standing on a row.
type Guess[L Label] struct {
	Label L
	// Probability is as [Classifier.Probabilities] gives it, or 0 if the model has none.
	Score, Probability float64
}

// Top returns the k best classes for one row, or all if there are fewer. The first
// is the one that [Classifier.Predict] gives.
func (c *Classifier[X, L]) Top(x X, k int) ([]Guess[L], error) {
	if err := c.checkTrained(); err != nil {
		return nil, err
	}
	if k < 1 {
		return nil, fmt.Errorf("%w: Top: want 1 or more classes, got %d", ErrOption, k)
	}
	r := c.borrow(x)
	defer c.giveBack(r)
	scores, err := c.sortedScores(r)
	if err != nil {
		return nil, err
	}
	r.best = model.Best(r.best, scores, k)
	guesses := make([]Guess[L], len(r.best))
	for i, place := range r.best {
		guesses[i].Label, guesses[i].Score = c.labels.Labels()[c.labels.Sorted()[place]], scores[place]
	}
	if !c.hasProbabilities() {
		return guesses, nil
	}
	if err := c.softmax(scores); err != nil {
		return nil, err
	}
	for i, place := range r.best {
		guesses[i].Probability = c.withDoubt(scores[place])
	}
	return guesses, nil
}

// Calibrate makes [Classifier.Probabilities] and [Classifier.Top] give honest
// probabilities, with [Step] too. x and y must be rows that the classifier has
// not been trained on, of classes that it knows; a few hundred will do.
//
// It fits one factor for all the scores, which changes no prediction, and leaves
// one part in n+1, for n rows, to be spread evenly over the classes. With two
// classes it also moves the bias, so that Predict still gives the likelier one,
// and it then needs rows of both.
//
// The calibration is saved, and survives Update, Correct and Prune. Train and
// Merge make it stale: both calls then give an error until it is done again.
func (c *Classifier[X, L]) Calibrate(x []X, y []L) error {
	if err := cmp.Or(c.checkTrained(), checkCounts(len(x), len(y))); err != nil {
		return err
	}
	return c.model.Transact(func() error {
		sample, err := c.sample(x, y)
		if err != nil {
			return err
		}
		if c.labels.Len() != 2 || !c.config.isPadded() {
			c.model.Calibration = modelfile.Calibration{Sharpness: sample.Sharpness(), Doubt: sample.Doubt()}
			return nil
		}
		if slices.Min(sample.Classes) == slices.Max(sample.Classes) {
			return fmt.Errorf("%w: Calibrate needs rows of both classes, and every row is of %s", ErrTarget, label.Show(y[0]))
		}
		sharpness, shift := sample.SharpnessAndShift()
		c.model.Calibration = modelfile.Calibration{Sharpness: sharpness, Doubt: sample.Doubt()}
		bias := c.model.Weights.Cell(0, weights.Bias)
		bias.Value += shift // which moves the average as much
		c.model.Weights.Set(0, weights.Bias, bias)
		c.model.Weights.Refit()
		return nil
	})
}

// sample scores rows. Of very many, it keeps an even part.
func (c *Classifier[X, L]) sample(x []X, y []L) (s calibrate.Sample, err error) {
	rows, stride := rowsOf(c.model, x), 1+len(x)/((1<<23)/(c.labels.Len()+8))
	var r model.Reader
	r.Fit(c.model)
	for i := range x {
		class, known := c.labels.Find(y[i])
		if !known {
			return s, fmt.Errorf("%w: row %d has the label %s, which the classifier has not learned", ErrTarget, i, label.Show(y[i]))
		}
		scores, err := c.model.Scores(rows, i, &r)
		if err != nil {
			return s, err
		}
		if i%stride == 0 {
			s.Scores, s.Classes = append(s.Scores, slices.Clone(c.readout().Unfold(scores))), append(s.Classes, class)
		}
	}
	return s, nil
}
