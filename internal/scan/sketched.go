package scan

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/scan/sketch"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// Sketched clears dense rows from 16-bit copies of the weights and the rows.
type Sketched struct {
	task    Task
	weights *weights.Dense
	sketch  *sketch.Sketch
	ahead   *Every
	x       feature.Row
	scores  []float64

	rescored int // scores for which the sketch was too rough
}

// NewSketched returns a scanner that packs each row as it visits it. The store
// must be [weights.Dense].
func NewSketched(t Task) *Sketched {
	shape := t.Weights.Shape()
	s := &Sketched{
		task: t, weights: t.Weights.(*weights.Dense), sketch: sketch.New(shape.Neurons, shape.Features),
		ahead: NewEvery(t.Rows), scores: weights.Scores(nil, shape.Neurons),
	}
	for neuron := range shape.Neurons {
		s.pack(neuron)
	}
	return s
}

// KeepRows packs the rows, which must be of float64, once for all visits.
func (s *Sketched) KeepRows() {
	if !s.sketch.Kept() {
		s.sketch.Keep(s.task.Rows.Table().Float64)
	}
}

func (s *Sketched) pack(neuron int) {
	w, bias := s.weights.Vector(weights.Running, neuron)
	s.sketch.SetNeuron(neuron, w, bias)
}

// Scan implements [Scanner].
func (s *Sketched) Scan(order []uint32, from, to int, taken []weights.Step) (place int, v simd.Verdict, own Tally) {
	for _, step := range taken {
		s.pack(step.Neuron)
	}
	for place := from; place < to; place++ {
		row := int(order[place])
		class := int(s.task.Classes[row])
		v := simd.Judge(s.scores, class, s.task.Threshold, s.estimate(order, place))
		if v.Clears(s.task.Margin) {
			continue
		}
		if !s.task.Rows.Read(row, &s.x) {
			return place, Unknown(), own
		}
		simd.Prefetch(s.x.Values)
		if !v.Settles(s.task.Margin) {
			v = s.refine(v, class)
		}
		return place, v, own
	}
	return to, Unknown(), own
}

// estimate sets the scores for the row at a place.
func (s *Sketched) estimate(order []uint32, place int) (doubt float64) {
	const ahead = 3
	row := int(order[place])
	if s.sketch.Kept() {
		s.sketch.Prefetch(int(order[min(place+ahead, len(order)-1)]))
		return s.sketch.EstimateKept(row, s.task.Threshold, s.scores)
	}
	s.ahead.Prefetch(order, place)
	if !s.task.Rows.Read(row, &s.x) {
		return math.Inf(1)
	}
	return s.sketch.Estimate(s.x.Values, s.task.Threshold, s.scores)
}

// refine replaces a verdict that is too rough. It scores the row in full, but
// only for its class and for those that may be its best rival.
func (s *Sketched) refine(rough simd.Verdict, class int) simd.Verdict {
	if len(s.scores) == 1 || !simd.IsFinite(rough.Doubt) {
		s.rescored += len(s.scores)
		return rough // for the caller to score afresh
	}
	_, best, _ := simd.Top(s.scores, class)
	doubt := 0.0
	for k, score := range s.scores {
		if k != class && best-score > rough.Doubt {
			s.scores[k] = math.Inf(-1)
			continue
		}
		var own float64
		s.scores[k], own = simd.EstimateOne(s.weights.Neuron(weights.Running, k), s.x.Values, s.x.Values, 0)
		doubt = max(doubt, own)
		s.rescored++
	}
	return simd.Judge(s.scores, class, 0, doubt)
}
