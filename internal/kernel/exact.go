package kernel

import "math"

// Exp returns eˣ to about 15 digits. Unlike [math.Exp], it has the same bits on every CPU.
func Exp(x float64) float64 {
	const ln2High, ln2Low = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33 // the first has few enough bits to multiply exactly
	x = Clamp(x, -800, 800)
	twos := math.Round(x / math.Ln2)
	rest := x - float64(twos*ln2High) - float64(twos*ln2Low)
	sum := 1.0
	for n := 13.0; n > 0; n-- { // Taylor's series, from the inside out
		sum = 1 + float64(sum*float64(rest/n))
	}
	return math.Ldexp(sum, int(twos))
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
