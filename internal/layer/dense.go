package layer

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/kernel"
)

// An average is the averaged neurons, with no lags between them. The first
// reader after a change works them out.
type average struct {
	fresh          atomic.Bool
	mutex          sync.Mutex
	data, envelope []float64
}

// dense returns a view's neurons as [kernel.Estimate] takes them.
func (l *Layer) dense(v View) (neurons []float64, stride int, envelope []float64) {
	if v == Running || !l.averaged {
		return l.data, l.neuronStride, l.envelope
	}
	if !l.average.fresh.Load() {
		l.refreshAverage()
	}
	return l.average.data, l.lag, l.average.envelope
}

func (l *Layer) refreshAverage() {
	a := &l.average
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.fresh.Load() {
		return
	}
	if len(a.data) != len(l.data)/2 || len(a.envelope) != len(l.envelope) {
		a.data, a.envelope = aligned(len(l.data)/2), aligned(len(l.envelope))
	}
	clear(a.envelope)
	share := l.share(Shown)
	for neuron := range l.neurons {
		w, stored := a.data[neuron*l.lag:][:l.lag], l.data[neuron*l.neuronStride:]
		copy(w, stored)
		kernel.Add(w, nil, a.envelope, stored[l.lag:2*l.lag], -share, 0)
	}
	a.fresh.Store(true)
}

func (l *Layer) exactDense(v View, x, scores []float64) {
	data, stride, _ := l.dense(v)
	n, k := len(x), 0
	for ; k+4 <= len(scores); k += 4 {
		scores[k], scores[k+1], scores[k+2], scores[k+3] = kernel.Exact4(data[k*stride:], stride, x)
	}
	for ; k < len(scores); k++ {
		scores[k] = kernel.Exact(data[k*stride:], x)
	}
	for k := range scores {
		scores[k] += data[k*stride+kernel.Pad(n)]
	}
}

// EstimateOne is [kernel.EstimateOne] of the [Shown] weights, for a dense layer of one neuron.
func (l *Layer) EstimateOne(x, ahead []float64, threshold float64) (score, doubt float64) {
	neuron, _, _ := l.dense(Shown)
	return kernel.EstimateOne(neuron, x, ahead, threshold)
}

// EstimateRunning is [Layer.Estimate] of the [Running] weights, for one of several dense neurons.
func (l *Layer) EstimateRunning(neuron int, x []float64) (score, doubt float64) {
	return kernel.EstimateOne(l.data[neuron*l.neuronStride:], x, x, 0)
}

// ExactOne is [Layer.Exact] of the [Shown] weights, for a dense layer of one neuron.
func (l *Layer) ExactOne(x []float64) float64 {
	var score [1]float64
	l.exactDense(Shown, x, score[:])
	return score[0]
}

// Vector returns the [Shown] weights and bias of a dense layer's first neuron.
// The slice is the layer's own.
func (l *Layer) Vector() (weights []float64, bias float64) {
	data, _, _ := l.dense(Shown)
	return data[:l.features], data[l.bias]
}

// RunningVector returns the [Running] weights and bias of a dense neuron. The
// slice is the layer's own.
func (l *Layer) RunningVector(neuron int) (weights []float64, bias float64) {
	data := l.data[neuron*l.neuronStride:]
	return data[:l.features], data[l.bias]
}

func (l *Layer) addDense(neuron int, x []float64, step, biasStep, age float64) {
	at := neuron * l.neuronStride
	l.journal.keep(l.data, at, l.neuronStride)
	w := l.data[at : at+l.neuronStride]
	kernel.Step(w, w[len(w)-l.lag:], l.envelope, x, step, biasStep, age)
}

// refit brings the envelope and the average into line with data that has been replaced.
func (l *Layer) refit() {
	if l.sparse {
		return
	}
	envelope := l.envelope[:0]
	if l.neurons > 1 {
		envelope = append(envelope, make([]float64, l.bias+kernel.Width)...)
		for neuron := range l.neurons {
			for j, w := range l.data[neuron*l.neuronStride:][:len(envelope)] {
				envelope[j] = max(envelope[j], math.Abs(w))
			}
		}
	}
	l.envelope = envelope
	l.SetSteps(l.steps)
}

// A Shrinkage scales the weights on one dense column by Factor, and moves the
// biases so that rows whose value there is Centre keep their scores.
type Shrinkage struct {
	Column         int
	Factor, Centre float64
}

// Shrink applies shrinkages to the weights and to their average.
func (l *Layer) Shrink(columns []Shrinkage) {
	if len(columns) == 0 {
		return
	}
	l.journal.keep(l.data, 0, len(l.data))
	for at := 0; at < l.neurons*l.neuronStride; at += l.bias + kernel.Width {
		w := l.data[at:]
		for _, s := range columns {
			smaller := float64(w[s.Column] * s.Factor)
			w[l.bias] += float64((w[s.Column] - smaller) * s.Centre)
			w[s.Column] = smaller
		}
	}
	l.refit()
}
