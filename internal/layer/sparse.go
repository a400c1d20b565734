package layer

import (
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/rows"
)

// scoreSparse sets the exact scores. A true result means that all are finite.
func (l *Layer) scoreSparse(v View, x *rows.Row, scores []float64) (finite bool) {
	share, lag := l.share(v), 0
	if share != 0 {
		lag = l.lag
	}
	return kernel.Gather(scores, l.data, l.featureStride, x.Slots, x.Values, lag, share)
}

func (l *Layer) addSparse(neuron int, x *rows.Row, step, biasStep, age float64) {
	l.scatter(l.first+neuron, x.Slots, x.Values, step, age)
	l.scatter(l.bias+neuron, []uint32{0}, []float64{1}, biasStep, age)
}

// scatter adds step times each value to the weight in its slot, counting from first.
func (l *Layer) scatter(first int, slots []uint32, values []float64, step, age float64) {
	stride, lag := l.featureStride, l.lag
	for i := 0; i < len(slots) && !l.journal.whole; i++ {
		at := first + int(slots[i])*stride
		if l.journal.keep(l.data, at, 1); lag > 0 {
			l.journal.keep(l.data, at+lag, 1)
		}
	}
	kernel.Scatter(l.data, first, stride, slots, values, step)
	if lag > 0 {
		kernel.Scatter(l.data, first+lag, stride, slots, values, step*age)
	}
}
