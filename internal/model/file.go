package model

import (
	"cmp"
	"iter"

	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/weights"
)

// Save fills in a file's features, neurons and state of training. The file
// shares memory with the model, so it must be encoded before the model changes.
func (m *Model) Save(f *modelfile.File) {
	// Under a limit, even a feature that has no weight holds a place.
	m.save(f, func(slot int, used bool) bool {
		return used || m.Encoder.Limit() > 0 || m.Scale.Describes(slot) || m.Gaps.Has(slot)
	})
}

func (m *Model) save(f *modelfile.File, lists func(slot int, used bool) bool) {
	lagged := false
	shape := m.Weights.Shape()
	counts, used := make([]int, shape.Neurons), make([]bool, shape.Features)
	weights.Each(m.Weights, func(neuron, slot int, c weights.Cell) {
		lagged = lagged || c.Lag != 0
		if slot != weights.Bias {
			counts[neuron]++
			used[slot] = true
		}
	})
	slots := m.Encoder.Save(&f.Features, func(slot int) bool { return lists(slot, used[slot]) })
	f.Training = &modelfile.Training{Given: m.Given, Pruned: m.Pruned, NarrowLead: m.NarrowLead, LastTrain: m.LastTrain, Lineage: *m.Lineage}
	m.saveCensus(f.Training)
	f.Calibration, f.Spans = m.Calibration, m.Grammar
	m.Clock.save(f.Training)
	m.Scale.Save(f, slots)
	f.Gaps = m.Gaps.Save(slots)
	if m.Opening != nil {
		f.Training.Opening = m.Opening.Save(slots)
	}

	shown := m.Clock.Shown()
	f.Neurons = make([]modelfile.Neuron, shape.Neurons)
	for k, count := range counts {
		cell := m.Weights.Cell(k, weights.Bias)
		bias := cell.In(shown)
		f.Neurons[k] = modelfile.Neuron{Bias: &bias, Weights: make([]float64, 0, count)}
		if lagged {
			f.Neurons[k].Running = &modelfile.Vector{Bias: cell.Value, Weights: make([]float64, 0, count)}
			f.Neurons[k].Lag = &modelfile.Vector{Bias: cell.Lag, Weights: make([]float64, 0, count)}
		}
	}
	var entries []weights.Entry
	for position, slot := range slots {
		entries = m.Weights.AppendEntries(entries[:0], int(slot))
		for _, e := range entries {
			n := &f.Neurons[e.Neuron]
			n.Weights = append(n.Weights, e.In(shown))
			if counts[e.Neuron] < len(slots) {
				n.At = append(n.At, uint32(position))
			}
			if n.Running != nil {
				n.Running.Weights, n.Lag.Weights = append(n.Running.Weights, e.Value), append(n.Lag.Weights, e.Lag)
			}
		}
	}
}

// Load is the inverse of [Model.Save], into a new model that has the file's
// options and classes. The file must have passed its own check.
func (m *Model) Load(f *modelfile.File) error {
	if len(f.Neurons) == 0 {
		return nil
	}
	slotAt := m.Encoder.Load(&f.Features, m.slotCost(len(f.Neurons)))
	shape := weights.Shape{Neurons: len(f.Neurons), Features: m.Encoder.Len()}
	if err := CheckShape(shape); err != nil {
		return modelfile.Invalid("%w", err)
	}
	m.Clock.load(f.Training)
	m.Gaps = gap.Load(f.Gaps, slotAt)
	m.loadCensus(f.Training)
	m.NarrowLead, m.LastTrain, m.Lineage = f.Training.NarrowLead, f.Training.LastTrain, f.Training.Lineage.Clone()
	if len(f.Training.Opening) > 0 {
		m.Opening = new(gap.Opening)
		m.Opening.Load(f.Training.Opening, slotAt)
	}
	m.Given, m.Pruned = f.Training.Given, f.Training.Pruned
	m.Calibration, m.Grammar = f.Calibration.Clone(), f.Spans
	if err := m.Scale.Load(f, slotAt); err != nil {
		return err
	}
	cells := 0
	for _, n := range f.Neurons {
		cells += len(n.Weights)
	}
	var err error
	m.Weights = m.Weights.Build(shape, cells, func(set weights.Setter) {
		eachWeight(f, slotAt, func(neuron, slot int, weight float64, c weights.Cell) {
			set(neuron, slot, c)
			if err == nil {
				err = m.checkWeight(f, neuron, slot, weight, c)
			}
		})
	})
	m.Commit()
	return err
}

// checkWeight verifies that training could have given a weight and its cell.
func (m *Model) checkWeight(f *modelfile.File, neuron, slot int, weight float64, c weights.Cell) error {
	switch shown := c.In(m.Clock.Shown()); {
	case weight != shown:
		return modelfile.Invalid(`neuron %d has a weight of %v, but "running" and "lag" make it %v`, neuron, weight, shown)
	case c == weights.Cell{}:
	case c.Lag != 0 && m.Clock.Steps == 0:
		return modelfile.Invalid("neuron %d has a lag, but the model has taken no steps", neuron)
	case slot == weights.Bias && !m.hasBias() && f.Kernel == nil: // which may be given biases
		return modelfile.Invalid("neuron %d has a bias, but bias padding is off", neuron)
	case len(f.Classes) == 1 && f.Model == modelfile.Classifier:
		return modelfile.Invalid("a model of one class must have weights of 0")
	}
	return nil
}

func (m *Model) hasBias() bool {
	_, bias := m.Scale.Size()
	return bias != 0
}

// eachWeight visits every bias and every listed weight of a file.
func eachWeight(f *modelfile.File, slotAt func(int) int, visit func(neuron, slot int, weight float64, c weights.Cell)) {
	for k, n := range f.Neurons {
		listed := 0
		for position, c := range Cells(&n) {
			if position == weights.Bias {
				visit(k, position, *n.Bias, c)
				continue
			}
			visit(k, slotAt(position), n.Weights[listed], c)
			listed++
		}
	}
}

// Cells yields a saved neuron's bias at [weights.Bias], and then each listed weight at its position.
func Cells(n *modelfile.Neuron) iter.Seq2[int, weights.Cell] {
	return func(yield func(int, weights.Cell) bool) {
		running := cmp.Or(n.Running, &modelfile.Vector{Bias: *n.Bias, Weights: n.Weights})
		more := yield(weights.Bias, weights.Cell{Value: running.Bias, Lag: cmp.Or(n.Lag, &modelfile.Vector{}).Bias})
		for i := 0; more && i < len(n.Weights); i++ {
			position, c := i, weights.Cell{Value: running.Weights[i]}
			if len(n.At) > 0 {
				position = int(n.At[i])
			}
			if n.Lag != nil {
				c.Lag = n.Lag.Weights[i]
			}
			more = yield(position, c)
		}
	}
}

// ShownView returns the view of a saved model's average.
func ShownView(t *modelfile.Training) weights.View {
	c := NewClock(true)
	c.load(t)
	return c.Shown()
}
