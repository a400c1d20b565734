package learn

import (
	"cmp"
	"context"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/scan"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// A thresholdMethod learns only from mistakes. A right answer that is within
// the margin counts as the best wrong one.
type thresholdMethod interface {
	// offTarget lists, in room, the neurons that are wrong if rival beats class.
	offTarget(room *[2]Neuron, class, rival int) []Neuron
	// output returns a lone neuron's output when a class wins.
	output(winner int) float64
}

// Binary is Rosenblatt's perceptron: one neuron that gives High for class 1 and Low for class 0.
type Binary struct{ Low, High float64 }

// New implements [Method].
func (b Binary) New(m *model.Model, e *Examples, s Settings) Learner {
	return newThreshold(&binary{b.Low, b.High}, m, e, s)
}

// binary is the output for each class.
type binary [2]float64

func (b *binary) offTarget(room *[2]Neuron, class, rival int) []Neuron {
	room[0].Target, room[0].Output = b[class], b[rival]
	return room[:1]
}

func (b *binary) output(winner int) float64 { return b[winner] }

// Multiclass has a neuron for each class, and only the best of them fires.
type Multiclass struct{}

// New implements [Method].
func (c Multiclass) New(m *model.Model, e *Examples, s Settings) Learner {
	return newThreshold(c, m, e, s)
}

func (Multiclass) offTarget(room *[2]Neuron, class, rival int) []Neuron {
	room[0], room[1] = Neuron{1, 0, class}, Neuron{0, 1, rival}
	return room[:]
}

func (Multiclass) output(int) float64 { return 1 }

// A threshold is the learner of a thresholdMethod.
type threshold struct {
	stepper
	method     thresholdMethod
	room       [2]Neuron
	margin     float64 // what a right answer's lead must exceed; negative for none
	scanMargin float64 // the same, but 0 for none

	chooser        *scan.Chooser
	scanner        scan.Scanner
	rows, mistakes int    // of this epoch
	cleanAt        uint64 // the clock after the last epoch that had no mistake and no step
}

func newThreshold(method thresholdMethod, m *model.Model, e *Examples, s Settings) *threshold {
	return &threshold{stepper: stepper{Settings: s, m: m, examples: e}, method: method}
}

func (t *threshold) Tune() {
	t.reader.Fit(t.m)
	squares, bias := t.m.Scale.Size()
	t.rate, t.biasSquare = cmp.Or(t.Rate, t.caution()), bias
	t.lesson.Rate = t.rate
	t.margin = t.m.Readout.Lead(t.Margin(t.rate * t.examples.meanWeight() * (squares + bias)))
	t.scanMargin = max(t.margin, 0)
}

func (t *threshold) StartEpoch(epochsLeft int) {
	t.scanner = t.Space.scanner(t, epochsLeft)
	t.rows, t.updates, t.mistakes = 0, 0, 0
}

func (t *threshold) task() scan.Task {
	return scan.Task{
		Rows: t.examples.Rows, Classes: t.examples.Classes, Weights: t.m.Weights, Threshold: t.m.Threshold, Margin: t.scanMargin,
	}
}

// plainStep asks the rule for its step on a mistake, if that is the same on
// every row and is all that a mistake calls for. Otherwise it returns zero.
func (t *threshold) plainStep() scan.PlainStep {
	_, unscaled := t.m.Scale.(*scale.Tally)
	scaled, isScaledNeuron := t.scaledNeuron()
	if !isScaledNeuron && (!unscaled || t.m.Clock.Averaged) || t.examples.Weights != nil || t.Watcher != nil {
		return scan.PlainStep{}
	}
	l := &t.lesson
	l.Neurons, l.Weight, l.steps = t.method.offTarget(&t.room, 1, 0), 1, l.steps[:0]
	t.Rule(l)
	if len(l.steps) == 0 {
		return scan.PlainStep{}
	}
	return scan.PlainStep{Size: l.steps[0].Size, Bias: l.steps[0].Size * t.biasSquare, Scaled: scaled, Clock: &t.m.Clock}
}

func (t *threshold) Learn(order []uint32, from, to int) error {
	t.rows += to - from
	for from < to {
		place, verdict, own := t.scanner.Scan(order, from, to, t.lesson.steps)
		t.lesson.steps = t.lesson.steps[:0]
		t.m.Clock.Tick(place - from)
		t.updates += own.Steps
		t.mistakes += own.Mistakes
		if place == to {
			break
		}
		if _, err := t.learnRow(int(order[place]), verdict); err != nil {
			return err
		}
		from = place + 1
	}
	return nil
}

// learnRow learns from a row, given what is known of it, and returns the class that won.
func (t *threshold) learnRow(row int, known simd.Verdict) (winner int, err error) {
	class := int(t.examples.Classes[row])
	d, certain := model.Certain(known, class, t.scanMargin)
	scored := !certain || t.Watcher != nil
	if scored {
		d, err = t.decide(row, class)
		if err != nil {
			return 0, err
		}
	}
	if d.Winner != class {
		t.mistakes++
	}
	stepped := false
	if d.Winner != class || d.Lead <= t.margin {
		t.lesson.Neurons, t.lesson.Weight = t.method.offTarget(&t.room, class, d.Rival), t.examples.weight(row)
		if err := t.Space.direct(&t.stepper, row, scored); err != nil {
			return 0, err
		}
		stepped = t.step()
	}
	t.m.Clock.Tick(1)
	if t.watched(stepped) {
		t.Watcher.Saw(row, t.reader.Scores[0], t.method.output(d.Winner))
	}
	return d.Winner, nil
}

// decide reads and scores a row.
func (t *threshold) decide(row, class int) (d model.Decision, err error) {
	ok := t.examples.Rows.Read(row, &t.reader.X)
	if ok && t.Watcher != nil { // which is shown the exact score
		d, ok = t.m.DecideExactly(weights.Running, &t.reader, class)
	} else if ok {
		d, ok = t.m.Decide(weights.Running, &t.reader, class, t.scanMargin)
	}
	if !ok {
		return d, t.unscored(row)
	}
	return d, nil
}

func (t *threshold) EndEpoch() (train.Totals, error) {
	if !t.m.Weights.Finite() {
		return train.Totals{}, overflowed()
	}
	if t.updates+t.mistakes == 0 {
		t.cleanAt = t.m.Clock.Steps
	}
	return train.Totals{Updates: t.updates, Loss: float64(t.mistakes), Settled: t.updates == 0}, nil
}

// Converged reports whether the shown weights get every example right.
func (t *threshold) Converged(ctx context.Context, examples []uint32) bool {
	return !t.m.Clock.Averaged && t.cleanAt == t.m.Clock.Steps || noError(ctx, t, examples)
}

func (t *threshold) Update() (class int, output float64, err error) {
	class, err = t.learnRow(0, scan.Unknown())
	if err != nil {
		return 0, 0, err
	}
	if !t.m.Weights.Finite() {
		return 0, 0, overflowed()
	}
	return class, t.method.output(class), nil
}
