package layer

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/kernel"
)

// vectors is dense neurons, stride apart: padded weights and then a bias.
type vectors struct {
	data     []float64
	stride   int
	envelope []float64
}

// An average is the averaged vectors. The first reader after a change works them out.
type average struct {
	fresh atomic.Bool
	mutex sync.Mutex
	vectors
}

func (l *Layer) dense(v View) *vectors {
	if v == Running || !l.averaged {
		return &l.running
	}
	if !l.average.fresh.Load() {
		l.refreshAverage()
	}
	return &l.average.vectors
}

func (l *Layer) refreshAverage() {
	a := &l.average
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.fresh.Load() {
		return
	}
	if a.stride = l.lag; len(a.data) != len(l.data)/2 || len(a.envelope) != len(l.running.envelope) {
		a.data, a.envelope = aligned(len(l.data)/2), aligned(len(l.running.envelope))
	}
	clear(a.envelope)
	share := l.share(Shown)
	for neuron := range l.neurons {
		w, stored := a.data[neuron*a.stride:][:a.stride], l.data[neuron*l.neuronStride:]
		copy(w, stored)
		kernel.Add(w, nil, a.envelope, stored[l.lag:2*l.lag], -share, 0)
	}
	a.fresh.Store(true)
}

func (w *vectors) exact(x, scores []float64) {
	n, k := len(x), 0
	for ; k+4 <= len(scores); k += 4 {
		scores[k], scores[k+1], scores[k+2], scores[k+3] = kernel.Exact4(w.data[k*w.stride:], w.stride, x)
	}
	for ; k < len(scores); k++ {
		scores[k] = kernel.Exact(w.data[k*w.stride:], x)
	}
	for k := range scores {
		scores[k] += w.data[k*w.stride+kernel.Pad(n)]
	}
}

// EstimateOne is [kernel.EstimateOne] of the [Shown] weights, for a dense layer of one neuron.
func (l *Layer) EstimateOne(x, ahead []float64, threshold float64) (score, doubt float64) {
	return kernel.EstimateOne(l.dense(Shown).data, x, ahead, threshold)
}

// EstimateRunning is [Layer.Estimate] of the [Running] weights, for one of several dense neurons.
func (l *Layer) EstimateRunning(neuron int, x []float64) (score, doubt float64) {
	return kernel.EstimateOne(l.data[neuron*l.neuronStride:], x, x, 0)
}

// ExactOne is [Layer.Exact] of the [Shown] weights, for a dense layer of one neuron.
func (l *Layer) ExactOne(x []float64) float64 {
	var score [1]float64
	l.dense(Shown).exact(x, score[:])
	return score[0]
}

// Vector returns the [Shown] weights and bias of a dense layer's first neuron.
// The slice is the layer's own.
func (l *Layer) Vector() (weights []float64, bias float64) {
	data := l.dense(Shown).data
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
	kernel.Step(w, w[len(w)-l.lag:], l.running.envelope, x, step, biasStep, age)
}

// refit brings the running vectors into line with data that has been replaced.
func (l *Layer) refit() {
	if l.sparse {
		return
	}
	envelope := l.running.envelope[:0]
	if l.neurons > 1 {
		envelope = append(envelope, make([]float64, l.bias+kernel.Width)...)
		for neuron := range l.neurons {
			for j, w := range l.data[neuron*l.neuronStride:][:len(envelope)] {
				envelope[j] = max(envelope[j], math.Abs(w))
			}
		}
	}
	l.running = vectors{l.data, l.neuronStride, envelope}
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
