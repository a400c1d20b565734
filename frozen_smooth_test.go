package perceptron_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/perceptron/perceptron"
)

// Smooth models agree between CPUs only to rounding, so these runs are pinned to nine digits.
func TestSmoothRunsAreFrozen(t *testing.T) {
	x, y := gaussian(1, 300, 12, 2)
	for a, want := range map[perceptron.Activation]float64{
		perceptron.Sigmoid: 3.99358439216, perceptron.Tanh: 1.23647840077, perceptron.ReLU: 0.822547450085, perceptron.Identity: 0.788167620881,
	} {
		p := newPerceptron(t, 12, perceptron.WithActivation(a))
		must(p.Train(x, y, perceptron.WithEpochs(5)))(t)
		assert.InEpsilon(t, want, must(p.Score(x[0]))(t), 1e-9, "%v: %.12g", a, must(p.Score(x[0]))(t))
	}
	for classes, want := range map[int]float64{2: -1.01082481963, 5: -0.191662659437} {
		x, y := gaussian(2, 300, 12, classes)
		c := trainedClassifier(t, x, y, perceptron.WithActivation(perceptron.Sigmoid), perceptron.WithEpochs(5))
		assert.InEpsilon(t, want, must(c.Scores(x[0]))(t)[0], 1e-9, "%d: %.12g", classes, must(c.Scores(x[0]))(t)[0])
	}
}
