package weights

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/simd"
)

// An average is dense neurons in one view, with no lags between them. The first
// reader after a change works them out.
type average struct {
	data, envelope []float64
	edition, view  atomic.Uint64 // that data belongs to; stored after it
	mutex          sync.Mutex
}

func (a *average) holds(edition uint64, v View) bool {
	return a.edition.Load() == edition && a.view.Load() == math.Float64bits(float64(v))
}

func (d *Dense) averaged(v View) *average {
	if !d.average.holds(d.edition, v) {
		d.workOutAverage(v)
	}
	return &d.average
}

func (d *Dense) workOutAverage(v View) {
	a := &d.average
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.holds(d.edition, v) {
		return
	}
	if size := len(d.array.Data) / 2; len(a.data) != size { // with room to spare, once classes are seen to be coming
		if cap(a.data) < size {
			a.data = aligned(max(size, 2*cap(a.data)))
		}
		a.data, a.envelope = a.data[:size], aligned(len(d.envelope))
		clear(a.data)
	}
	clear(a.envelope)
	for neuron := range d.shape.Neurons {
		w := a.data[neuron*d.span:][:d.span]
		copy(w, d.valuePlane(neuron))
		simd.Add(w, nil, a.envelope, d.lagPlane(neuron), -float64(v), 0)
	}
	a.edition.Store(d.edition)
	a.view.Store(math.Float64bits(float64(v)))
}
