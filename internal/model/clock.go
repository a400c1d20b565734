package model

import (
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Clock counts the rows that a model has seen, and so weighs its average.
//
// The average gives the weights at time t a share in proportion to t². With
// S(t) = 6·(1² + … + t²), it equals value - lag/S(T), where lag = Σ change(t)·S(t-1).
//
// An old model's average would hardly move, so the time can be set back. S is
// then multiplied by a factor that leaves it, and so the average, as it was; but
// from there on it grows faster, and the past fades.
type Clock struct {
	Steps    uint64 // rows seen, over all epochs
	Averaged bool

	setBack uint64  // Steps less the time
	factor  float64 // of S
	breadth int     // see [Model.Breadth]; 0 until it is asked for
}

// NewClock returns the clock of a model that has seen no rows.
func NewClock(averaged bool) Clock { return Clock{Averaged: averaged, factor: 1} }

// Tick counts so many rows.
func (c *Clock) Tick(rows int) { c.Steps += uint64(rows) }

// Time returns t.
func (c *Clock) Time() int64 { return int64(c.Steps - c.setBack) }

// At returns the time so many rows ago, and the factor of S.
func (c *Clock) At(rowsAgo int) (time, factor float64) {
	return float64(c.Time() - int64(rowsAgo)), c.factor
}

func sumOfSquares(t int64) float64 { return simd.SumOfSquares(float64(t)) }

// Age returns S, by which a change made on the next row is multiplied in the lag.
func (c *Clock) Age() float64 {
	if !c.Averaged {
		return 0
	}
	return c.factor * sumOfSquares(c.Time())
}

// Shown returns the view of the weights that predict.
func (c *Clock) Shown() weights.View {
	if !c.Averaged || c.Steps == 0 {
		return weights.Running
	}
	return weights.View(1 / c.Age())
}

// SetBack makes the time at most t, which must be above 0.
func (c *Clock) SetBack(t int64) {
	if c.Time() <= t {
		return
	}
	if c.Averaged {
		c.factor = c.Age() / sumOfSquares(t)
	}
	c.setBack = c.Steps - uint64(t)
}

// keepInRange divides a huge factor, and all the lags, by a power of two. That
// is exact, so the average stays as it is.
func (c *Clock) keepInRange(w weights.Store) {
	const most = 0x1p128
	for c.factor >= most {
		c.factor /= most
		w.ScaleLags(1 / most)
	}
}

// Breadth returns about how many features have a weight, counting the bias. Unlike
// the number of slots, it is the same after saving and loading. It counts them
// afresh whenever the steps reach a power of 4, so it must be asked on every row.
func (m *Model) Breadth() int {
	if c := &m.Clock; c.breadth == 0 || c.Steps&(c.Steps-1) == 0 && c.Steps&0x5555555555555550 != 0 {
		c.breadth = 1 + m.UsedFeatures()
	}
	return m.Clock.breadth
}

// UsedFeatures counts the features that have a weight.
func (m *Model) UsedFeatures() (count int) {
	for slot := range m.Weights.Shape().Features {
		if m.Weights.Used(slot) {
			count++
		}
	}
	return count
}

// savedClock is a clock in a file.
type savedClock struct {
	Time   uint64  `json:"time"`
	Factor float64 `json:"factor"`
}

func (c *Clock) save(to *Training) {
	to.Steps, to.Breadth = c.Steps, c.breadth
	if c.setBack > 0 || c.factor != 1 {
		to.Clock = &savedClock{uint64(c.Time()), c.factor}
	}
}

func (c *Clock) load(from *Training) error {
	switch own := from.Clock; {
	case from.Steps > saved.MostRows:
		return saved.Invalid(`"steps" is too large`)
	case from.Breadth < 0:
		return saved.Invalid(`"breadth" is negative`)
	case own == nil:
	case own.Time == 0 || own.Time > from.Steps || own.Factor < 0x1p-64 || own.Factor > 0x1p400:
		return saved.Invalid(`"clock" cannot be that of %d steps`, from.Steps)
	default:
		c.setBack, c.factor = from.Steps-own.Time, own.Factor
	}
	c.Steps, c.breadth = from.Steps, from.Breadth
	return nil
}
