package learn

import (
	"cmp"
	"context"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A thresholdMethod learns only from mistakes. A right answer that is within
// the margin counts as the best wrong one.
type thresholdMethod interface {
	// offTarget lists, in room, the neurons that are wrong if rival beats class.
	offTarget(room *[2]Response, class, rival int) []Response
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

func (b *binary) offTarget(room *[2]Response, class, rival int) []Response {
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

func (Multiclass) offTarget(room *[2]Response, class, rival int) []Response {
	return Beaten(room, class, rival)
}

// Beaten lists, in room, the responses of a class that should have fired and of the rival that did.
func Beaten(room *[2]Response, class, rival int) []Response {
	room[0], room[1] = Response{1, 0, class}, Response{0, 1, rival}
	return room[:]
}

func (Multiclass) output(int) float64 { return 1 }

// A threshold is the learner of a thresholdMethod.
type threshold struct {
	Stepper
	method     thresholdMethod
	room       [2]Response
	margin     float64 // what a right answer's lead must exceed; negative for none
	scanMargin float64 // the same, but 0 for none

	chooser        Chooser
	scanner        Scanner
	rows, mistakes int    // of this epoch
	cleanAt        uint64 // the clock after the last epoch that had no mistake and no step
}

func newThreshold(method thresholdMethod, m *model.Model, e *Examples, s Settings) *threshold {
	return &threshold{Stepper: Stepper{Settings: s, Model: m, Examples: e, target: classTarget{}}, method: method}
}

func (t *threshold) Tune() {
	t.reader.Fit(t.Model)
	squares, bias := t.Model.Scale.Size()
	t.rate, t.biasSquare = cmp.Or(t.Rate, t.caution()), bias
	t.lesson.Rate = t.rate
	t.margin = t.Model.NeuronMargin(t.Margin(t.rate * t.Examples.MeanWeight() * (squares + bias)))
	t.scanMargin = max(t.margin, 0)
}

func (t *threshold) StartEpoch(epochsLeft int) {
	if t.Watcher != nil && t.Watcher.WantsEveryRow() {
		t.scanner = newEvery(t.Examples.Rows)
	} else {
		if t.chooser == nil {
			t.chooser = t.Space.Chooser(t.task())
		}
		t.scanner = t.chooser.Choose(epochsLeft, t.rows, t.updates)
	}
	t.rows, t.updates, t.mistakes = 0, 0, 0
}

func (t *threshold) task() Task {
	return Task{t.Model, t.Examples.Rows, t.Examples.Classes, t.scanMargin, t.askForPlainStep()}
}

// askForPlainStep asks the rule for its step on a mistake, if that is the same on
// every row and is all that a mistake calls for. Otherwise it returns zero.
func (t *threshold) askForPlainStep() plainStep {
	_, unscaled := t.Model.Scale.(*scale.Unscaled)
	scaled, isScaledNeuron := t.scaledNeuron()
	if !isScaledNeuron && (!unscaled || t.Model.Clock.Averaged) || t.Examples.Weights != nil || t.Watcher != nil {
		return plainStep{}
	}
	l := &t.lesson
	l.Neurons, l.Weight, l.steps = t.method.offTarget(&t.room, 1, 0), 1, l.steps[:0]
	t.Rule(l)
	if len(l.steps) == 0 {
		return plainStep{}
	}
	return plainStep{Size: l.steps[0].Size, Bias: l.steps[0].Size * t.biasSquare, Scaled: scaled}
}

func (t *threshold) Learn(order []uint32, from, to int) error {
	t.rows += to - from
	for from < to {
		place, verdict, own := t.scanner.Scan(order, from, to, &t.change)
		t.change.Steps = nil
		t.Model.Clock.Tick(place - from)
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
	class := int(t.Examples.Classes[row])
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
		t.lesson.Neurons, t.lesson.Weight = t.method.offTarget(&t.room, class, d.Rival), t.Examples.Weight(row)
		if err := t.Space.Direct(t.Model, t.Examples.Rows, row, &t.reader.X, scored, &t.direction); err != nil {
			return 0, err
		}
		stepped = t.step()
	}
	t.Model.Clock.Tick(1)
	if t.watched(stepped) {
		t.Watcher.Saw(row, t.reader.Scores[0], t.method.output(d.Winner))
	}
	return d.Winner, nil
}

// decide reads and scores a row.
func (t *threshold) decide(row, class int) (d model.Decision, err error) {
	ok := t.Examples.Rows.Read(row, &t.reader.X)
	if ok && t.Watcher != nil { // which is shown the exact score
		d, ok = t.Model.DecideExactly(weights.Running, &t.reader, class)
	} else if ok {
		d, ok = t.Model.Decide(weights.Running, &t.reader, class, t.scanMargin)
	}
	if !ok {
		return d, unscored(t.Examples.Rows, row)
	}
	return d, nil
}

func (t *threshold) EndEpoch() (Totals, error) {
	if !t.Model.Weights.Finite() {
		return Totals{}, Overflowed()
	}
	if t.updates+t.mistakes == 0 {
		t.cleanAt = t.Model.Clock.Steps
	}
	return Totals{Updates: t.updates, Loss: float64(t.mistakes), Settled: t.updates == 0}, nil
}

// Converged reports whether the shown weights get every example right.
func (t *threshold) Converged(ctx context.Context, examples []uint32) bool {
	return !t.Model.Clock.Averaged && t.cleanAt == t.Model.Clock.Steps || NoError(ctx, t, examples)
}

func (t *threshold) Update() (class int, output float64, err error) {
	class, err = t.learnRow(0, Unknown())
	if err != nil {
		return 0, 0, err
	}
	if !t.Model.Weights.Finite() {
		return 0, 0, Overflowed()
	}
	return class, t.method.output(class), nil
}
