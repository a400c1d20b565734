package weights

import "github.com/perceptron/perceptron/internal/simd"

// stepPlanes is the steps of a change as vectors over all neurons, for when most of them move.
type stepPlanes struct{ values, lags []float64 }

// gather reports whether a change moves enough neurons, and if so takes its steps.
func (p *stepPlanes) gather(c *Change, neurons int) bool {
	if len(c.Steps) < max(3, neurons/8) {
		return false
	}
	p.values, p.lags = Scores(p.values, neurons), Scores(p.lags, neurons)
	clear(p.values)
	clear(p.lags)
	for _, s := range c.Steps {
		p.values[s.Neuron], p.lags[s.Neuron] = s.Size, s.Size*c.Age
	}
	return true
}

// addTo adds x times the steps to one feature's planes. lags may be empty.
func (p *stepPlanes) addTo(values, lags []float64, x float64) {
	simd.Add(values, nil, nil, p.values, x, 0)
	if len(lags) > 0 {
		simd.Add(lags, nil, nil, p.lags, x, 0)
	}
}

func scale(numbers []float64, factor float64) {
	for i := range numbers {
		numbers[i] *= factor
	}
}
