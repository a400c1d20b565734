package kernel

// A Sweep walks rows past one threshold neuron. A row's lead is its score less
// the threshold, negated if the row should not fire.
type Sweep struct {
	Weights   []float64 // padded, and not empty
	Bias      *float64
	Threshold float64
	Margin    float64 // a row must lead by more than this to be passed

	Rows     [][]float64
	Fires    []uint16 // per row: 1 if it should fire, else 0
	Order    []uint32 // the rows to visit
	Pos, End int      // the part of Order still to do

	// Step, unless zero, lets Run mend a certain mistake and go on, by adding
	// ±Step times the row to Weights and ±BiasStep to Bias. Mended counts these.
	Step, BiasStep float64
	Mended         int

	// Lead estimates, to within Doubt, the lead of the row that stopped Run.
	// Doubt is +Inf or NaN if the row has the wrong length or is not finite.
	Lead, Doubt float64

	slack       float64
	ahead, skew int // prefetch this many rows, and then bytes, further on
}

// Run advances Pos to End, or to the first row that it can neither pass nor mend.
func (s *Sweep) Run() {
	n := len(s.Weights)
	s.slack = slack(n)
	if s.ahead == 0 && s.skew == 0 {
		s.ahead, s.skew = lookahead(n)
	}
	sweep(s)
}

// lookahead says how far ahead of a row of n values to prefetch: far enough to
// hide the latency of memory, near enough to stay in the first-level cache.
func lookahead(n int) (rows, bytes int) {
	const distance = 4096
	if n*8 > 4*distance {
		return 0, distance
	}
	return min(1+distance/(n*8), 24), 0
}
