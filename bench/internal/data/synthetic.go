package data

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron"
)

// flipped is the fraction of synthetic labels that are changed.
const flipped = 0.05

func normals(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

// A teacher labels rows "0", "1" and so on, by random hyperplanes.
type teacher struct {
	random  *rand.Rand
	weights [][]float64
}

func newTeacher(columns, classes int) teacher {
	t := teacher{random: rand.New(rand.NewPCG(uint64(columns), uint64(classes)))}
	for range classes {
		t.weights = append(t.weights, normals(t.random, columns))
	}
	return t
}

func (t teacher) label(values []float64, column func(j int) int) string {
	scores := make([]float64, len(t.weights))
	for k, w := range t.weights {
		for j, v := range values {
			scores[k] += w[column(j)] * v
		}
	}
	class := slices.Index(scores, slices.Max(scores))
	if t.random.Float64() < flipped {
		class = (class + 1 + t.random.IntN(len(scores)-1)) % len(scores)
	}
	return strconv.Itoa(class)
}

// Gaussian returns standard normal rows, with one label in twenty wrong.
func Gaussian(rows, columns, classes int) (s Set[[]float64]) {
	t := newTeacher(columns, classes)
	for x := range slices.Chunk(normals(t.random, rows*columns), columns) {
		s.Add(x, t.label(x, func(j int) int { return j }))
	}
	return s
}

// GaussianSparse is [Gaussian] for rows that each have a few of the columns.
func GaussianSparse(rows, entries, columns, classes int) (s Set[perceptron.Sparse]) {
	t := newTeacher(columns, classes)
	all := make([]uint32, rows*entries)
	for values := range slices.Chunk(normals(t.random, len(all)), entries) {
		indices := all[len(s.X)*entries:][:0:entries]
		for len(indices) < entries {
			index := t.random.Uint32N(uint32(columns))
			if at, found := slices.BinarySearch(indices, index); !found {
				indices = slices.Insert(indices, at, index)
			}
		}
		s.Add(perceptron.Sparse{Indices: indices, Values: values}, t.label(values, func(j int) int { return int(indices[j]) }))
	}
	return s
}

// Numbers returns the labels as numbers from 0, in sorted order, and how many classes there are.
func (s Set[X]) Numbers() (y []float64, classes int) {
	sorted := slices.Compact(slices.Sorted(slices.Values(s.Y)))
	y = make([]float64, len(s.Y))
	for i, label := range s.Y {
		class, _ := slices.BinarySearch(sorted, label)
		y[i] = float64(class)
	}
	return y, len(sorted)
}
