package simd

import (
	"math"
	"unsafe"
)

// A Table is the rows for a [Sweep], in one of three forms.
type Table struct {
	Float64 [][]float64
	Float32 [][]float32
	Sparse  []Entries
	Width   int // of a dense row, or of a typical sparse one
}

// A Sweep walks rows past threshold neurons, up to the next that needs a step.
type Sweep struct {
	// The neurons are laid out as for [Dots] if the rows are dense, and as for
	// [Blocks] if they are sparse. Scores is scratch memory, one for each.
	Weights, Envelope, Scores []float64
	Stride                    int
	Threshold, Margin         float64

	Classes  []uint16 // per row
	Order    []uint32 // the rows to visit
	Pos, End int      // the part of Order still to do

	// Step, unless zero, lets Run take a step that is certain to be due, and go on:
	// it adds ±Step times the row to the weights, and ±BiasStep to the bias; or for
	// a scaled neuron, ±Step times the row's direction.
	Step, BiasStep  float64
	Steps, Mistakes int // the steps so taken, and those of them that were for a wrong answer

	Scaled Scaled
	Smooth Smooth

	// Verdict is on the row that stopped Run. A row of the wrong length stops it too.
	Verdict Verdict

	table       Table
	form        int            // which loop the assembly runs
	headers     unsafe.Pointer // of the table's rows
	wide        []float64      // a float32 row, widened
	slack       float64
	ahead, skew int // prefetch this many rows, and then bytes, further on
	soon        int // unless 0, prefetch the weights of the sparse row this far on
}

// SetTable sets the rows. It must follow the setting of the neurons.
func (s *Sweep) SetTable(t Table) {
	bytes := 8 * t.Width
	s.table = t
	switch {
	case t.Float64 != nil:
		s.form, s.headers = 0, unsafe.Pointer(&t.Float64[0])
	case t.Float32 != nil:
		s.form, s.headers = 2, unsafe.Pointer(&t.Float32[0])
		s.wide, bytes = make([]float64, Pad(t.Width)), bytes/2
	default:
		s.form, s.headers = 4, unsafe.Pointer(&t.Sparse[0])
	}
	if len(s.Scores) > 1 {
		s.form++
	}
	s.slack = slack(t.Width)

	// Prefetch far enough ahead to hide the latency of memory, and near enough
	// to stay in the first-level cache.
	const distance = 4096
	s.ahead = min(1+distance/(bytes+1), 24)
	if bytes > 4*distance {
		s.ahead, s.skew = 0, distance
	}
	// The CPU overlaps reads from its last cache well enough, but not from memory.
	if t.Sparse != nil && 8*len(s.Weights) > 12<<20 {
		s.soon = (s.ahead + 3) / 4
	}
}

// Prefetch starts loading the rows that come soon after order[pos].
func (s *Sweep) Prefetch(order []uint32, pos int) {
	if s.ahead == 0 || pos+2*s.ahead >= len(order) {
		return
	}
	switch t, near, far := &s.table, order[pos+s.ahead], order[pos+2*s.ahead]; {
	case t.Float64 != nil:
		Prefetch(t.Float64[far:][:1])
		Prefetch(t.Float64[near])
	case t.Float32 != nil:
		Prefetch(t.Float32[far:][:1])
		Prefetch(t.Float32[near])
	default:
		Prefetch(t.Sparse[far:][:1])
		Prefetch(t.Sparse[near].Slots)
		Prefetch(t.Sparse[near].Values)
	}
}

// Run advances Pos to End, or to the first row that it can neither clear nor step on.
func (s *Sweep) Run() { sweep(s) }

func sweepGo(s *Sweep) {
	if s.form == 0 && (!vectorised() || s.table.Width <= Width) {
		sweepLone(s)
		return
	}
	for ; s.Pos < s.End; s.Pos++ {
		s.Prefetch(s.Order, s.Pos)
		row := s.Order[s.Pos]
		x, doubt := s.estimate(row)
		class := int(s.Classes[row])
		if v := Judge(s.Scores, class, s.Threshold, doubt); !v.Clears(s.Margin) && !s.settle(v, x, class) {
			return
		}
	}
}

// settle takes the step for a row that is not cleared. If it cannot, it reports the verdict.
func (s *Sweep) settle(v Verdict, x Entries, class int) (stepped bool) {
	if s.Step == 0 || !v.Settles(s.Margin) || v.Lead > s.Margin {
		s.Verdict = v
		return false
	}
	s.Steps++
	if v.Lead < 0 {
		s.Mistakes++
	}
	switch sign := float64(2*class - 1); {
	case len(s.Scaled.By) > 0:
		shift, _ := Direction(s.Scaled.Direction, x.Values, s.Scaled.By)
		s.stepScaled(sign*s.Step, shift)
	case len(s.Scores) == 1:
		s.step(0, x, sign)
	default:
		s.step(class, x, 1)
		s.step(v.Rival, x, -1)
	}
	return true
}

// estimate returns a row, and sets the scores for it.
func (s *Sweep) estimate(row uint32) (x Entries, doubt float64) {
	switch t := &s.table; {
	case t.Float64 != nil:
		x.Values = t.Float64[row]
	case t.Float32 != nil:
		if len(t.Float32[row]) == t.Width {
			x.Values = s.wide[:t.Width]
			Widen(x.Values, t.Float32[row])
		}
	default:
		x = t.Sparse[row]
		blocks := Blocks{Data: s.Weights, Stride: s.Stride}
		if len(x.Slots) == len(x.Values) && blocks.Score(s.Scores, &x) {
			return x, 0
		}
		return x, math.Inf(1)
	}
	if len(x.Values) != s.table.Width {
		return x, math.Inf(1)
	}
	return x, Estimate(s.Scores, s.Weights, s.Stride, s.Envelope, x.Values, s.Threshold)
}

func (s *Sweep) step(neuron int, x Entries, sign float64) {
	step, biasStep := sign*s.Step, float64(sign*s.BiasStep)
	if s.table.Sparse == nil {
		Step(s.Weights[neuron*s.Stride:], nil, s.Envelope, x.Values, step, biasStep, 0)
		return
	}
	Scatter(s.Weights[neuron+s.Stride:], s.Stride, &x, step)
	s.Weights[neuron] += biasStep
}
