package simd

import (
	"math"
)

// Tracks follows [Width] columns with statistics that one wild value cannot move far.
type Tracks struct {
	// Median and Width take bounded steps towards each value, and towards its
	// distance from the median and from Last. Width settles at the 75th
	// percentile of those distances, leaving out a value that merely repeats.
	Median, Width, Last [Width]float64
	// Pace is the relative size of a step. It falls as 1/√steps, from FirstPace to LeastPace.
	Pace [Width]float64
	// Mean and Variance are of the values as the fences clamp them.
	Mean, Variance [Width]float64
	// Anchor follows the column's extent slowly. Only [Standardise] changes it.
	Anchor [Width]float64
}

// The range of [Tracks.Pace], and the distance of the fences from the median, in widths.
const (
	FirstPace = 0.5
	LeastPace = 1.0 / 64
	Fence     = 8
)

// A Standard says how to standardise [Width] columns: clamp between the fences
// Low and High, and take away Centre. Gain is 1/spread², or 0 if a column never varies.
type Standard struct{ Low, High, Centre, Gain [Width]float64 }

// Track sets to, which may be from, to the statistics after one more row, exactly.
// share is the row's part in the means. It returns the sum of the squares of x.
func Track(to, from []Tracks, x []float64, share float64) (squares float64) {
	return track(to, from, x, share)
}

// Standardise works out the standards, exactly. centring is 1 to measure from
// the mean, or 0 to measure from zero. It returns the mean size of a standardised
// row, and moves each anchor the part follow of the way to its [Extent].
// outgrown is above 0 if an extent was more than four times its anchor.
//
// The spread is the deviation, but at least an eighth of the extent, so that a
// rare value does not become a huge one; at least 2⁻³⁶ of the mean, so that
// rounding noise on a constant cannot earn a weight that drowns the rest; and
// at least 2⁻⁵⁰⁰, so that the gain is finite.
func Standardise(to []Standard, from []Tracks, centring, follow float64) (squares, outgrown float64) {
	return standardise(to, from, centring, follow)
}

// Direction sets dst, which is padded, to (clamped x - centre)·gain. It returns
// dst·centre and dst·(x - centre), all exactly.
func Direction(dst, x []float64, by []Standard) (shift, squares float64) {
	return direction(dst, x, by)
}

// Approach returns the value nearest target that a width may move to at a pace.
// A step up is three times a step down, so it settles where a quarter of the
// targets are above it. A width of 0 is not yet known, and goes all the way.
func Approach(width, target, pace float64) float64 {
	if width == 0 {
		return target
	}
	step := float64(width * pace)
	return Clamp(target, width-step, width+float64(3*step))
}

// PaceAt returns the pace for the nth value of a feature.
func PaceAt(n float64) float64 {
	if n > 1/(LeastPace*LeastPace) {
		return LeastPace
	}
	return 1 / math.Sqrt(n+3)
}

// FollowMedian moves a median, and the width of the distances from it, towards a value as [Coarse] leaves it.
func FollowMedian(median, width, v, pace float64) (newMedian, newWidth float64) {
	if v == median { // or a very common value would take the width to 0
		return median, width
	}
	coarse := Coarse(v, median, width, math.NaN())
	if coarse == median { // so it gives up three more digits, and a value that keeps coming soon all of them
		coarse = Coarse(v, median, 0, math.NaN())
	}
	width = Approach(width, math.Abs(coarse-median), pace)
	return Within(coarse, median, width*pace), width
}

// Clamp returns the value nearest v from low to high.
func Clamp(v, low, high float64) float64 { return min(max(v, low), high) }

// Within returns the value nearest v that is within radius of centre.
func Within(v, centre, radius float64) float64 {
	return Clamp(v, centre-float64(radius), centre+float64(radius))
}

// Extent returns how far a column's values reach from the centre that they are measured from.
func (t *Tracks) Extent(lane int, centring float64) float64 {
	return max(t.Width[lane], math.Abs(t.Mean[lane]-float64(t.Mean[lane]*centring)))
}

func trackGo(to, from []Tracks, x []float64, share float64) (squares float64) {
	var sum stripes
	for j := range Pad(len(x)) {
		t, old, i, v := &to[j/Width], &from[j/Width], j%Width, 0.0
		if j < len(x) {
			v += x[j] // which makes -0 into 0
		}
		sum[i] += float64(v * v)
		median, width, pace := old.Median[i], old.Width[i], old.Pace[i]
		jump := math.Abs(v - old.Last[i])
		if distance := max(math.Abs(v-median), jump); jump != 0 || distance > width {
			width = Approach(width, distance, pace)
			pace -= float64(pace * pace * pace * 0.5)
		}
		pace = max(pace, LeastPace)
		median = Within(v, median, width*pace)
		clamped := Within(v, median, width*Fence)

		offset := clamped - old.Mean[i]
		mean := old.Mean[i] + float64(offset*share)
		variance := old.Variance[i] + float64((float64(offset*(clamped-mean))-old.Variance[i])*share)
		limit := width + width
		t.Median[i], t.Width[i], t.Last[i], t.Pace[i], t.Anchor[i] = median, width, v, pace, old.Anchor[i]
		t.Mean[i], t.Variance[i] = Within(mean, median, limit), min(variance, limit*limit)
	}
	return sum.total()
}

func standardiseGo(to []Standard, from []Tracks, centring, follow float64) (squares, outgrown float64) {
	var sum, excess stripes
	for b := range from {
		s, t := &to[b], &from[b]
		for i, mean := range t.Mean {
			centre, extent, reach := float64(mean*centring), t.Extent(i, centring), float64(t.Width[i]*Fence)
			variance := t.Variance[i] + float64((mean-centre)*(mean-centre))
			least := max(extent*0.125, math.Abs(mean)*0x1p-36, 0x1p-500)
			s.Low[i], s.High[i], s.Centre[i], s.Gain[i] = t.Median[i]-reach, t.Median[i]+reach, centre, 0
			if extent != 0 {
				s.Gain[i] = 1 / max(least*least, variance)
			}
			sum[i] += float64(variance * s.Gain[i])
			excess[i] += max(extent-float64(4*t.Anchor[i]), 0)
			t.Anchor[i] += float64((extent - t.Anchor[i]) * follow)
		}
	}
	return sum.total(), excess.total()
}

func directionGo(dst, x []float64, by []Standard) (shift, squares float64) {
	return finishDirection(dst, x, by, new([2]stripes))
}

// finishDirection goes on from the stripes of an earlier part's shift and squares.
func finishDirection(dst, x []float64, by []Standard, sums *[2]stripes) (shift, squares float64) {
	for j, v := range x {
		s, i := &by[j/Width], j%Width
		d, offset := float64((Clamp(v, s.Low[i], s.High[i])-s.Centre[i])*s.Gain[i]), v-s.Centre[i]
		dst[j] = d
		sums[0][i] += float64(d * s.Centre[i])
		sums[1][i] += float64(d * offset)
	}
	return sums[0].total(), sums[1].total()
}
