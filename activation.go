package perceptron

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/simd"
)

// An Activation turns a neuron's score, less its threshold, into its output.
// Step and Sign are thresholds; the others are called smooth.
type Activation int

const (
	// Step gives 1 above the threshold and 0 otherwise: Rosenblatt's perceptron.
	Step Activation = iota
	// Sign gives +1 above the threshold and -1 otherwise.
	Sign
	// Sigmoid gives 1/(1+e⁻ᶻ), for targets from 0 to 1: logistic regression.
	Sigmoid
	// Tanh gives the hyperbolic tangent, for targets from -1 to 1.
	Tanh
	// ReLU gives max(z, 0), for targets from 0 up.
	ReLU
	// Identity gives z itself, for any target: Adaline, or linear regression.
	Identity
)

var activations = [...]struct {
	name, targets string
	low, high     float64 // the range of outputs
	apply         func(float64) float64
	slope         float64 // the steepest that a smooth one gets
	curve         learn.Curve
}{
	Step:     {"Step", "0 or 1", 0, 1, step, 0, learn.OtherCurve},
	Sign:     {"Sign", "-1 or 1", -1, 1, sign, 0, learn.OtherCurve},
	Sigmoid:  {"Sigmoid", "0 to 1", 0, 1, simd.Sigmoid, 0.25, learn.SigmoidCurve},
	Tanh:     {"Tanh", "-1 to 1", -1, 1, math.Tanh, 1, learn.OtherCurve},
	ReLU:     {"ReLU", "0 or more", 0, math.MaxFloat64, relu, 1, learn.OtherCurve},
	Identity: {"Identity", "any number", -math.MaxFloat64, math.MaxFloat64, identity, 1, learn.IdentityCurve},
}

// step goes through an integer, so as to have no branch to mispredict.
func step(z float64) float64 {
	fires := 0
	if z > 0 {
		fires = 1
	}
	return float64(fires)
}

func sign(z float64) float64     { return 2*step(z) - 1 }
func relu(z float64) float64     { return max(z, 0) }
func identity(z float64) float64 { return z }

// String returns the name of the constant.
func (a Activation) String() string {
	if !a.valid() {
		return fmt.Sprintf("Activation(%d)", int(a))
	}
	return activations[a].name
}

func (a Activation) valid() bool  { return a >= 0 && int(a) < len(activations) }
func (a Activation) smooth() bool { return a != Step && a != Sign }

// activate returns the activation's function, or the user's own.
func (c *config) activate() func(float64) float64 {
	if c.custom != nil {
		return c.custom
	}
	return activations[c.activation].apply
}

// neuronMethod returns how a Perceptron learns.
func (c *config) neuronMethod() learn.Method {
	a := &activations[c.activation]
	if c.activation.smooth() {
		delta := learn.Delta{Activation: c.activate(), Slope: a.slope, Threshold: c.threshold}
		if c.custom == nil {
			delta.Curve = a.curve
		}
		return delta
	}
	return learn.Binary{Low: a.low, High: a.high}
}

// checkTargets verifies that the activation can give each target. Unless fires
// is nil, it also notes which targets are in the upper half of the range.
func (a Activation) checkTargets(y []float64, fires []uint16) error {
	low, high, smooth := activations[a].low, activations[a].high, a.smooth()
	for i, target := range y {
		// Targets come in no order, so the usual case takes no branch on them.
		if inRange := low <= target && target <= high; !inRange || !smooth && (target-low)*(target-high) != 0 {
			return a.badTarget(i, target)
		}
		var upper uint16
		if target > (low+high)/2 {
			upper = 1
		}
		if fires != nil {
			fires[i] = upper
		}
	}
	return nil
}

func (a Activation) badTarget(row int, target float64) error {
	if !simd.IsFinite(target) {
		return fault.NotFiniteTarget(row, target)
	}
	advice := "for other numbers use WithActivation(Identity), and for classes a Classifier"
	switch {
	case a == Step && target == -1:
		advice = "for -1 and 1 use WithActivation(Sign)"
	case a == Sign && target == 0:
		advice = "for 0 and 1 use WithActivation(Step)"
	case a == Sigmoid && target < 0 && target >= -1:
		advice = "for -1 to 1 use WithActivation(Tanh)"
	}
	return fault.Errorf("%w: row %d has target %v, but %v gives %s; %s",
		ErrTarget, fault.Row(row), target, a, activations[a].targets, advice)
}

func (c *config) activationName() string {
	if c.custom != nil {
		return "a custom activation"
	}
	return c.activation.String()
}
