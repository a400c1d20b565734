// Package parallel spreads read-only passes over the available cores.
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

// A Split cuts a range of items into chunks. The cuts depend on the items
// alone, so per-chunk results that are combined in order do not depend on the
// number of cores.
type Split struct{ items, size int }

// Over splits items that each take about cost values' worth of work.
func Over(items, cost int) Split {
	const overhead = 16 // of visiting an item at all
	return Split{items, max(1, chunkWork/(cost+overhead))}
}

func (s Split) chunks() int { return (s.items + s.size - 1) / s.size }

// Map calls work for every chunk, which is the items from lo up to hi, and
// returns the results in order.
func Map[T any](s Split, work func(lo, hi int) T) []T {
	results := make([]T, s.chunks())
	_ = s.Try(func(lo, hi int) error {
		results[lo/s.size] = work(lo, hi)
		return nil
	})
	return results
}

// Try calls work for every chunk, and waits for all the calls. After an error no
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
