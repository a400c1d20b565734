package kernel

import "math"

// sweepLone is sweepGo for one neuron and float64 rows, where no vector kernel would
// help. It sums exactly, and long rows four at a time so that their sums overlap
// in the CPU; a step spoils only those of the rows after it.
func sweepLone(s *Sweep) {
	rows, classes, order, n := s.table.Float64, s.Classes, s.Order[:s.End], s.table.Width
	w, bias := s.Weights[:n], &s.Weights[Pad(n)]
	var sums [4]float64
	pos, known := s.Pos, 0 // sums holds those of the rows from pos up to known
	for ; pos < len(order); pos++ {
		row := order[pos]
		x, sum := rows[row], 0.0
		if len(x) != len(w) {
			s.Pos, s.Verdict.Doubt = pos, math.Inf(1)
			return
		}
		if n > 2*Width && pos >= known && pos+len(sums) <= len(order) {
			known = pos + exactRows(&sums, w, x, rows[order[pos+1]], rows[order[pos+2]], rows[order[pos+3]])
		}
		if pos < known {
			sum = sums[(pos-known)&3]
		} else {
			for i, v := range x {
				sum += float64(w[i] * v)
			}
		}
		class := int(classes[row])
		sign, score := float64(2*class-1), sum+*bias
		lead := sign * (score - s.Threshold)
		if lead > s.Margin && lead <= math.MaxFloat64 {
			continue
		}
		if plain := lead < 0 && lead >= -math.MaxFloat64 && s.Step != 0 && len(s.Scaled.By) == 0; plain {
			step := sign * s.Step
			for i, v := range x {
				w[i] += float64(step * v)
			}
			*bias += float64(sign * s.BiasStep)
			s.Steps, s.Mistakes, known = s.Steps+1, s.Mistakes+1, 0
			continue
		}
		s.Pos, known = pos, 0
		if !s.settle(Verdict{1 - class, lead, score - score}, Entries{Values: x}, class) {
			return
		}
	}
	s.Pos = pos
}

// exactRows is [Exact] for four rows, and returns 4; or 0 if any has the wrong length.
func exactRows(sums *[4]float64, w, x0, x1, x2, x3 []float64) int {
	if len(x0) != len(w) || len(x1) != len(w) || len(x2) != len(w) || len(x3) != len(w) {
		return 0
	}
	var a, b, c, d float64
	for i, v := range w {
		a += float64(v * x0[i])
		b += float64(v * x1[i])
		c += float64(v * x2[i])
		d += float64(v * x3[i])
	}
	*sums = [4]float64{a, b, c, d}
	return len(sums)
}
