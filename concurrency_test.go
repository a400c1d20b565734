package perceptron_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/perceptron/perceptron"
)

// together runs work on several goroutines at once.
func together(work func(id int)) {
	var group sync.WaitGroup
	for id := range 6 {
		group.Add(1)
		go func() {
			defer group.Done()
			work(id)
		}()
	}
	group.Wait()
}

func share[M any, X perceptron.Input, P model[M, X, float64]](t *testing.T, m P, x []X, y []float64) {
	// Readers straight after an update race to work out the average.
	for i := range 30 {
		must(m.Update(x[i], y[i]))(t)
		want := must(P(m.Clone()).PredictBatch(x))(t)
		together(func(id int) {
			got, err := m.Predict(x[id])
			assert.NoError(t, err)
			assert.Equal(t, want[id], got)
			assert.NoError(t, errorOf(P(m.Clone()).MarshalJSON()))
		})
	}

	var lock sync.RWMutex
	together(func(id int) {
		for i := range x {
			if id == 0 {
				lock.Lock()
				assert.NoError(t, errorOf(m.Update(x[i], y[i])))
				lock.Unlock()
				continue
			}
			lock.RLock()
			assert.NoError(t, errorOf(m.PredictBatch(x[i:])))
			assert.NoError(t, errorOf(m.MarshalJSON()))
			lock.RUnlock()
		}
	})
}

func TestManyReadersAndOneWriter(t *testing.T) {
	x, y := gaussian(1, 40, 20, 2)
	share(t, newPerceptron(t, 20, perceptron.WithAveraging(true)), x, y)
	x, y = gaussian(1, 40, 20, 5)
	share(t, must(perceptron.NewClassifier[[]float32, float64]())(t), mapped(x, asFloat32), y)
	share(t, must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t), mapped(x, asHashed), y)
	share(t, must(perceptron.NewClassifier[[]string, float64]())(t), mapped(x, asNamed), y)
	share(t, must(perceptron.NewClassifier[record, float64]())(t), mapped(x, asRecord), y)
}

func TestNoGoroutineIsLeft(t *testing.T) {
	x, y := gaussian(2, 6000, 100, 2)
	before := runtime.NumGoroutine()
	c := trainedClassifier(t, x, y, perceptron.WithScaling(false), perceptron.WithEpochs(1))
	must(c.PredictBatch(x))(t)
	refused(t, errorOf(c.TrainContext(&impatient{t.Context(), 0}, x, y)), context.Canceled)
	x[3000], x[5000] = nil, nil
	refused(t, errorOf(c.PredictBatch(x)), perceptron.ErrShape, "row 3000")
	_, _, err := perceptron.ReadSVMLight(strings.NewReader(strings.Repeat(cleanFile, 30_000)))
	assert.NoError(t, err)

	// A goroutine that has finished its work may take a moment to exit.
	for tries := 0; runtime.NumGoroutine() > before && tries < 500; tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}
