package train

import (
	"math/bits"
	"math/rand/v2"
)

// An Order arranges examples for each epoch. next is given the number of rows
// that the model has seen, and its result is valid until the next call.
type Order func(examples []uint32) (next func(steps uint64) []uint32)

// AsGiven is the order that changes nothing.
func AsGiven(examples []uint32) func(uint64) []uint32 {
	return func(uint64) []uint32 { return examples }
}

// Shuffled returns an order that depends only on the seed and the steps, so that
// a model needs no generator state to resume.
func Shuffled(seed uint64) Order {
	return func(examples []uint32) func(uint64) []uint32 {
		order := make([]uint32, len(examples))
		return func(steps uint64) []uint32 {
			shuffle(order, examples, seed, steps)
			return order
		}
	}
}

// shuffle fills order with a permutation of list.
func shuffle(order, list []uint32, seed, stream uint64) {
	var source rand.PCG
	source.Seed(seed, stream)
	var fraction uint64
	for i, row := range list {
		// What is left of a 64-bit fraction after one draw serves a second.
		if i%2 == 0 {
			fraction = source.Uint64()
		}
		var j uint64
		j, fraction = bits.Mul64(fraction, uint64(i+1))
		order[i] = order[j]
		order[j] = row
	}
}
