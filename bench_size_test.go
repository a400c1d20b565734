package perceptron_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// sparseRows returns rows that take the features in turn, with random classes.
func sparseRows(rows, entries, features, classes int) (x []perceptron.Sparse, y []int) {
	random := seeded(uint64(rows))
	for i := range rows {
		var row perceptron.Sparse
		for j := range entries {
			row.Indices = append(row.Indices, uint32((i*entries+j)%features)*2654435761)
			row.Values = append(row.Values, normal(random))
		}
		x, y = append(x, row), append(y, random.IntN(classes))
	}
	return x, y
}

func names(x perceptron.Sparse) []string {
	return mapped(x.Indices, func(index uint32) string { return fmt.Sprint("w=", index) })
}

// BenchmarkSmallCallsOnALargeModel reports two ratios whose target is about 1.
func BenchmarkSmallCallsOnALargeModel(b *testing.B) {
	x, y := sparseRows(1<<14, 64, 1<<20, 20)
	c := trainedClassifier(b, x, y, perceptron.WithEpochs(1))
	random := seeded(1)
	batch := func() (rows []perceptron.Sparse, labels []int) {
		rows = x[random.IntN(len(x)-32):][:32]
		return rows, y[random.IntN(len(x)-32):][:32]
	}
	calls := func(update, predict bool) func() {
		return func() {
			rows, labels := batch()
			for i, row := range rows {
				if update {
					_, _ = c.Update(row, labels[i])
				}
				if predict {
					_, _ = c.Predict(row)
				}
			}
		}
	}
	b.Run("Train32", func(b *testing.B) {
		b.ReportMetric(medianRatio(b, func() { _, _ = c.Train(batch()) }, calls(true, false)), "x-Updates")
	})
	b.Run("Alternating", func(b *testing.B) {
		b.ReportMetric(medianRatio(b, calls(true, true), func() { calls(true, false)(); calls(false, true)() }), "x-apart")
	})
}

func heapBytes() float64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

func liveBytes() float64 {
	runtime.GC()
	runtime.GC() // empties sync.Pool
	return heapBytes()
}

// peakBytes returns the most that the heap grows during a call, garbage included.
func peakBytes(call func()) float64 {
	start, peak, done := liveBytes(), 0.0, make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	for {
		select {
		case <-done:
			return max(peak, heapBytes()) - start
		case <-time.After(time.Millisecond):
			peak = max(peak, heapBytes())
		}
	}
}

// BenchmarkSaveAndLoad has a million named features. The targets are 2 s, and a
// peak of 5 times the model's own size.
func BenchmarkSaveAndLoad(b *testing.B) {
	empty := liveBytes()
	x, y := sparseRows(100_000, 10, 1_000_000, 2)
	c := trainedClassifier(b, mapped(x, names), y)
	size := liveBytes() - empty
	file := must(json.Marshal(c))(b)
	for name, call := range map[string]func() error{
		"Save": func() error { return errorOf(json.Marshal(c)) },
		"Load": func() error { return json.Unmarshal(file, new(perceptron.Classifier[[]string, int])) },
	} {
		b.Run(name, func(b *testing.B) {
			var err error
			peak := peakBytes(func() { err = call() })
			for b.Loop() {
				require.NoError(b, call())
			}
			require.NoError(b, err)
			b.ReportMetric(size/1e6, "model-MB")
			b.ReportMetric(float64(len(file))/1e6, "file-MB")
			b.ReportMetric(peak/size, "peak/model")
		})
	}
}

// BenchmarkTenfold reports how time and memory grow when one size of a job does.
// The target is at most about 10.
func BenchmarkTenfold(b *testing.B) {
	dense := func(rows, columns, classes, epochs int) func() {
		x, y := gaussian(1, rows, columns, classes)
		return func() { trainedClassifier(b, x, y, perceptron.WithEpochs(epochs)) }
	}
	named := func(rows, features, classes int, online bool) func() {
		sparse, y := sparseRows(rows, 10, features, classes)
		x := mapped(sparse, names)
		return func() {
			c := trainedClassifier(b, x[:1], y[:1])
			for i := 0; online && i < len(x); i++ {
				_, _ = c.Update(x[i], y[i])
			}
			if !online {
				must(c.Train(x, y))(b)
			}
		}
	}
	for name, job := range map[string]func(times int) func(){
		"rows":              func(times int) func() { return dense(20_000*times, 50, 5, 5) },
		"columns":           func(times int) func() { return dense(2000, 300*times, 5, 5) },
		"classes":           func(times int) func() { return dense(10_000, 50, 50*times, 5) },
		"epochs":            func(times int) func() { return dense(2000, 50, 5, 50*times) },
		"vocabulary":        func(times int) func() { return named(100_000, 100_000*times, 2, false) },
		"online vocabulary": func(times int) func() { return named(10_000*times, 100_000*times, 2, true) },
		"online classes":    func(times int) func() { return named(20_000, 5000, 100*times, true) },
	} {
		b.Run(name, func(b *testing.B) {
			small, large := job(1), job(10)
			memory := peakBytes(large) / peakBytes(small)
			b.ReportMetric(medianRatio(b, large, small), "x-time")
			b.ReportMetric(memory, "x-memory")
		})
	}
}

// topics returns rows of 16 words, half of which tell their class.
func topics(rows, classes, words int) (x [][]string, y []int) {
	random := seeded(1)
	for range rows {
		class, row := random.IntN(classes), make([]string, 16)
		for j := range row {
			row[j] = fmt.Sprint([]int{random.IntN(words), (class*43 + random.IntN(40)) % words}[j%2])
		}
		x, y = append(x, row), append(y, class)
	}
	return x, y
}

// BenchmarkManyClasses has 1,500 classes and 65,000 words. The target is a peak under 200 MB.
func BenchmarkManyClasses(b *testing.B) {
	x, y := topics(40_000, 1500, 65_000)
	peak := peakBytes(func() { trainedClassifier(b, x, y) })
	for b.Loop() {
		trainedClassifier(b, x, y)
	}
	b.ReportMetric(peak/1e6, "peak-MB")
}

// BenchmarkKernelPastItsCap reports the time for each row, which should not grow with their number.
func BenchmarkKernelPastItsCap(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		d := generate(1, rows, 8, func(v []float64, noise float64) bool { return v[0]*v[1]+0.3*noise > 0 })
		perRow(b, fmt.Sprint(rows), rows, func() error {
			return errorOf(must(perceptron.NewClassifier[[]float64, float64](perceptron.WithKernel()))(b).Train(d.x, d.y))
		})
	}
}
