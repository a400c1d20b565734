package learn

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// sketched clears dense rows from 16-bit copies of the weights and the rows.
type sketched struct {
	task    Task
	weights *weights.Dense
	sketch  *sketch
	ahead   *every
	x       feature.Row
	scores  []float64

	rescored int // scores for which the sketch was too rough
}

// newSketched returns a scanner that packs each row as it visits it. The store
// must be [weights.Dense].
func newSketched(t Task) *sketched {
	shape := t.Model.Weights.Shape()
	s := &sketched{
		task: t, weights: t.Model.Weights.(*weights.Dense), sketch: newSketch(shape.Neurons, shape.Features),
		ahead: newEvery(t.Rows), scores: weights.Scores(nil, shape.Neurons),
	}
	for neuron := range shape.Neurons {
		s.pack(neuron)
	}
	return s
}

// KeepRows packs the rows, which must be of float64, once for all visits.
func (s *sketched) KeepRows() {
	if !s.sketch.Kept() {
		s.sketch.Keep(s.task.Rows.Table().Float64)
	}
}

func (s *sketched) pack(neuron int) {
	w, bias := s.weights.Vector(weights.Running, neuron)
	s.sketch.SetNeuron(neuron, w, bias)
}

func (s *sketched) Scan(order []uint32, from, to int, taken *weights.Change) (place int, v simd.Verdict, own Taken) {
	for _, step := range taken.Steps {
		s.pack(step.Neuron)
	}
	for place := from; place < to; place++ {
		row := int(order[place])
		class := int(s.task.Classes[row])
		v := simd.Judge(s.scores, class, s.task.Model.Threshold, s.estimate(order, place))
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
func (s *sketched) estimate(order []uint32, place int) (doubt float64) {
	const ahead = 3
	row := int(order[place])
	if s.sketch.Kept() {
		s.sketch.Prefetch(int(order[min(place+ahead, len(order)-1)]))
		return s.sketch.EstimateKept(row, s.task.Model.Threshold, s.scores)
	}
	s.ahead.Prefetch(order, place)
	if !s.task.Rows.Read(row, &s.x) {
		return math.Inf(1)
	}
	return s.sketch.Estimate(s.x.Values, s.task.Model.Threshold, s.scores)
}

// refine replaces a verdict that is too rough. It scores the row in full, but
// only for its class and for those that may be its best rival.
func (s *sketched) refine(rough simd.Verdict, class int) simd.Verdict {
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
