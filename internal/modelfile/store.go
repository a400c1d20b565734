package modelfile

import (
	"cmp"
	"slices"
	"strings"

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
	if f.Columns = schema.Width; !m.Sparse {
		return slots, counts
	}
	slices.SortFunc(slots, func(a, b int) int {
		indexA, nameA := schema.Feature(a)
		indexB, nameB := schema.Feature(b)
		return cmp.Or(cmp.Compare(indexA, indexB), strings.Compare(nameA, nameB))
	})
	if f.Input == Named {
		f.Names = make([]Text, 0, len(slots))
	}
	for _, slot := range slots {
		if index, name := schema.Feature(slot); f.Input == Named {
			f.Names = append(f.Names, Text(name))
		} else {
			f.Indices = append(f.Indices, uint32(index))
		}
	}
	return slots, counts
}
