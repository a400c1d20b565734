// Package parallel spreads read-only passes over the available cores.
// A chunk is the items that one goroutine takes at a time.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// chunkWork is the number of values in a chunk: some tens of microseconds,
// which is enough to repay starting a goroutine.
const chunkWork = 1 << 16

// A Split cuts a range of items into chunks.
type Split struct{ items, size int }

// Over splits items that each take about cost values' worth of work.
func Over(items, cost int) Split {
	const overhead = 16 // of visiting an item at all
	return Split{items, max(1, chunkWork/(cost+overhead))}
}

func (s Split) chunks() int { return (s.items + s.size - 1) / s.size }

// Each calls work for every chunk, which is the items from lo up to hi, and
// waits for all the calls.
func (s Split) Each(work func(lo, hi int)) {
	_ = s.Try(func(lo, hi int) error {
		work(lo, hi)
		return nil
	})
}

// Map is [Split.Each] for work that has results, which it returns in order.
func Map[T any](s Split, work func(lo, hi int) T) []T {
	results := make([]T, s.chunks())
	s.Each(func(lo, hi int) { results[lo/s.size] = work(lo, hi) })
	return results
}

// Try is [Split.Each] for work that may fail. After an error no
// further chunk is begun, and the error of the earliest failed chunk is returned.
func (s Split) Try(work func(lo, hi int) error) error {
	chunks := s.chunks()
	if chunks <= 1 {
		if chunks == 0 {
			return nil
		}
		return work(0, s.items)
	}
	var (
		next   atomic.Int64
		failed atomic.Bool
		group  sync.WaitGroup
		errs   = make([]error, chunks)
	)
	drain := func() {
		defer group.Done()
		for !failed.Load() {
			chunk := int(next.Add(1)) - 1
			if chunk >= chunks {
				return
			}
			lo := chunk * s.size
			if err := work(lo, lo+min(s.size, s.items-lo)); err != nil {
				errs[chunk] = err
				failed.Store(true)
			}
		}
	}
	workers := min(runtime.GOMAXPROCS(0), chunks/2)
	group.Add(workers)
	for range workers - 1 {
		go drain()
	}
	drain()
	group.Wait()
	return cmp.Or(errs...)
}
