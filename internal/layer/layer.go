// Package layer stores the weights of one or more neurons: it scores rows, adds
// steps, keeps the average, and can undo everything since the last commit.
//
// The average gives the weights after step t a share in proportion to t². With
// C(t) = 1² + … + t², it equals
//
//	weight - lag/C(T), where lag = Σ change(t)·C(t-1),
//
// so only a step that changes a weight touches its lag, and other rows are free.
package layer

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/rows"
)

// Bias stands for a neuron's bias where a feature is asked for.
const Bias = -1

// A View selects the weights to read.
type View bool

const (
	// Running is the weights that the rule changes.
	Running View = false
	// Shown is the weights that predict: their average, if one is kept.
	Shown View = true
)

// A Layer is a set of neurons over the same features. Any number of goroutines
// may read it while none changes it.
type Layer struct {
	sparse, averaged bool
	grid
	committed grid
	journal   journal

	envelope []float64 // of several dense neurons
	average  average   // of dense data
}

// A grid is the values and their arrangement. Dense input has a neuron's
// weights side by side, for long dot products. Sparse input has a feature's
// weights side by side, so that an entry costs one visit to memory.
type grid struct {
	data              []float64
	neurons, features int
	steps             uint64 // rows seen

	neuronStride, featureStride int
	first, bias                 int // where neuron 0 has its first weight and its bias
	lag                         int // from a value to its lag; 0 without averaging
}

// New returns a layer with no neurons and no features.
func New(sparse, averaged bool) *Layer { return &Layer{sparse: sparse, averaged: averaged} }

// Neurons returns the number of neurons.
func (l *Layer) Neurons() int { return l.neurons }

// Features returns the number of weights that each neuron has.
func (l *Layer) Features() int { return l.features }

// Steps returns the number of rows seen.
func (l *Layer) Steps() uint64 { return l.steps }

// SetSteps records the number of rows seen. It must follow any change to the
// weights before [Shown] is read.
func (l *Layer) SetSteps(steps uint64) {
	l.steps = steps
	if l.averaged {
		l.average.fresh.Store(false)
	}
}

// sumOfSquares returns 6·C(t).
func sumOfSquares(t uint64) float64 { return float64(t) * float64(t+1) * float64(2*t+1) }

// share returns the multiple of its lag that the view takes from a weight.
func (l *Layer) share(v View) float64 {
	if v == Running || !l.averaged || l.steps == 0 {
		return 0
	}
	return 1 / sumOfSquares(l.steps)
}

func (g *grid) at(neuron, feature int) int {
	if feature == Bias {
		return g.bias + neuron*g.neuronStride
	}
	return g.first + neuron*g.neuronStride + feature*g.featureStride
}

// A Cell is what is stored for one weight.
type Cell struct{ Running, Lag float64 }

// Cell returns what is stored for a neuron's weight on a feature, or its [Bias].
func (g *grid) Cell(neuron, feature int) (c Cell) {
	at := g.at(neuron, feature)
	if c.Running = g.data[at]; g.lag > 0 {
		c.Lag = g.data[at+g.lag]
	}
	return c
}

func (g *grid) set(neuron, feature int, c Cell) {
	at := g.at(neuron, feature)
	if g.data[at] = c.Running; g.lag > 0 {
		g.data[at+g.lag] = c.Lag
	}
}

// Load lets fill set any cells of a new layer, and commits the result.
func (l *Layer) Load(steps uint64, fill func(set func(neuron, feature int, c Cell))) {
	fill(l.set)
	l.SetSteps(steps)
	l.refit()
	l.Commit()
}

// Weight returns the [Shown] weight of a neuron on a feature, or its [Bias].
func (l *Layer) Weight(neuron, feature int) float64 {
	c := l.Cell(neuron, feature)
	if share := l.share(Shown); share != 0 {
		return c.Running - float64(c.Lag*share)
	}
	return c.Running
}

// Exact sets each neuron's score to the left-to-right sum, with the bias last,
// and reports whether all are finite. The memory of scores must be at least [Room] values.
func (l *Layer) Exact(v View, x *rows.Row, scores []float64) (finite bool) {
	if l.sparse {
		l.scoreSparse(v, x, scores)
	} else {
		l.exactDense(v, x.Values, scores)
	}
	return kernel.Finite(scores)
}

// Estimate is a faster [Layer.Exact]. Each score less the threshold is within
// doubt of the exact one. The doubt is not finite if any score may not be.
func (l *Layer) Estimate(v View, x *rows.Row, threshold float64, scores []float64) (doubt float64) {
	if !l.sparse {
		neurons, stride, envelope := l.dense(v)
		return kernel.Estimate(scores, neurons, stride, envelope, x.Values, threshold)
	}
	if l.scoreSparse(v, x, scores) {
		return 0
	}
	return math.Inf(1)
}

// Room returns the capacity that a slice of so many scores needs.
func Room(neurons int) int { return neurons + kernel.Width }

// Add adds step·x to a neuron's weights and biasStep to its bias, for the row
// that has the given number of rows before it in the layer's life.
func (l *Layer) Add(neuron int, x *rows.Row, step, biasStep float64, before uint64) {
	age := 0.0
	if l.averaged {
		age = sumOfSquares(before)
	}
	if l.sparse {
		l.addSparse(neuron, x, step, biasStep, age)
	} else {
		l.addDense(neuron, x.Values, step, biasStep, age)
	}
}

// Aim points a sweep at the running weights.
func (l *Layer) Aim(s *kernel.Sweep) {
	s.Weights, s.Envelope, s.Stride = l.data, l.envelope, max(l.neuronStride, l.featureStride)
}

// Mendable reports whether a sweep may add to the weights by itself: there is
// no average to keep, and the journal already holds them all.
func (l *Layer) Mendable() bool { return !l.averaged && l.journal.whole }

// Clone returns a copy that shares nothing, with every change committed.
func (l *Layer) Clone() *Layer {
	c := &Layer{sparse: l.sparse, averaged: l.averaged, grid: l.grid}
	c.data = slices.Clone(l.data)
	c.refit()
	c.Commit()
	return c
}
