package perceptron

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Feature is the weight that one class gives to one column or name.
type Feature struct {
	Index int    // the dense column, or the sparse index as int(index); -1 for a name
	Name  string // empty unless the input is named
	// Weight is in the units of the data. Strength is Weight times the feature's
	// spread if the model is scaled, and otherwise Weight: use it to compare features.
	Weight, Strength float64
}

// Weights returns the weights and the bias with which a class is scored, from
// the feature that speaks most for it to the one that speaks most against it.
// Sparse and named features whose weight is 0 are left out.
func (c *Classifier[X, L]) Weights(class L) (w []Feature, bias float64, err error) {
	if err := c.checkTrained(); err != nil {
		return nil, 0, err
	}
	number, ok := c.labels.Find(class)
	if !ok {
		return nil, 0, fmt.Errorf("%w: the classifier has no class %s", ErrTarget, label.Show(class))
	}
	m, readout := c.model, c.readout()
	weight := func(slot int) float64 { return readout.Cell(m.Weights, int(number), slot).In(m.Clock.Shown()) }
	for slot := range m.Encoder.Len() {
		if weight := weight(slot); weight != 0 || c.config.kind == denseKind {
			index, name := m.Encoder.Feature(slot)
			_, spread := m.Scale.Standard(slot)
			w = append(w, Feature{int(index), name, weight, weight * spread})
		}
	}
	slices.SortFunc(w, func(a, b Feature) int {
		if a.Strength != b.Strength {
			return cmp.Compare(b.Strength, a.Strength)
		}
		return cmp.Or(cmp.Compare(uint32(a.Index), uint32(b.Index)), strings.Compare(a.Name, b.Name))
	})
	return w, weight(weights.Bias), nil
}
