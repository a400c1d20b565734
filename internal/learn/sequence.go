package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// Sequence is the structured perceptron (Collins, 2002). An example is a
// sequence. Where its best path differs from the true one, the true label's
// neuron is off target, and so is that of the label found.
//
// The margin is a bonus that each wrong label gets in the search.
type Sequence struct {
	Context context.Context // for the search of a very long sequence
	Starts  []int           // where each sequence starts among the examples' rows, and where the last ends
	Labels  []uint16        // by row
}

// New implements [Method].
func (q Sequence) New(m *model.Model, e *Examples, s Settings) Learner {
	return &SequenceLearner{stepper: stepper{Settings: s, m: m, examples: e}, Sequence: q}
}

// A SequenceLearner is the learner of a [Sequence].
type SequenceLearner struct {
	stepper
	Sequence
	// Guess is the path that the running weights gave the latest sequence.
	Guess []uint16

	paths           model.PathReader
	rival           []uint16
	unhandicapped   []float64 // the right labels' scores, before the bonus is taken from them
	room            [2]Neuron
	link            kernel.Entries
	bonus           float64
	mistakes, steps int // in this epoch: of tokens, and sequences that took a step
}

// Tune implements [Learner].
func (l *SequenceLearner) Tune() {
	size, _ := l.m.Scale.Size()
	l.lesson.Rate = cmp.Or(l.Rate, 1)
	l.bonus = l.Margin(l.lesson.Rate * l.examples.meanWeight() * size)
	l.link.Values = append(l.link.Values[:0], 1)
	l.paths.LoadLinks(l.m, weights.Running)
}

// BlockSize implements [train.Learner].
func (l *SequenceLearner) BlockSize() int {
	perSequence := 1 + len(l.Labels)/(len(l.Starts)-1)
	return 1 + (1<<20)/l.m.Work(l.examples.Rows.Size()+l.m.Readout.Neurons())/perSequence
}

// StartEpoch implements [train.Learner].
func (l *SequenceLearner) StartEpoch(int) { l.mistakes, l.steps = 0, 0 }

// Learn implements [train.Learner].
func (l *SequenceLearner) Learn(order []uint32, from, to int) error {
	for _, sequence := range order[from:to] {
		if err := l.learnSequence(int(sequence)); errors.Is(err, fault.ErrNotFinite) {
			return overflowed()
		} else if err != nil {
			return err
		}
		l.m.Clock.Tick(1)
	}
	return nil
}

func (l *SequenceLearner) learnSequence(sequence int) (err error) {
	start, end := l.Starts[sequence], l.Starts[sequence+1]
	want := l.Labels[start:end]
	l.Guess = l.Guess[:0]
	if start == end {
		return nil
	}
	if err := l.paths.Score(l.Context, l.m, l.examples.Rows, start, end); err != nil {
		return err
	}
	l.unhandicapped = l.unhandicapped[:0]
	for token, label := range want {
		score := &l.paths.Scores(token)[label]
		l.unhandicapped = append(l.unhandicapped, *score)
		*score -= l.bonus
	}
	l.rival, err = l.paths.AppendBest(l.Context, l.rival[:0])
	if err != nil || slices.Equal(want, l.rival) { // which then wins without the handicap too
		l.Guess = append(l.Guess, want...)
		return err
	}
	for token, label := range want {
		l.paths.Scores(token)[label] = l.unhandicapped[token]
	}
	l.Guess, err = l.paths.AppendBest(l.Context, l.Guess)
	if err != nil {
		return err
	}
	l.mistakes += differences(want, l.Guess)
	l.steps++
	l.lesson.Weight = l.examples.weight(sequence)
	l.stepApart(start, want, l.rival)
	return nil
}

func differences(a, b []uint16) (count int) {
	for i := range a {
		if a[i] != b[i] {
			count++
		}
	}
	return count
}

// stepApart steps towards one path and away from another, wherever they differ.
func (l *SequenceLearner) stepApart(start int, want, got []uint16) {
	wantLink, gotLink := feature.FirstLink, feature.FirstLink
	for token := range want {
		a, b := int(want[token]), int(got[token])
		if a != b {
			l.examples.Rows.Read(start+token, &l.reader.X)
			l.direction.Along, l.lesson.Neurons = &l.reader.X.Entries, Multiclass{}.offTarget(&l.room, a, b)
			l.step()
		}
		l.stepLinks(wantLink, a, gotLink, b)
		wantLink, gotLink = feature.AfterLink+a, feature.AfterLink+b
	}
	l.stepLinks(feature.LastLink, wantLink-feature.AfterLink, feature.LastLink, gotLink-feature.AfterLink)
}

func (l *SequenceLearner) stepLinks(wantLink, want, gotLink, got int) {
	if wantLink == gotLink && want == got {
		return
	}
	slots, neurons := l.m.Encoder.(*feature.Tokens).Links(), Multiclass{}.offTarget(&l.room, want, got)
	for i, link := range [2]int{wantLink, gotLink} {
		l.link.Slots = slots[link:][:1]
		l.direction.Along, l.lesson.Neurons = &l.link, neurons[i:][:1]
		l.step()
		l.paths.LoadLink(l.m, link, neurons[i].index)
	}
}

// EndEpoch implements [train.Learner].
func (l *SequenceLearner) EndEpoch() (train.Totals, error) {
	if !l.m.Weights.Finite() {
		return train.Totals{}, overflowed()
	}
	return train.Totals{Updates: l.steps, Loss: float64(l.mistakes), Settled: l.steps == 0}, nil
}

// Error implements [train.Learner]. It counts tokens.
func (l *SequenceLearner) Error(ctx context.Context, sequences []uint32) (float64, error) {
	wrong := make([]int, len(sequences))
	err := parallel.Over(len(sequences), (1<<20)/l.BlockSize()).Try(func(lo, hi int) (err error) {
		var r model.PathReader
		var path []uint16
		for i := lo; i < hi && err == nil; i++ {
			start, end := l.Starts[sequences[i]], l.Starts[sequences[i]+1]
			path, err = r.AppendPath(ctx, l.m, path[:0], l.examples.Rows, start, end)
			wrong[i] = differences(path, l.Labels[start:end])
		}
		return cmp.Or(err, fault.Stopped(ctx))
	})
	return l.examples.weightedFraction(sequences, func(place int) (part, whole int) {
		return wrong[place], l.Starts[sequences[place]+1] - l.Starts[sequences[place]]
	}), err
}

// Converged implements [train.Learner]. It reports whether the shown weights get every token right.
func (l *SequenceLearner) Converged(ctx context.Context, sequences []uint32) bool {
	return noError(ctx, l, sequences)
}

// Update implements [Learner]. The answer is in Guess.
func (l *SequenceLearner) Update() (class int, output float64, err error) {
	if err := l.Learn([]uint32{0}, 0, 1); err != nil {
		return 0, 0, err
	}
	_, err = l.EndEpoch()
	return 0, 0, err
}
