package simd

// Chain is the recurrence of Viterbi's algorithm, run from the last of some rows
// to the first. A row has a value for each of n labels, padded to Pad(n), and so
// has each of the n rows of into. For each row t but the last, exactly:
//
//	best[t][j] = scores[t][j] + max over k of (into[k][j] + best[t+1][k])
//
// best, whose last row must be set, may be scores.
func Chain(best, scores, into []float64, n int) {
	if len(best) > Pad(n) {
		chain(best, scores, into, n)
	}
}

func chainGo(best, scores, into []float64, n int) {
	stride := Pad(n)
	for at := len(best) - 2*stride; at >= 0; at -= stride {
		later := best[at+stride:][:n]
		for j := range n {
			most := into[j] + later[0]
			for k := 1; k < n; k++ {
				if sum := into[k*stride+j] + later[k]; sum > most {
					most = sum
				}
			}
			best[at+j] = scores[at+j] + most
		}
	}
}
