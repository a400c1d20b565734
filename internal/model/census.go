package model

import (
	"slices"

	"github.com/perceptron/perceptron/internal/journal"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Census counts the rows of each class that a model has been given: those of its
// whole life and, while it is balanced, its recent ones. It also knows how far a new class is still held back.
type Census struct {
	counts journal.Array // the numbers of each class, side by side
	sizes  []float64     // room for sorting them
}

const (
	lifelong = iota
	recent
	heldBack // in log-odds: 0 or less
	heldRows // how many rows it has had while held back
	perClass

	mostRecent = 1 << 17 // rows, past which the recent counts are halved
)

func (c *Census) classes() int { return len(c.counts.Data) / perClass }

// Rows returns how many rows of a class there have been.
func (c *Census) Rows(class int) float64 {
	if class >= c.classes() {
		return 0
	}
	return c.of(class)[lifelong]
}

// Share returns a class's part of all the rows, and 1 if there have been none.
func (c *Census) Share(class int) float64 { return (c.Rows(class) + 1) / (c.total(lifelong) + 1) }

func (c *Census) recent(class int) float64 { return c.of(class)[recent] }

// HoldBack notes that a new class has been lowered by some log-odds, which are below 0.
func (c *Census) HoldBack(class int, logOdds float64) {
	c.counts.Grow(perClass * (class + 1))
	c.counts.Keep(class*perClass, perClass)
	c.of(class)[heldBack] = simd.PlainZero(logOdds)
}

// Release counts a row of a class, and returns by how much the class should now be raised.
// After n rows a new class has been raised by log n², until it is held back no more: one row may
// be a slip, but a few dozen are a class, whose learning must not wait for a bias to climb.
func (c *Census) Release(class int) (logOdds float64) {
	if class >= c.classes() || c.of(class)[heldBack] == 0 {
		return 0
	}
	c.counts.Keep(class*perClass, perClass)
	own := c.of(class)
	if own[heldRows] > 0 {
		logOdds = min(2*simd.Log(1+1/own[heldRows]), -own[heldBack])
	}
	own[heldBack] += logOdds
	own[heldRows]++
	if own[heldBack] == 0 {
		own[heldRows] = 0
	}
	return logOdds
}

// ReleaseAll forgets that any class is held back, for a model that has been fitted afresh.
func (c *Census) ReleaseAll() {
	c.counts.KeepAll()
	for at := 0; at < len(c.counts.Data); at += perClass {
		c.counts.Data[at+heldBack], c.counts.Data[at+heldRows] = 0, 0
	}
}

// CountClasses counts rows, which have the given classes.
func (m *Model) CountClasses(classes []uint16) {
	c := &m.Census.counts
	c.Grow(perClass * m.Readout.Len())
	if len(classes) > 1 || m.Balanced {
		c.KeepAll()
	} else {
		c.Keep(int(classes[0])*perClass, perClass)
	}
	for _, class := range classes {
		c.Data[int(class)*perClass+lifelong]++
	}
	if !m.Balanced {
		return
	}
	for _, class := range classes {
		c.Data[int(class)*perClass+recent]++
	}
	for m.Census.total(recent) > mostRecent {
		m.Census.scaleRecent(0.5)
	}
}

// SetBalanced says whether the model is to weigh its classes evenly from now on.
func (m *Model) SetBalanced(on bool) {
	if m.Balanced && !on {
		m.Census.counts.KeepAll()
		m.Census.scaleRecent(0)
	}
	m.Balanced = on
}

func (c *Census) total(count int) (total float64) {
	for at := count; at < len(c.counts.Data); at += perClass {
		total += c.counts.Data[at]
	}
	return total
}

func (c *Census) scaleRecent(factor float64) {
	for at := recent; at < len(c.counts.Data); at += perClass {
		c.counts.Data[at] *= factor
	}
}

// FewRows is the most rows that a class may have, and still be suspected of being a mistake.
const FewRows = 8

// BalancingWeight returns the weight by which a class's recent rows count as much as any other's.
//
// Huge steps would shake the model. So if the median class is very rare, the common ones
// take small steps instead; and a class of a few rows, which may be a mistake, or one far
// rarer than the median, is lifted only part of the way.
func (c *Census) BalancingWeight(class int) float64 {
	const ofMedian, most = 4, 32
	c.sizes = c.sizes[:0]
	for k := range c.classes() {
		if n := c.recent(k); n > FewRows {
			c.sizes = append(c.sizes, n)
		}
	}
	if len(c.sizes) == 0 {
		return 1
	}
	slices.Sort(c.sizes)
	mean, median := c.total(recent)/float64(len(c.sizes)), c.sizes[(len(c.sizes)-1)/2]
	n := c.recent(class)
	if n <= FewRows {
		n = max(n, c.sizes[0]/max(n, 1))
	}
	return min(min(mean, ofMedian*median)/n, most)
}

// EvenClasses returns how many classes of equal size would be as mixed as the rows so far, and at least 1.
func (c *Census) EvenClasses() float64 {
	total, squares := c.total(lifelong), 0.0
	for k := range c.classes() {
		squares += float64(c.Rows(k) * c.Rows(k))
	}
	return max(total*total/max(squares, 1), 1)
}

// of returns the numbers of a class.
func (c *Census) of(class int) []float64 { return c.counts.Data[class*perClass:][:perClass] }

// savedCensus is a census in a file.
type savedCensus struct {
	ClassRows saved.Numbers `json:"class_rows,omitempty"`
	Balance   saved.Numbers `json:"balance,omitempty"` // the recent rows, if the model is balanced
	HeldBack  []savedHold   `json:"held_back,omitempty"`
}

type savedHold struct {
	Class   int     `json:"class"`
	LogOdds float64 `json:"log_odds"`
	Rows    float64 `json:"rows"`
}

func (m *Model) saveCensus() (to savedCensus) {
	for k := range m.Census.classes() {
		own := m.Census.of(k)
		to.ClassRows = append(to.ClassRows, own[lifelong])
		if own[heldBack] != 0 {
			to.HeldBack = append(to.HeldBack, savedHold{k, own[heldBack], own[heldRows]})
		}
		if m.Balanced {
			to.Balance = append(to.Balance, own[recent])
		}
	}
	return to
}

func (m *Model) loadCensus(from savedCensus) error {
	c, classes := &m.Census, len(from.ClassRows)
	if classes != 0 && classes != m.Readout.Len() || len(from.Balance) != 0 && len(from.Balance) != classes ||
		!saved.Within(0, saved.MostRows, from.ClassRows, from.Balance) {
		return saved.Invalid(`"class_rows" and "balance" must have a count for each class`)
	}
	c.counts.Grow(perClass * classes)
	for k, rows := range from.ClassRows {
		c.of(k)[lifelong] = rows
	}
	for k, rows := range from.Balance {
		c.of(k)[recent] = rows
	}
	for _, h := range from.HeldBack {
		if h.Class < 0 || h.Class >= classes || classes < 2 || h.LogOdds < -1000 || h.LogOdds > 0 || h.Rows != 0 && h.Rows < 1 {
			return saved.Invalid(`"held_back" is out of range`)
		}
		c.of(h.Class)[heldBack], c.of(h.Class)[heldRows] = h.LogOdds, h.Rows
	}
	m.Balanced = len(from.Balance) > 0
	return nil
}
