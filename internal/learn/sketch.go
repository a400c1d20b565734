package learn

import (
	"math"

	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
)

// A sketch estimates dense scores from 16-bit copies of the weights and
// the rows: a quarter of the bytes, and four times the values per instruction.
// The estimates come with a bound, so decisions that rest on them stay exact.
//
// A vector is scaled to length R and rounded to whole numbers: v = unit·(q + e),
// where each |e[i]| ≤ ½. By the Cauchy-Schwarz inequality the integer product
// q·q' then fits 32 bits, and differs from v·v'/(unit·unit') by at most about
// R·(|e| + |e'|).

const (
	// mostSketched is the longest row that the bound is proved for: |e| ≤ 64.
	mostSketched = 1 << 14
	packedLength = 32000
	// packedReach exceeds packedLength + |e| by enough to cover all floating-point rounding.
	packedReach = 32500
)

// A packing says how a vector was packed.
type packing struct {
	unit  float64 // NaN if the vector is not finite, or is too large or small
	error float64 // bounds |e|
}

func pack(dst []int16, v []float64) packing {
	squares, nonZero := simd.Measure(v)
	if usable := 0x1p-800 < squares && squares < 0x1p800; !usable {
		clear(dst[:len(v)])
		if nonZero == 0 {
			return packing{}
		}
		return packing{unit: math.NaN()}
	}
	unit := math.Sqrt(squares) / packedLength
	simd.Pack(dst, v, 1/unit)
	return packing{unit, math.Sqrt(float64(nonZero)) / 2}
}

// A sketch is the packed neurons of a dense layer, and perhaps packed rows.
type sketch struct {
	width, stride int
	neurons       []int16
	units, biases []float64
	// Bounds that hold for every neuron, as it is and as it has been.
	largest packing
	offset  float64

	scratch  []int16
	rows     []int16
	packings []packing
}

// newSketch returns a sketch of so many neurons, all zero.
func newSketch(neurons, width int) *sketch {
	stride := (width + simd.PackedWidth - 1) / simd.PackedWidth * simd.PackedWidth
	room := neurons + simd.Group
	return &sketch{
		width: width, stride: stride, neurons: make([]int16, room*stride),
		units: make([]float64, room), biases: make([]float64, room), scratch: make([]int16, stride),
	}
}

// SetNeuron packs a neuron. It must follow every change to one.
func (s *sketch) SetNeuron(neuron int, weights []float64, bias float64) {
	packed := pack(s.neurons[neuron*s.stride:], weights)
	s.units[neuron], s.biases[neuron] = packed.unit, bias
	s.largest = packing{max(s.largest.unit, packed.unit), max(s.largest.error, packed.error)}
	s.offset = max(s.offset, math.Abs(bias))
}

// Keep packs all the rows, once for many epochs.
func (s *sketch) Keep(x [][]float64) {
	span := simd.Pad(s.width)
	s.rows, s.packings = make([]int16, len(x)*span+simd.PackedWidth), make([]packing, len(x))
	parallel.Over(len(x), s.width).Each(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.packings[i].unit = math.NaN()
			if len(x[i]) == s.width {
				s.packings[i] = pack(s.rows[i*span:], x[i])
			}
		}
	})
}

// Kept reports whether [sketch.Keep] has been called.
func (s *sketch) Kept() bool { return s.rows != nil }

// kept returns a packed row. It runs on into the next, where the weights are zero.
func (s *sketch) kept(row int) []int16 { return s.rows[row*simd.Pad(s.width):][:s.stride] }

// Prefetch starts loading a kept row.
func (s *sketch) Prefetch(row int) {
	simd.Prefetch(s.packings[row:][:1])
	simd.Prefetch(s.kept(row))
}

// EstimateKept is [sketch.Estimate] for a kept row.
func (s *sketch) EstimateKept(row int, threshold float64, scores []float64) (doubt float64) {
	return s.estimate(s.kept(row), s.packings[row], threshold, scores)
}

// Estimate is [simd.Estimate], with more doubt.
func (s *sketch) Estimate(x []float64, threshold float64, scores []float64) (doubt float64) {
	return s.estimate(s.scratch, pack(s.scratch, x), threshold, scores)
}

func (s *sketch) estimate(x []int16, packed packing, threshold float64, scores []float64) (doubt float64) {
	simd.PackedDots(scores, s.units, s.biases, s.neurons, s.stride, x, packed.unit)
	rounding := packedReach * (packed.error + s.largest.error) * (packed.unit * s.largest.unit)
	return rounding + simd.Doubt(s.width, s.offset+math.Abs(threshold))
}
