package modelfile

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/rows"
)

// Store fills in the features, the neurons and the state of training. The file
// shares memory with the model, so it must be encoded before the model changes.
func (f *File) Store(m *fit.Model, schema *rows.Schema) {
	f.Version, f.Training = Version, &Training{Steps: m.Layer.Steps()}
	if m.Tally.Rows > 0 {
		f.Training.Size = (*Size)(&m.Tally)
	}
	if m.Scale != nil {
		f.Training.Scale = (*Scale)(&m.Scale.Stats)
	}

	slots, counts := f.storeFeatures(m, schema)
	f.Neurons = make([]Neuron, len(counts))
	for k, count := range counts {
		bias, cell := m.Layer.Weight(k, layer.Bias), m.Layer.Cell(k, layer.Bias)
		n := Neuron{Bias: &bias, Weights: make([]float64, 0, count)}
		if m.Averaged {
			n.Running = &Vector{cell.Running, make([]float64, 0, count)}
			n.Lag = &Vector{cell.Lag, make([]float64, 0, count)}
		}
		f.Neurons[k] = n
	}
	for position, slot := range slots {
		for k := range f.Neurons {
			n, cell := &f.Neurons[k], m.Layer.Cell(k, slot)
			if counts[k] < len(slots) {
				if cell == (layer.Cell{}) {
					continue
				}
				n.At = append(n.At, uint32(position))
			}
			n.Weights = append(n.Weights, m.Layer.Weight(k, slot))
			if m.Averaged {
				n.Running.Weights, n.Lag.Weights = append(n.Running.Weights, cell.Running), append(n.Lag.Weights, cell.Lag)
			}
		}
	}
}

// storeFeatures lists the features, and returns their slots and how many
// weights each neuron has to write. Sparse and named features are sorted, so
// that the bytes do not depend on the order of arrival. Those that have no
// weight are left out, unless they hold a place under a cap.
func (f *File) storeFeatures(m *fit.Model, schema *rows.Schema) (slots, counts []int) {
	counts = make([]int, m.Layer.Neurons())
	slots = make([]int, 0, m.Layer.Features())
	for slot := range m.Layer.Features() {
		used := schema.Limit > 0
		for k := range counts {
			if !m.Sparse || m.Layer.Cell(k, slot) != (layer.Cell{}) {
				counts[k]++
				used = true
			}
		}
		if used {
			slots = append(slots, slot)
		}
	}
	f.Columns = schema.Width
	if !m.Sparse {
		return slots, counts
	}
	if f.Input == Named {
		f.Names = sortSlots(slots, func(slot int) Text { _, name := schema.Feature(slot); return Text(name) })
	} else {
		f.Indices = sortSlots(slots, func(slot int) uint32 { index, _ := schema.Feature(slot); return uint32(index) })
	}
	return slots, counts
}

// sortSlots sorts slots by their distinct keys, and returns the keys.
func sortSlots[K cmp.Ordered](slots []int, key func(slot int) K) []K {
	type pair struct {
		key  K
		slot int
	}
	pairs, keys := make([]pair, len(slots)), make([]K, len(slots))
	for i, slot := range slots {
		pairs[i] = pair{key(slot), slot}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		if a.key < b.key {
			return -1
		}
		return 1
	})
	for i, p := range pairs {
		keys[i], slots[i] = p.key, p.slot
	}
	return keys
}
