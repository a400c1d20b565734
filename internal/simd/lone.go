package simd

import "math"

// sweepLone is sweepGo for one neuron and float64 rows, where no vector routine would
// help. It has the usual cases in one loop, so as never to be slower than a plain one.
func sweepLone(s *Sweep) {
	rows, classes, order, n := s.table.Float64, s.Classes, s.Order[:s.End], s.table.Width
	w, bias := s.Weights[:n], &s.Weights[Pad(n)]
	for pos := s.Pos; pos < len(order); pos++ {
		x, class := rows[order[pos]], int(classes[order[pos]])
		if len(x) != len(w) {
			s.Pos, s.Verdict.Doubt = pos, math.Inf(1)
			return
		}
		var score, doubt float64
		if n > 8*Width {
			sum, mass := dotGo(w, x, nil)
			score, doubt = sum+*bias, Doubt(n, mass+math.Abs(*bias)+math.Abs(s.Threshold))
		} else {
			score = Exact(w, x) + *bias
			doubt = score - score
		}
		sign := float64(2*class - 1)
		lead := sign * (score - s.Threshold)
		if lead-s.Margin > doubt {
			continue
		}
		if plain := -lead > doubt && s.Step != 0 && len(s.Scaled.By) == 0; plain {
			step := sign * s.Step
			for i, v := range x {
				w[i] += float64(step * v)
			}
			*bias += float64(sign * s.BiasStep)
			s.Steps, s.Mistakes = s.Steps+1, s.Mistakes+1
			continue
		}
		s.Pos = pos
		if !s.settle(Verdict{1 - class, lead, doubt}, Entries{Values: x}, class) {
			return
		}
	}
	s.Pos = s.End
}
