package learn

import (
	"cmp"
	"context"
	"math"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A smoothMethod has outputs that vary smoothly with the scores, so that every row takes a step.
type smoothMethod interface {
	// respond appends every neuron's response to a row that has the given scores.
	respond(neurons []Response, scores []float64, e *Examples, row int) ([]Response, error)
	// slope returns the most that an output moves when a step adds 1 to a score.
	slope() float64
	// curve reports whether there is one neuron whose output is of the form that [simd.Smooth] has, and its steepness.
	curve() (steepness float64, common bool)
}

// Delta is Widrow and Hoff's rule: one neuron that learns any targets.
type Delta struct {
	Activation func(excess float64) float64
	Slope      float64 // the steepest that Activation gets
	Threshold  float64
	Curve      Curve
}

// A Curve names an activation for which there is a routine in package simd.
type Curve int

// The curves.
const (
	OtherCurve Curve = iota
	IdentityCurve
	SigmoidCurve
)

// New implements [Method].
func (d Delta) New(m *model.Model, e *Examples, s Settings) Learner {
	return newSmooth(&d, quantityTarget(func(score float64) float64 { return d.Activation(score - d.Threshold) }), m, e, s)
}

func (d *Delta) slope() float64 { return d.Slope }

func (d *Delta) curve() (steepness float64, common bool) {
	if d.Curve == SigmoidCurve {
		return 1, true
	}
	return 0, d.Curve == IdentityCurve
}

func (d *Delta) respond(neurons []Response, scores []float64, e *Examples, row int) ([]Response, error) {
	excess := scores[0] - d.Threshold
	output := d.Activation(excess)
	if !simd.IsFinite(output) {
		return neurons, fault.BadOutput(row, excess, output)
	}
	return append(neurons, Response{Target: e.Quantities[row], Output: output}), nil
}

// Logistic is [Softmax] for two classes, whose scores are those of one neuron and its negation.
type Logistic struct{}

// New implements [Method].
func (l Logistic) New(m *model.Model, e *Examples, s Settings) Learner {
	return newSmooth(l, classTarget{}, m, e, s)
}

func (Logistic) slope() float64 { return Softmax{}.slope() }

func (Logistic) curve() (steepness float64, common bool) { return 2, true }

func (Logistic) respond(neurons []Response, scores []float64, e *Examples, row int) ([]Response, error) {
	return append(neurons, Response{Target: float64(e.Classes[row]), Output: simd.Sigmoid(2 * scores[0])}), nil
}

// Softmax has a neuron for each class, whose output is its probability.
type Softmax struct{}

// New implements [Method].
func (Softmax) New(m *model.Model, e *Examples, s Settings) Learner {
	return newSmooth(new(softmaxOutputs), classTarget{}, m, e, s)
}

// slope is twice the sigmoid's, as a step moves the rivals' scores too.
func (Softmax) slope() float64 { return 0.5 }

func (Softmax) curve() (steepness float64, common bool) { return 0, false }

type softmaxOutputs struct {
	Softmax
	outputs []float64
}

func (s *softmaxOutputs) respond(neurons []Response, scores []float64, e *Examples, row int) ([]Response, error) {
	// A class that trails by more has a probability below 2⁻⁵³ of the best one's.
	const negligible = 37
	s.outputs = weights.Scores(s.outputs, len(scores))
	copy(s.outputs, scores)
	simd.Softmax(s.outputs, 1, negligible)
	for k, output := range s.outputs {
		neurons = append(neurons, Response{0, output, k})
	}
	neurons[e.Classes[row]].Target = 1
	return neurons, nil
}

// A smooth is the learner of a smoothMethod.
type smooth struct {
	Stepper
	method   smoothMethod
	mostGain float64 // of the schedule; 0 if the rate was given
	halfLife float64 // the time at which the default rate has halved, for each feature

	ahead                *every
	descent              *simd.Sweep // or nil
	squaredError, weight float64     // summed over this epoch
	loss                 plateau
	levelled             bool
}

func newSmooth(method smoothMethod, t target, m *model.Model, e *Examples, s Settings) *smooth {
	patience := 10
	if s.Rate == 0 { // a few rows need more epochs for the rate to fall
		patience = min(max(patience, 20_000/e.Rows.Len()), 100)
	}
	return &smooth{Stepper: Stepper{Settings: s, Model: m, Examples: e, target: t}, method: method, loss: newPlateau(patience, 1e-3)}
}

func (s *smooth) Tune() {
	s.reader.Fit(s.Model)
	squares, bias := s.Model.Scale.Size()
	s.rate, s.biasSquare = s.Rate, bias
	if s.Rate != 0 {
		return
	}
	// At first, an ordinary row goes half way to its target. Steps that large
	// leave a bias that no average removes, so the rate falls with time: the more
	// weights there are to learn, the more slowly.
	s.mostGain = cmp.Or(s.Boost, 1) / s.method.slope()
	s.rate = s.caution() * s.mostGain / (2 * max((squares+bias)*s.Examples.MeanWeight(), 0x1p-1000))
	s.halfLife = 200 * float64(max(len(s.reader.Scores)-1, 1))
}

func (s *smooth) StartEpoch(int) {
	if s.ahead == nil {
		s.ahead, s.descent = newEvery(s.Examples.Rows), s.newDescent()
	}
	s.updates, s.squaredError, s.weight = 0, 0, 0
}

func (s *smooth) Learn(order []uint32, from, to int) (err error) {
	for s.descent != nil && from < to {
		from, err = s.descend(order, from, to)
		if err != nil {
			return err
		}
	}
	for place := from; place < to; place++ {
		s.ahead.Prefetch(order, place)
		s.target.prefetch(s.Examples, order[min(place+8, len(order)-1)])
		if err := s.learnRow(int(order[place])); err != nil {
			return err
		}
	}
	return nil
}

func (s *smooth) learnRow(row int) (err error) {
	if !s.Examples.Rows.Read(row, &s.reader.X) || !s.Model.Approximate(weights.Running, &s.reader) {
		return unscored(s.Examples.Rows, row)
	}
	l := &s.lesson
	l.Neurons, err = s.method.respond(l.Neurons[:0], s.reader.Scores, s.Examples, row)
	if err != nil {
		return err
	}
	s.Model.Scale.Direct(&s.reader.X, &s.direction)
	l.Weight = s.Examples.Weight(row)
	l.Rate = s.rowRate(l.Weight)
	stepped := s.step()

	squares := 0.0
	for _, n := range l.Neurons {
		squares += (n.Target - n.Output) * (n.Target - n.Output)
	}
	s.squaredError += l.Weight * squares
	s.weight += l.Weight * float64(len(l.Neurons))
	s.Model.Clock.Tick(1)
	if s.watched(stepped) {
		s.Watcher.Saw(row, s.reader.Scores[0], l.Neurons[0].Output)
	}
	return nil
}

// rowRate returns the rate for the current row, which has the given weight.
func (s *smooth) rowRate(weight float64) float64 {
	if s.mostGain == 0 {
		return s.rate
	}
	schedule := s.schedule()
	return schedule.Rate(float64(s.Model.Clock.Time()), weight*(s.Model.Scale.SizeOf(&s.direction)+s.biasSquare))
}

func (s *smooth) schedule() simd.Schedule {
	return simd.Schedule{First: s.rate, HalfLife: s.halfLife * float64(s.Model.Breadth()), MostGain: s.mostGain}
}

func (s *smooth) checkFinite() error {
	if !s.Model.Weights.Finite() || !simd.IsFinite(s.squaredError) {
		return Overflowed()
	}
	return nil
}

func (s *smooth) EndEpoch() (Totals, error) {
	loss := s.squaredError / max(s.weight, math.SmallestNonzeroFloat64)
	s.loss.Add(loss)
	// A loss that has stopped falling because it is climbing has not levelled off.
	s.levelled = s.loss.Reached() && loss <= 2*s.loss.Best
	return Totals{Updates: s.updates, Loss: loss, Settled: s.levelled}, s.checkFinite()
}

// Converged reports whether the loss has levelled off.
func (s *smooth) Converged(context.Context, []uint32) bool { return s.levelled }

func (s *smooth) Update() (class int, output float64, err error) {
	s.squaredError = 0
	if err := s.learnRow(0); err != nil {
		return 0, 0, err
	}
	if err := s.checkFinite(); err != nil {
		return 0, 0, err
	}
	return s.Model.Winner(s.reader.Scores), s.lesson.Neurons[0].Output, nil
}
