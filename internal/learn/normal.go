package learn

import (
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/simd"
)

// The density is covered by strips of equal area, of which strip 0 has the tail.
const (
	strips = 128
	area   = 9.91256303526217e-3
	tail   = 3.442619855899 // where it starts
)

// RandomWeights returns n standard normal numbers, as a seed decides.
func RandomWeights(n int, seed uint64) []float64 {
	source, drawn := newZiggurat(rand.New(rand.NewPCG(seed, weightsStream))), make([]float64, n)
	for i := range drawn {
		drawn[i] = source.draw()
	}
	return drawn
}

// A ziggurat (Marsaglia and Tsang, 2000) draws standard normal numbers that are the same on every
// CPU. They are what math/rand/v2 draws on a CPU that rounds every product. That package's
// test at the edge of a strip may be fused, which changes about one draw in a billion.
type ziggurat struct {
	random *rand.Rand
	inner  [strips]uint32  // a draw of a smaller magnitude is under the density at any height
	unit   [strips]float32 // turns a 32-bit draw into a number
	height [strips]float32 // of the density at the strip's outer edge
}

func density(x float64) float64 { return simd.Exp(-0.5 * x * x) }

// newZiggurat returns one that takes its bits from random.
func newZiggurat(random *rand.Rand) *ziggurat {
	s := &ziggurat{random: random}
	edge, base := tail, area/density(tail)
	s.inner[0], s.unit[0], s.height[0] = uint32(edge/base*0x1p31), float32(base*0x1p-31), 1
	for i := strips - 1; i > 0; i-- {
		s.unit[i], s.height[i] = float32(edge*0x1p-31), float32(density(edge))
		if i > 1 {
			next := math.Sqrt(-2 * simd.Log(area/edge+density(edge)))
			s.inner[i], edge = uint32(next/edge*0x1p31), next
		}
	}
	return s
}

// draw returns the next number, rounded to the precision of a float32.
func (s *ziggurat) draw() float64 {
	for {
		bits := s.random.Uint64()
		whole, i := float64(int32(bits)), bits>>32%strips
		x := whole * float64(s.unit[i])
		switch {
		case math.Abs(whole) < float64(s.inner[i]):
		case i == 0:
			x = math.Copysign(tail+s.excess(), whole)
		case s.height[i]+float32(float32(s.random.Float64())*(s.height[i-1]-s.height[i])) >= float32(density(x)):
			continue
		}
		return float64(float32(x))
	}
}

// excess draws how far into the tail a number lies.
func (s *ziggurat) excess() float64 {
	exponential := func() float64 { return -simd.Log(max(s.random.Float64(), 0x1p-1000)) }
	for {
		x := float64(exponential() * (1 / tail))
		if 2*exponential() >= x*x {
			return x
		}
	}
}
