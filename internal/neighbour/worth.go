package neighbour

import (
	"math"
	"slices"
)

const binCount = 9

// binsOf sorts values into bins of about equal counts. Equal values share a bin.
func binsOf(values, sorted []float64) []uint8 {
	var edges []float64 // the greatest value of each bin but the last
	for i := 1; i < binCount; i++ {
		edges = append(edges, sorted[(len(sorted)-1)*i/binCount])
	}
	if top := sorted[len(sorted)-1]; edges[0] == top { // a common value on top must not hide the others
		edges[0] = math.Nextafter(top, math.Inf(-1))
	}
	bins := make([]uint8, len(values))
	for i, v := range values {
		for _, edge := range edges {
			if v > edge {
				bins[i]++
			}
		}
	}
	return bins
}

// worths returns, from a floor up to 1, how much each column should count: the
// more it says about the class, the more. Some columns say nothing one at a time,
// as those of XOR do, so one that seems to is also tried in pairs.
func worths(bins [][]uint8, classes []uint16) []float64 {
	t := newCrosstab(classes)
	evidence := make([]float64, len(bins))
	var silent []int
	for j, column := range bins {
		evidence[j] = t.evidence(1.5, func(row int) uint8 { return column[row] })
		if evidence[j] == 0 {
			silent = append(silent, j)
		}
	}
	const mostPairs = 600
	if pairs := len(silent) * (len(silent) - 1) / 2; pairs <= mostPairs {
		for i, a := range silent {
			for _, b := range silent[:i] {
				joint := t.evidence(6, func(row int) uint8 { return bins[a][row]/3*3 + bins[b][row]/3 })
				evidence[a], evidence[b] = max(evidence[a], joint), max(evidence[b], joint)
			}
		}
	}
	most := slices.Max(append(evidence, math.SmallestNonzeroFloat64))
	for j, e := range evidence {
		evidence[j] = max(math.Sqrt(math.Sqrt(e/most)), 0.1)
	}
	return evidence
}

// A crosstab counts rows by bin and class.
type crosstab struct {
	classes []uint16
	sizes   []int // by class
	counts  [][binCount]int
}

func newCrosstab(classes []uint16) *crosstab {
	n := int(slices.Max(classes)) + 1
	t := &crosstab{classes, make([]int, n), make([][binCount]int, n)}
	for _, class := range classes {
		t.sizes[class]++
	}
	return t
}

// evidence returns by how much Pearson's chi-squared exceeds what chance would
// give, and so many of its standard deviations.
func (t *crosstab) evidence(deviations float64, binOf func(row int) uint8) float64 {
	clear(t.counts)
	var inBin [binCount]int
	for row, class := range t.classes {
		bin := binOf(row)
		t.counts[class][bin]++
		inBin[bin]++
	}
	sum, cells, bins := 0.0, 0, 0
	for bin, size := range inBin {
		if size == 0 {
			continue
		}
		bins++
		for class, classSize := range t.sizes {
			if count := t.counts[class][bin]; classSize > 0 {
				sum, cells = sum+float64(count*count)/float64(size*classSize), cells+1
			}
		}
	}
	freedom := float64((bins - 1) * (cells/bins - 1))
	if freedom == 0 {
		return 0
	}
	return max(float64(float64(len(t.classes))*(sum-1))-freedom-float64(deviations*math.Sqrt(2*freedom)), 0)
}
