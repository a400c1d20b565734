package fit

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/fault"
)

// shuffle fills order with a permutation of list that depends only on the seed
// and the stream. Each epoch's stream is the number of rows seen before it, so
// that a model needs no generator state to resume.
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

func sequence(n int) []uint32 {
	list := make([]uint32, n)
	for i := range list {
		list[i] = uint32(i)
	}
	return list
}

// holdOut splits the rows at random, holding out the same fraction of every
// class as nearly as it can, but never all of one. Both parts keep their order.
func (m *Model) holdOut(job *Job) (train, held []uint32, err error) {
	all := sequence(job.Rows.Len())
	if job.Validation == 0 {
		return all, nil, nil
	}
	quota := make([]int, m.Classes)
	for _, class := range job.Classes {
		quota[class]++
	}
	counted, granted := 0, 0
	for class, count := range quota {
		counted += count
		due := int(math.Round(float64(counted)*job.Validation)) - granted
		quota[class] = max(0, min(due, count-1))
		granted += quota[class]
	}
	if granted == 0 {
		return nil, nil, fmt.Errorf("%w: WithValidation(%v) holds out none of the %d rows",
			fault.ErrOption, job.Validation, len(all))
	}
	order, out := make([]uint32, len(all)), make([]bool, len(all))
	shuffle(order, all, m.Seed, math.MaxUint64)
	for _, row := range order {
		out[row] = quota[job.Classes[row]] > 0
		quota[job.Classes[row]]--
	}
	train, held = all[:0], make([]uint32, 0, granted)
	for row, isHeld := range out {
		if isHeld {
			held = append(held, uint32(row))
		} else {
			train = append(train, uint32(row))
		}
	}
	return train, held, nil
}
