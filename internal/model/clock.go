package model

import "github.com/perceptron/perceptron/internal/weights"

// A Clock counts the rows that a model has seen, and so weighs its average.
//
// The average gives the weights after row t a share in proportion to t². With
// S(t) = 6·(1² + … + t²), it equals value - lag/S(T), where lag = Σ change(t)·S(t-1).
type Clock struct {
	Steps    uint64 // rows seen, over all epochs
	Averaged bool
}

// Tick counts so many rows.
func (c *Clock) Tick(rows int) { c.Steps += uint64(rows) }

// Age returns what a change made on the next row is multiplied by in the lag.
func (c *Clock) Age() float64 {
	if !c.Averaged {
		return 0
	}
	t := int64(c.Steps) // which converts faster
	return float64(t) * float64(t+1) * float64(2*t+1)
}

// Shown returns the view of the weights that predict.
func (c *Clock) Shown() weights.View {
	if !c.Averaged || c.Steps == 0 {
		return weights.Running
	}
	return weights.View(1 / c.Age())
}
