package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/span"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/internal/weights"
)

// Sequence is the structured perceptron (Collins, 2002). An example is a sequence, or
// a piece of a long one. Where its best path differs from the true one, the true label's
// neuron is off target, and so is that of the label found.
//
// The margin is a bonus that each wrong label gets in the search.
type Sequence struct {
	Context context.Context // for the search of a very long sequence
	Pieces
	Labels []uint16 // by row
}

// New implements [Method].
func (q Sequence) New(m *model.Model, e *Examples, s Settings) Learner {
	return &SequenceLearner{stepper: stepper{Settings: s, m: m, examples: e}, Sequence: q, stepped: make([]bool, len(q.Sequences))}
}

// A SequenceLearner is the learner of a [Sequence].
type SequenceLearner struct {
	stepper
	Sequence
	// Guess is the path that the running weights gave the latest piece, or after Update the whole sequence.
	Guess []uint16

	paths           model.PathReader
	rival           []uint16
	unhandicapped   []float64 // the right labels' scores, before the bonus is taken from them
	room            [2]Neuron
	link            simd.Entries
	bonus           float64
	stepped         []bool // by sequence, in this epoch
	mistakes, steps int    // in this epoch: of tokens, and sequences that took a step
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
func (l *SequenceLearner) StartEpoch(int) {
	l.mistakes, l.steps = 0, 0
	clear(l.stepped)
}

// Learn implements [train.Learner].
func (l *SequenceLearner) Learn(order []uint32, from, to int) error {
	for _, piece := range order[from:to] {
		if err := l.learnPiece(int(piece)); errors.Is(err, fault.ErrNotFinite) {
			return overflowed()
		} else if err != nil {
			return err
		}
		l.m.Clock.Tick(1)
	}
	return nil
}

func (l *SequenceLearner) learnPiece(piece int) (err error) {
	s := l.stretch(piece, piece)
	want := l.Labels[s.Start:s.End]
	l.Guess = l.Guess[:0]
	if len(want) == 0 {
		return nil
	}
	if err := l.paths.Score(l.Context, l.m, l.examples.Rows, s); err != nil {
		return err
	}
	l.unhandicapped = l.unhandicapped[:0]
	for token, label := range want {
		score := &l.paths.Scores(token)[label]
		l.unhandicapped = append(l.unhandicapped, *score)
		*score -= l.bonus
	}
	l.rival, err = l.paths.AppendBest(l.Context, l.m, l.rival[:0])
	if err != nil || slices.Equal(want, l.rival) { // which then wins without the handicap too
		l.Guess = append(l.Guess, want...)
		return err
	}
	for token, label := range want {
		l.paths.Scores(token)[label] = l.unhandicapped[token]
	}
	l.Guess, err = l.paths.AppendBest(l.Context, l.m, l.Guess)
	if err != nil {
		return err
	}
	l.mistakes += differences(want, l.Guess)
	if sequence := l.Sequences[piece]; !l.stepped[sequence] {
		l.steps++
		l.stepped[sequence] = l.goesOn(piece) || l.goesOn(piece+1) // so that its other pieces are not counted
	}
	l.lesson.Weight = l.examples.weight(piece)
	l.stepApart(s, want, l.rival)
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
func (l *SequenceLearner) stepApart(s model.Stretch, want, got []uint16) {
	wantLink := feature.FirstLink
	if s.Before != span.None {
		wantLink = feature.AfterLink + s.Before
	}
	gotLink := wantLink
	for token := range want {
		a, b := int(want[token]), int(got[token])
		if a != b {
			l.examples.Rows.Read(s.Start+token, &l.reader.X)
			l.direction.Along, l.lesson.Neurons = &l.reader.X.Entries, Multiclass{}.offTarget(&l.room, a, b)
			l.step()
		}
		l.stepLinks(wantLink, a, gotLink, b)
		wantLink, gotLink = feature.AfterLink+a, feature.AfterLink+b
	}
	if s.After != span.None {
		l.stepLinks(wantLink, s.After, gotLink, s.After)
		return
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

// Error implements [train.Learner]. It counts tokens, and labels neighbouring pieces together.
func (l *SequenceLearner) Error(ctx context.Context, pieces []uint32) (float64, error) {
	wrong := make([]int, len(pieces))
	joined := func(i int) bool {
		return i > 0 && i < len(pieces) && pieces[i] == pieces[i-1]+1 && l.goesOn(int(pieces[i]))
	}
	err := parallel.Over(len(pieces), (1<<20)/l.BlockSize()).Try(func(lo, hi int) (err error) {
		var r model.PathReader
		var path []uint16
		for first := lo; first < hi; first++ {
			if joined(first) {
				continue
			}
			last := first
			for joined(last + 1) {
				last++
			}
			s := l.stretch(int(pieces[first]), int(pieces[last]))
			path, err = r.AppendPath(ctx, l.m, l.m.Clock.Shown(), path[:0], l.examples.Rows, s)
			if err != nil {
				return err
			}
			wrong[first] = differences(path, l.Labels[s.Start:s.End]) // as pieces of one sequence weigh the same
		}
		return fault.Stopped(ctx)
	})
	return l.examples.weightedFraction(pieces, func(place int) (part, whole int) {
		return wrong[place], l.Starts[pieces[place]+1] - l.Starts[pieces[place]]
	}), err
}

// Converged implements [train.Learner]. It reports whether the shown weights get every token right.
func (l *SequenceLearner) Converged(ctx context.Context, pieces []uint32) bool {
	const few = 64 // among which there is usually a mistake
	if !noError(ctx, l, pieces[:min(len(pieces), few)]) {
		return false
	}
	wrong, err := l.Error(ctx, pieces)
	return err == nil && wrong == 0
}

// Update implements [Learner], for examples that are the pieces of one sequence. The answer is in Guess.
func (l *SequenceLearner) Update() (class int, output float64, err error) {
	var whole []uint16
	if len(l.Sequences) > 1 {
		whole, err = l.paths.AppendPath(l.Context, l.m, weights.Running, nil, l.examples.Rows, model.Whole(len(l.Labels)))
		if err != nil {
			return 0, 0, overflowed()
		}
	}
	if err := l.Learn(feature.UpTo(len(l.Sequences)), 0, len(l.Sequences)); err != nil {
		return 0, 0, err
	}
	if whole != nil {
		l.Guess = whole
	}
	_, err = l.EndEpoch()
	return 0, 0, err
}
