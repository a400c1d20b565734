package learn

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
)

// An Order arranges examples for each epoch.
type Order func(examples []uint32) Next

// Next returns the order for a model that has seen so many rows. It is valid until the next call.
type Next func(ctx context.Context, steps uint64) ([]uint32, error)

// AsGiven is the order that changes nothing.
func AsGiven(examples []uint32) Next {
	return func(context.Context, uint64) ([]uint32, error) { return examples, nil }
}

// Shuffled returns an order that depends only on the seed and the steps, so that
// a model needs no generator state to resume.
func Shuffled(seed uint64) Order {
	return func(examples []uint32) Next {
		order := make([]uint32, len(examples))
		return func(ctx context.Context, steps uint64) ([]uint32, error) {
			return order, shuffle(ctx, order, examples, seed, steps)
		}
	}
}

// Streams of random numbers for other things than epochs. No count of steps reaches them.
const (
	holdOutStream = math.MaxUint64
	weightsStream = math.MaxUint64 - 1
	SurveyStream  = math.MaxUint64 - 2
	foldStream    = math.MaxUint64 - 3
)

// Permutation returns the numbers from 0 up to n in a random order.
func Permutation(ctx context.Context, n int, seed, stream uint64) ([]uint32, error) {
	order := feature.UpTo(n)
	return order, shuffle(ctx, order, order, seed, stream)
}

// shuffle fills order, which may be list itself, with a permutation of list.
func shuffle(ctx context.Context, order, list []uint32, seed, stream uint64) error {
	var source rand.PCG
	source.Seed(seed, stream)
	var fraction uint64
	for i, row := range list {
		if i%(1<<16) == 1<<16-1 && fault.Stopped(ctx) != nil {
			return fault.Stopped(ctx)
		}
		// What is left of a 64-bit fraction after one draw serves a second.
		if i%2 == 0 {
			fraction = source.Uint64()
		}
		var j uint64
		j, fraction = bits.Mul64(fraction, uint64(i+1))
		order[i] = order[j]
		order[j] = row
	}
	return nil
}
