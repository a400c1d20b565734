package gap

import (
	"math"
	"slices"
)

// A proof is the evidence that it takes to call a value a gap.
type proof struct {
	// Among a column's ends:
	copies, others      float64 // how many rows must have the value, and how many another
	mostShare           float64 // of the rows that may have it, in a column of few different values
	ranges, rangesOfFew float64 // how far it must lie from the others' middle, if they are many and if they are few

	// Beyond a column's fences: how often it must come with no other far value between, if it is far and if very far.
	sightings, sightingsFromAfar uint64
}

var (
	// fullProof is for any value. A heavy tail has far values that repeat, too.
	fullProof = proof{copies: 3, others: 16, mostShare: 0.5, ranges: 3, rangesOfFew: 6, sightings: mostSightings, sightingsFromAfar: 4}
	// lightProof is for the numbers that people write for "not known".
	lightProof = proof{copies: 1, others: 8, mostShare: 1, ranges: 1.5, rangesOfFew: 3, sightings: 1, sightingsFromAfar: 1}
)

const mostSightings = 16

// nines are those numbers, without their signs.
var nines = []float64{99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 99999999, 999999999}

// proofFor returns what a value needs. Small positive nines need as much as any, for they are often prices.
func proofFor(v float64) proof {
	isValue := func(nine float64) bool { return float32(nine) == float32(math.Abs(v)) }
	if (v < 0 || v >= 9999) && math.Abs(v) < 1e9 && slices.ContainsFunc(nines, isValue) {
		return lightProof
	}
	return fullProof
}
