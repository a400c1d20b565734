package simd

import "math"

// The functions here define what each routine computes. Go may fuse a*b + c
// into one rounding; float64(a*b) + c forbids it.

// dotGo adds products in pairs, which halves the chain of dependent additions. It bounds
// the mass by the Cauchy-Schwarz inequality, as squares cost less than magnitudes do.
func dotGo(w, x, _ []float64) (sum, mass float64) {
	w = w[:len(x)]
	squares := 0.0
	for i := 1; i < len(x); i += 2 {
		p, q := w[i-1]*x[i-1], w[i]*x[i]
		sum, squares = sum+(p+q), squares+(p*p+q*q)
	}
	if last := len(x) - 1; last%2 == 0 {
		p := w[last] * x[last]
		sum, squares = sum+p, squares+p*p
	}
	const underflow = 0x1p-1022 // is more than any square has lost
	n := float64(len(x))
	return sum, math.Sqrt(n * (squares + n*underflow))
}

func dotsGo(scores, neurons []float64, stride int, envelope, x []float64) (mass float64) {
	for k := range scores {
		w := neurons[k*stride:]
		sum, _ := Dot(w, x)
		scores[k] = sum + w[Pad(len(x))]
	}
	_, mass = Dot(envelope, x)
	return mass
}

func topGo(scores []float64, skip int) (index int, best, second float64) {
	best, second = math.Inf(-1), math.Inf(-1)
	for k, s := range scores {
		switch {
		case k == skip:
		case s > best:
			index, best, second = k, s, best
		case s > second:
			second = s
		}
	}
	return index, best, second
}

func addGo(w, lag, envelope, x []float64, step, lagStep float64) {
	w = w[:len(x)]
	for i, v := range x {
		w[i] += float64(step * v)
	}
	if len(lag) > 0 {
		addGo(lag, nil, nil, x, lagStep, 0)
	}
	if len(envelope) > 0 {
		for i, v := range w {
			envelope[i] = max(envelope[i], math.Abs(v))
		}
	}
}

// stripes is a sum in a fixed order that suits vector registers: term i goes
// to stripe i mod Width, and the stripes are folded by halves.
type stripes [Width]float64

func (s *stripes) total() float64 {
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}

func measureGo(x []float64) (squares float64, nonZero int) {
	var sum stripes
	for i, v := range x {
		sum[i%Width] += float64(v * v)
		if v != 0 {
			nonZero++
		}
	}
	return sum.total(), nonZero
}

func widenGo(dst []float64, x []float32) {
	for i, v := range x {
		dst[i] = float64(v)
	}
}

func gatherGo(scores []float64, b *Blocks, x *Entries) (finite bool) {
	values, stride, lag, share := x.Values[:len(x.Slots)], b.Stride, b.Lag, b.Share
	faults := 0.0
	for k := range scores {
		w, sum := b.Data[k:], 0.0
		if lag == 0 {
			for i, slot := range x.Slots {
				sum += float64(w[(int(slot)+1)*stride] * values[i])
			}
			sum += w[0]
		} else {
			for i, slot := range x.Slots {
				at := (int(slot) + 1) * stride
				sum += float64((w[at] - float64(w[at+lag]*share)) * values[i])
			}
			sum += w[0] - float64(w[lag]*share)
		}
		scores[k], faults = sum, faults+(sum-sum)
	}
	return faults == 0
}

func packGo(dst []int16, x []float64, factor float64) {
	for i, v := range x {
		dst[i] = int16(math.RoundToEven(v * factor))
	}
}

func packedDotsGo(scores, scales, biases []float64, neurons []int16, stride int, x []int16, unit float64) {
	for k := range scores {
		var sum int32
		for i, w := range neurons[k*stride:][:stride] {
			sum += int32(w) * int32(x[i])
		}
		scores[k] = float64(float64(sum)*scales[k]*unit) + biases[k]
	}
}
