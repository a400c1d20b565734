// Package simd does the arithmetic. Its routines are the inner loops of training and prediction, for
// AVX-512, AVX2 and NEON, each with a portable twin whose name ends in Go.
//
// Routines are of two sorts. An exact routine gives the same bits on every CPU.
// An estimate sums in whatever order suits the CPU and also reports the mass of
// the sum, from which [Doubt] bounds its distance to the left-to-right result.
//
// Routines trust their callers. A "padded" slice is one whose memory runs on,
// filled with zeros, to the length that [Pad] gives; rows are never padded.
package simd

//go:generate go run -C _asm . -out ../simd_amd64.s

const (
	// Width is the number of float64 values that a routine takes at a time.
	Width = 8
	// Group is the number of neurons that [Dots] and [Top] take at a time.
	Group = 4
)

// Pad rounds n up to a multiple of [Width].
func Pad(n int) int { return (n + Width - 1) &^ (Width - 1) }

// Doubt bounds the difference between any two ways to round and add up n
// products, a bias and a threshold whose magnitudes total at most mass.
//
// Each way errs by little more than (n+2)·2⁻⁵³·mass (Higham, Accuracy and
// Stability of Numerical Algorithms, chapter 3); the bound is twice what two
// of them need, and 2⁻¹⁰²² covers underflow. A mass from 2¹⁰²² up gives +Inf,
// so a test of the form "estimate > Doubt" fails wherever a sum might overflow,
// and on NaN.
func Doubt(n int, mass float64) float64 {
	return float64(mass*4)*slack(n) + 0x1p-1022
}

func slack(n int) float64 { return float64(n+2) * 0x1p-53 }

// Exact returns w·x with each product rounded and added from left to right.
// It is the definition of a score.
func Exact(w, x []float64) float64 {
	w = w[:len(x)]
	sum := 0.0
	for i, v := range x {
		sum += float64(w[i] * v)
	}
	return sum
}

// Exact4 is [Exact] for four vectors that lie stride apart. Their sums overlap
// in the CPU, so they take little longer than one.
func Exact4(w []float64, stride int, x []float64) (a, b, c, d float64) {
	w0, w1, w2, w3 := w[:len(x)], w[stride:][:len(x)], w[2*stride:][:len(x)], w[3*stride:][:len(x)]
	for i, v := range x {
		a += float64(w0[i] * v)
		b += float64(w1[i] * v)
		c += float64(w2[i] * v)
		d += float64(w3[i] * v)
	}
	return a, b, c, d
}

// IsFinite reports whether f is neither NaN nor an infinity.
func IsFinite(f float64) bool { return f-f == 0 }

// Finite reports whether v holds no NaN and no infinity.
func Finite(v []float64) bool {
	if len(v) > Width {
		if _, mass := Dot(v, v); IsFinite(mass) {
			return true
		}
	}
	for _, f := range v {
		if !IsFinite(f) {
			return false
		}
	}
	return true
}

// PlainZero returns v, but 0 for -0. The two are equal, but they are saved as different
// bytes, and which of them a sum gives can depend on the order of its terms.
func PlainZero(v float64) float64 { return float64(v) + 0 }

// Negate returns -v, but 0 for 0, for the reason that [PlainZero] gives.
func Negate(v float64) float64 { return 0 - float64(v) }
