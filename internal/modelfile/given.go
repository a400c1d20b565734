package modelfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// Given is the weights that a caller gives for one class.
type Given struct {
	Class   string // for messages
	Bias    float64
	Weights []GivenWeight
}

// A GivenWeight is for a name, or else for a column or sparse index.
type GivenWeight struct {
	Index  int
	Name   string
	Weight float64
}

// SetWeights fills in a file of two or more classes that has seen no rows.
func (f *File) SetWeights(classes []Given) error {
	for _, c := range classes {
		if err := f.checkGiven(c); err != nil {
			return err
		}
	}
	positionOf := f.listFeatures(classes)
	if f.dense() && f.Columns == 0 {
		return fmt.Errorf("%w: SetWeights needs a weight for the last column, even if it is 0", fault.ErrShape)
	}
	if len(classes) == 2 {
		classes = []Given{halfDifference(classes[1], classes[0], positionOf)}
	}
	f.Training = &Training{Given: true}
	for _, c := range classes {
		n := Neuron{Bias: &c.Bias, Weights: Numbers{}}
		for _, w := range c.Weights {
			n.At, n.Weights = append(n.At, positionOf(w)), append(n.Weights, w.Weight+0)
		}
		f.Neurons = append(f.Neurons, n)
	}
	return nil
}

func (f *File) checkGiven(c Given) error {
	if !simd.IsFinite(c.Bias) {
		return fmt.Errorf("%w: SetWeights: class %s has a bias of %v", fault.ErrNotFinite, c.Class, c.Bias)
	}
	seen := make(map[GivenWeight]bool, len(c.Weights))
	for _, w := range c.Weights {
		key := GivenWeight{Index: w.Index}
		if f.Input == Named {
			key = GivenWeight{Name: w.Name}
		}
		kind, problem := fault.ErrShape, ""
		switch {
		case !simd.IsFinite(w.Weight):
			kind, problem = fault.ErrNotFinite, "is not finite"
		case f.Input == Named && w.Name == "" && w.Index != -1:
			problem = "has no Name; for the empty name, set Index to -1"
		case f.Input != Named && w.Name != "":
			problem = "has a Name, but the input has none"
		case f.dense() && (w.Index < 0 || w.Index >= math.MaxInt32), f.Input == Sparse && int(uint32(w.Index)) != w.Index:
			problem = "has an Index that is out of range"
		case seen[key]:
			problem = "is for a feature that is listed twice"
		}
		if problem != "" {
			return fmt.Errorf("%w: SetWeights: class %s: the weight %v, with Index %d and Name %.40q, %s", kind, c.Class, w.Weight, w.Index, w.Name, problem)
		}
		seen[key] = true
	}
	return nil
}

// listFeatures lists every feature that has a weight, and returns a way to their positions.
func (f *File) listFeatures(classes []Given) (positionOf func(GivenWeight) uint32) {
	switch f.Input {
	case Named:
		f.Names, positionOf = sortedKeys(classes, func(w GivenWeight) Text { return Text(w.Name) })
	case Sparse:
		f.Indices, positionOf = sortedKeys(classes, func(w GivenWeight) uint32 { return uint32(w.Index) })
	default:
		for _, c := range classes {
			for _, w := range c.Weights {
				f.Columns = max(f.Columns, w.Index+1)
			}
		}
		positionOf = func(w GivenWeight) uint32 { return uint32(w.Index) }
	}
	return positionOf
}

func sortedKeys[K cmp.Ordered](classes []Given, key func(GivenWeight) K) (keys []K, positionOf func(GivenWeight) uint32) {
	positions := make(map[K]uint32)
	for _, c := range classes {
		for _, w := range c.Weights {
			positions[key(w)] = 0
		}
	}
	keys = slices.Sorted(maps.Keys(positions))
	for position, k := range keys {
		positions[k] = uint32(position)
	}
	return keys, func(w GivenWeight) uint32 { return positions[key(w)] }
}

// halfDifference returns (a - b)/2.
func halfDifference(a, b Given, positionOf func(GivenWeight) uint32) Given {
	half := func(x, y float64) float64 {
		if x == -y { // as they are when they come from a model
			return x
		}
		return float64(x/2) - float64(y/2)
	}
	others := make(map[uint32]float64, len(b.Weights))
	for _, w := range b.Weights {
		others[positionOf(w)] = w.Weight
	}
	d := Given{Bias: half(a.Bias, b.Bias) + 0}
	for _, w := range a.Weights {
		w.Weight = half(w.Weight, others[positionOf(w)])
		d.Weights = append(d.Weights, w)
		delete(others, positionOf(w))
	}
	for _, w := range b.Weights {
		if _, left := others[positionOf(w)]; left {
			w.Weight = half(0, w.Weight)
			d.Weights = append(d.Weights, w)
		}
	}
	return d
}
