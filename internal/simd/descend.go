package simd

// Scaled is what a [Sweep] needs to step a lone dense neuron that is scaled and averaged.
type Scaled struct {
	By         []Standard // empty for a neuron that is not
	Direction  []float64  // padded scratch memory
	BiasSquare float64
	// The row at a place in the order has the time Time + place, and the age Factor·[SumOfSquares] of that.
	Time, Factor float64
}

// SumOfSquares returns 6·(1² + … + t²).
func SumOfSquares(t float64) float64 { return t * (t + 1) * (t + t + 1) }

// stepScaled steps along the direction, which has the given shift.
func (s *Sweep) stepScaled(step, shift float64) {
	age := s.Scaled.Factor * SumOfSquares(s.Scaled.Time+float64(s.Pos))
	Step(s.Weights, s.Weights[s.Stride/2:], nil, s.Scaled.Direction[:s.table.Width], step, float64(step*(s.Scaled.BiasSquare-shift)), age)
}

// A Schedule is a learning rate that falls with time.
type Schedule struct {
	First, HalfLife float64
	// MostGain caps the rate times a row's size, so that no step carries the output past the target.
	MostGain float64
}

// Rate returns the rate at a time, for a row of the given size.
func (s *Schedule) Rate(time, size float64) float64 {
	rate := s.First * s.HalfLife / (s.HalfLife + time)
	if rate*size > s.MostGain {
		return s.MostGain / size
	}
	return rate
}

// Smooth is what [Sweep.Descend] needs besides.
type Smooth struct {
	Schedule
	Steepness float64   // the output is the [Sigmoid] of this times the excess; with 0, the excess itself
	Targets   []float64 // per row; with none, the classes are the targets

	SquaredError  float64 // is added to
	Score, Output float64 // of the last row done
}

// Descend is [Sweep.Run] for a [Scaled] neuron whose output is smooth. It steps on
// every row, up to one that has no finite score, and agrees between CPUs to rounding.
func (s *Sweep) Descend() { descend(s) }

func descendGo(s *Sweep) {
	for m := &s.Smooth; s.Pos < s.End; s.Pos++ {
		s.Prefetch(s.Order, s.Pos)
		row := s.Order[s.Pos]
		x, _ := s.estimate(row)
		if len(x.Values) != s.table.Width || !IsFinite(s.Scores[0]) {
			return
		}
		m.Score, m.Output = s.Scores[0], s.Scores[0]-s.Threshold
		if m.Steepness != 0 {
			m.Output = Sigmoid(m.Steepness * m.Output)
		}
		miss := -m.Output
		if len(m.Targets) > 0 {
			miss += m.Targets[row]
		} else {
			miss += float64(s.Classes[row])
		}
		shift, squares := Direction(s.Scaled.Direction, x.Values, s.Scaled.By)
		s.stepScaled(m.Rate(s.Scaled.Time+float64(s.Pos), squares+s.Scaled.BiasSquare)*miss, shift)
		m.SquaredError += miss * miss
		if miss != 0 {
			s.Steps++
		}
	}
}
