package sequence

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// New implements [learn.Method].
func (b *Batch) New(m *model.Model, e *learn.Examples, s learn.Settings) learn.Learner {
	return &learner{Stepper: learn.Stepper{Settings: s, Model: m, Examples: e}, Batch: b, link: simd.Entries{Values: []float64{1}}}
}

// A learner compares the best path through a piece with the true one. Where they differ, the true
// label's neuron is off target, and so is that of the label found.
//
// The margin is a bonus that each wrong label gets in the search.
type learner struct {
	learn.Stepper
	*Batch

	paths           Reader
	rival           []uint16
	unhandicapped   []float64 // the right labels' scores, before the bonus is taken from them
	neurons         [2]learn.Response
	link            simd.Entries
	rate, bonus     float64
	stepped         []bool // by sequence, in this epoch
	mistakes, steps int    // in this epoch: of tokens, and sequences that took a step
}

func (l *learner) Tune() {
	size, _ := l.Model.Scale.Size()
	l.rate = cmp.Or(l.Rate, 1)
	l.bonus = l.Margin(l.rate * l.Examples.MeanWeight() * size)
	l.paths.ready(l.Model, weights.Running)
}

func (l *learner) BlockSize() int {
	perSequence := 1 + len(l.Labels)/(len(l.Starts)-1)
	return 1 + (1<<20)/l.Model.Work(l.Rows.Size()+l.Model.Readout.Neurons())/perSequence
}

func (l *learner) StartEpoch(int) {
	l.mistakes, l.steps = 0, 0
	l.stepped = append(l.stepped[:0], make([]bool, len(l.Sequences))...)
}

func (l *learner) Learn(order []uint32, from, to int) error {
	for _, piece := range order[from:to] {
		if err := l.learnPiece(int(piece)); errors.Is(err, fault.ErrNotFinite) {
			return learn.Overflowed()
		} else if err != nil {
			return err
		}
		l.Model.Clock.Tick(1)
	}
	return nil
}

func (l *learner) learnPiece(piece int) (err error) {
	s := l.stretchOf(piece, piece)
	want := l.Labels[s.Start:s.End]
	l.Guess = l.Guess[:0]
	if len(want) == 0 {
		return nil
	}
	if err := l.paths.score(l.ctx, l.Model, l.Rows, s); err != nil {
		return err
	}
	l.unhandicapped = l.unhandicapped[:0]
	for token, label := range want {
		score := &l.paths.Scores(token)[label]
		l.unhandicapped = append(l.unhandicapped, *score)
		*score -= l.bonus
	}
	l.rival, err = l.paths.appendBest(l.ctx, l.Model, l.rival[:0])
	if err != nil || slices.Equal(want, l.rival) { // which then wins without the handicap too
		l.Guess = append(l.Guess, want...)
		return err
	}
	for token, label := range want {
		l.paths.Scores(token)[label] = l.unhandicapped[token]
	}
	l.Guess, err = l.paths.appendBest(l.ctx, l.Model, l.Guess)
	if err != nil {
		return err
	}
	l.mistakes += differences(want, l.Guess)
	if sequence := l.Sequences[piece]; !l.stepped[sequence] {
		l.steps++
		l.stepped[sequence] = l.goesOn(piece) || l.goesOn(piece+1) // so that its other pieces are not counted
	}
	l.stepApart(s, want, l.rival, l.Examples.Weight(piece))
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
func (l *learner) stepApart(s stretch, want, got []uint16, weight float64) {
	wantLink := firstLink
	if s.Before != noLabel {
		wantLink = afterLink + s.Before
	}
	gotLink := wantLink
	for token := range want {
		a, b := int(want[token]), int(got[token])
		if a != b {
			l.Rows.Read(s.Start+token, &l.paths.X)
			l.StepAlong(&l.paths.X.Entries, learn.Beaten(&l.neurons, a, b), l.rate, weight)
		}
		l.stepLinks(wantLink, a, gotLink, b, weight)
		wantLink, gotLink = afterLink+a, afterLink+b
	}
	if s.After != noLabel {
		l.stepLinks(wantLink, s.After, gotLink, s.After, weight)
		return
	}
	l.stepLinks(lastLink, wantLink-afterLink, lastLink, gotLink-afterLink, weight)
}

func (l *learner) stepLinks(wantLink, want, gotLink, got int, weight float64) {
	if wantLink == gotLink && want == got {
		return
	}
	slots, neurons := namesOf(l.Model).Nameless(), learn.Beaten(&l.neurons, want, got)
	for i, link := range [2]int{wantLink, gotLink} {
		l.link.Slots = slots[link:][:1]
		l.StepAlong(&l.link, neurons[i:][:1], l.rate, weight)
		l.paths.follow(l.Model, link, neurons[i].Index)
	}
}

func (l *learner) EndEpoch() (learn.Totals, error) {
	if !l.Model.Weights.Finite() {
		return learn.Totals{}, learn.Overflowed()
	}
	return learn.Totals{Updates: l.steps, Loss: float64(l.mistakes), Settled: l.steps == 0}, nil
}

// Error counts tokens, and labels neighbouring pieces together.
func (l *learner) Error(ctx context.Context, list []uint32) (float64, error) {
	wrong := make([]int, len(list))
	joined := func(i int) bool {
		return i > 0 && i < len(list) && list[i] == list[i-1]+1 && l.goesOn(int(list[i]))
	}
	err := parallel.Over(len(list), (1<<20)/l.BlockSize()).Try(func(lo, hi int) (err error) {
		var r Reader
		var path []uint16
		for first := lo; first < hi; first++ {
			if joined(first) {
				continue
			}
			last := first
			for joined(last + 1) {
				last++
			}
			s := l.stretchOf(int(list[first]), int(list[last]))
			path, err = r.appendPath(ctx, l.Model, l.Model.Clock.Shown(), path[:0], l.Rows, s)
			if err != nil {
				return err
			}
			wrong[first] = differences(path, l.Labels[s.Start:s.End]) // as pieces of one sequence weigh the same
		}
		return fault.Stopped(ctx)
	})
	return l.Examples.WeightedMean(list, func(place int) (part, tokens float64) {
		return float64(wrong[place]), float64(l.Starts[list[place]+1] - l.Starts[list[place]])
	}), err
}

// Converged reports whether the shown weights get every token right.
func (l *learner) Converged(ctx context.Context, list []uint32) bool {
	const few = 64 // among which there is usually a mistake
	if !learn.NoError(ctx, l, list[:min(len(list), few)]) {
		return false
	}
	wrong, err := l.Error(ctx, list)
	return err == nil && wrong == 0
}

// Update learns the pieces of one sequence. Its answer is in Guess.
func (l *learner) Update() (class int, output float64, err error) {
	var before []uint16
	order := []uint32{0}
	if len(l.Sequences) > 1 {
		order = feature.UpTo(len(l.Sequences))
		before, err = l.paths.appendPath(l.ctx, l.Model, weights.Running, nil, l.Rows, whole(len(l.Labels)))
		if err != nil {
			return 0, 0, learn.Overflowed()
		}
	}
	l.StartEpoch(1)
	if err := l.Learn(order, 0, len(order)); err != nil {
		return 0, 0, err
	}
	if before != nil {
		l.Guess = before
	}
	_, err = l.EndEpoch()
	return 0, 0, err
}
