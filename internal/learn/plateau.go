package learn

import "math"

// A plateau watches for a series to stop falling.
type plateau struct {
	Best float64 // the least value so far

	patience, waited int
	tolerance, mark  float64
}

// newPlateau returns one that is reached after patience values without a fall
// of more than the fraction tolerance.
func newPlateau(patience int, tolerance float64) plateau {
	return plateau{Best: math.Inf(1), patience: patience, tolerance: tolerance, mark: math.Inf(1)}
}

// Add takes the next value.
func (p *plateau) Add(value float64) {
	p.Best = min(p.Best, value)
	p.waited++
	if value < p.mark*(1-p.tolerance) {
		p.mark, p.waited = value, 0
	}
}

// Reached reports whether the series has stopped falling.
func (p *plateau) Reached() bool { return p.waited >= p.patience }
