package simd

import "math"

// Constants of [Exp], which the assembly shares.
const (
	Log2E   = math.Log2E
	Rounder = 0x1.8p52        // a sum with it is a whole number, which its last bits hold
	Ln2High = 0x1.62e42feep-1 // has few enough bits to multiply exactly
	Ln2Low  = 0x1.a39ef35793c76p-33

	// Underflow is how far below 0 Exp goes.
	Underflow = 708
)

// ExpSeries returns the coefficients of Taylor's series for eˣ, from the 13th power down.
func ExpSeries() [14]float64 {
	return [...]float64{
		1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
		1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
	}
}

// Exp returns eˣ to about 15 digits, for x within [Underflow] of 0. Unlike
// [math.Exp], it has the same bits on every CPU.
func Exp(x float64) float64 {
	twos := float64(x*Log2E) + Rounder
	whole := twos - Rounder
	rest := x - float64(whole*Ln2High) - float64(whole*Ln2Low)
	series := ExpSeries()
	sum := series[0]
	for _, term := range series[1:] {
		sum = float64(sum*rest) + term
	}
	return math.Float64frombits(math.Float64bits(sum) + math.Float64bits(twos)<<52)
}

// Log returns the natural logarithm of x, which must be finite and above 0, as [Exp] does.
func Log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction+fraction, twos-1
	}
	s, sum := (fraction-1)/(fraction+1), 0.0
	for n := 21.0; n > 0; n -= 2 { // the series of 2·atanh(s)
		sum = 2/n + float64(sum*s*s)
	}
	return float64(float64(twos)*math.Ln2) + float64(sum*s)
}
