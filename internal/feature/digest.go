package feature

import (
	"math"
	"math/bits"

	"github.com/perceptron/perceptron/internal/simd"
)

// A Digest is a hash of what a change was given, the same on every CPU.
type Digest uint64

// With returns the digest with a number added.
func (d Digest) With(n uint64) Digest {
	high, low := bits.Mul64(uint64(d)^n^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	return Digest(high ^ low)
}

// Every Update adds its row, so a list is first stirred into one number, at about a cycle an item.
func stir(sum, item uint64) uint64 { return bits.RotateLeft64(sum, 7) + item }

// leadingBits returns a value to a few digits, so that trying values cannot find the rest.
func leadingBits(v float64) uint64 { return math.Float64bits(simd.PlainZero(v)) >> 41 }

// WithValue adds a value.
func (d Digest) WithValue(v float64) Digest { return d.With(leadingBits(v)) }

// WithValues adds values.
func (d Digest) WithValues(values []float64) Digest { return withValues(d, values) }

// withValues is not exported, as the compiler would not inline the calls in another package's copy of it.
func withValues[T float32 | float64](d Digest, values []T) Digest {
	sum := uint64(len(values))
	for _, v := range values {
		sum = stir(sum, leadingBits(float64(v)))
	}
	return d.With(sum)
}

// withIndices adds indices.
func (d Digest) withIndices(indices []uint32) Digest {
	sum := uint64(len(indices))
	for _, index := range indices {
		sum = stir(sum, uint64(index))
	}
	return d.With(sum)
}

// WithTexts adds the length of each text, and its first, middle and last two bytes.
func (d Digest) WithTexts(texts ...string) Digest {
	sum := uint64(len(texts))
	for _, text := range texts {
		item := uint64(len(text))
		if n := len(text); n > 0 {
			item = item<<32 | uint64(text[0])<<24 | uint64(text[n/2])<<16 | uint64(text[max(n-2, 0)])<<8 | uint64(text[n-1])
		}
		sum = stir(sum, item)
	}
	return d.With(sum)
}

// Short returns a digest in as many bits as any reader of JSON keeps.
func (d Digest) Short() uint32 { return uint32(d >> 32) }
