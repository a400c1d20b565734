// Package weights stores the numbers that a model learns, in layouts that suit dense rows and sparse ones.
//
// A neuron has a weight for each slot, which is a feature's number, and a bias.
// Each of those is stored in one or two planes. The value is what the rule
// changes. The lag, kept only for an average, is the sum of those changes, each
// times the age at which it came. An average is value - share·lag, so that a row
// that takes no step touches nothing. Package model works out ages and shares.
package weights

import (
	"math"

	"github.com/perceptron/perceptron/internal/simd"
)

// Max limits neurons times features: 2²⁸, or less where addresses have 32 bits.
const Max = min(1<<28, math.MaxInt>>6+1)

// Bias stands for a neuron's bias where a slot is asked for.
const Bias = -1

// Planes says what is stored for each weight, and counts it.
type Planes int

// The choices of planes.
const (
	ValueOnly Planes = 1 + iota
	ValueAndLag
)

// A View is the share of its lag to take from each value.
type View float64

// Running is the view of the values themselves.
const Running View = 0

// A Cell is what is stored for one weight.
type Cell struct{ Value, Lag float64 }

// In returns the weight in a view.
func (c Cell) In(v View) float64 {
	if v == Running {
		return c.Value
	}
	return c.Value - float64(c.Lag*float64(v))
}

// An Entry is one neuron's cell for a slot.
type Entry struct {
	Neuron int
	Cell
}

// A Step is the multiple of a row to add to one neuron.
type Step struct {
	Neuron int
	Size   float64
}

// A Change is what one row does to the weights.
type Change struct {
	Steps     []Step
	Direction *simd.Entries
	BiasInput float64 // stands beside Direction for the bias
	Age       float64
}

// A Shape is the size of a store.
type Shape struct{ Neurons, Features int }

// A Store is neurons over the same features. Any number of goroutines may read
// it while none changes it.
type Store interface {
	// Shape returns the size.
	Shape() Shape
	// Planes returns what is stored for each weight.
	Planes() Planes
	// Cell returns what is stored for a neuron's slot, or its [Bias].
	Cell(neuron, slot int) Cell
	// AppendEntries appends the cells of a slot, in the order of their neurons.
	// A store for sparse rows leaves out those that are zero.
	AppendEntries(entries []Entry, slot int) []Entry

	// Used reports whether any neuron has a weight in a slot.
	Used(slot int) bool

	// Exact sets each neuron's score to the sum from left to right, with the bias
	// last, and reports whether all are finite. scores must come from [Scores].
	Exact(v View, x *simd.Entries, scores []float64) (finite bool)
	// Estimate is a faster Exact. Each score less the threshold is within doubt
	// of the exact one. The doubt is not finite if any score may not be.
	Estimate(v View, x *simd.Entries, threshold float64, scores []float64) (doubt float64)

	// Add makes a change.
	Add(c *Change)
	// Set replaces a cell. Refit must follow the last.
	Set(neuron, slot int, c Cell)
	Refit()
	// ScaleLags multiplies every lag by a factor. It cannot be undone.
	ScaleLags(factor float64)
	// Finite reports whether everything changed since the last commit is finite.
	Finite() bool
	// Grow returns the store enlarged with zeros: itself, or a new one if the
	// weights had to move.
	Grow(s Shape) Store
	// Build returns a committed store for the same kind of row, with the cells
	// that fill sets. About so many of them are not zero.
	Build(s Shape, cells int, fill func(set Setter)) Store
	// Clone returns a committed copy that shares nothing.
	Clone() Store

	Commit()
	Undo()
	// Trim frees the memory that undoing a long call would have needed.
	Trim()
}

// A Setter sets a neuron's cell for a slot, or for its [Bias].
type Setter func(neuron, slot int, c Cell)

// Scores returns room for the scores of so many neurons, in buffer's memory if that will do.
func Scores(buffer []float64, neurons int) []float64 {
	if cap(buffer) < neurons+simd.Width {
		return make([]float64, neurons, neurons+neurons/4+simd.Width)
	}
	return buffer[:neurons]
}

// Each visits the entries of every slot of a store, the biases first.
func Each(s Store, visit Setter) {
	var entries []Entry
	for slot := Bias; slot < s.Shape().Features; slot++ {
		entries = s.AppendEntries(entries[:0], slot)
		for _, e := range entries {
			visit(e.Neuron, slot, e.Cell)
		}
	}
}

// Shrink multiplies the cells in a slot by factor, and moves the biases so that
// rows whose value there is centre keep their scores. [Store.Refit] must follow.
func Shrink(s Store, slot int, factor, centre float64) {
	for neuron := range s.Shape().Neurons {
		old := s.Cell(neuron, slot)
		if old == (Cell{}) {
			continue
		}
		smaller, bias := Cell{float64(old.Value * factor), float64(old.Lag * factor)}, s.Cell(neuron, Bias)
		bias.Value += float64((old.Value - smaller.Value) * centre)
		bias.Lag += float64((old.Lag - smaller.Lag) * centre)
		s.Set(neuron, slot, smaller)
		s.Set(neuron, Bias, bias)
	}
}

// grouped rounds several neurons up to whole groups.
func grouped(neurons int) int {
	if neurons == 1 {
		return 1
	}
	return (neurons + simd.Group - 1) / simd.Group * simd.Group
}

// aligned returns n zeros. Go's size classes put a multiple of 64 bytes on a cache line.
func aligned(n int) []float64 { return make([]float64, n, simd.Pad(n)) }
