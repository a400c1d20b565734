package perceptron

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Feature is the weight that one class gives to one column or name.
type Feature struct {
	Index int    // the dense column, or the sparse index as int(index); -1 for a name
	Name  string // a name; or of a Record, such as "age", "sex=female" or "age missing"
	// Weight is in the units of the data. Strength is Weight times the feature's
	// spread if the model is scaled, and otherwise Weight: use it to compare features.
	Weight, Strength float64
}

// Weights returns the weights and the bias with which a class is scored, from
// the feature that speaks most for it to the one that speaks most against it.
// Unless the input is dense, features whose weight is 0 are left out.
func (c *Classifier[X, L]) Weights(class L) (w []Feature, bias float64, err error) {
	number, err := c.numberOf("Weights", class)
	if err != nil {
		return nil, 0, err
	}
	return c.weights(number), c.model.Weight(number, weights.Bias), nil
}

func (c *core[X, L]) weights(class int) (w []Feature) {
	m := c.model
	for slot := range m.Encoder.Len() {
		if weight := c.model.Weight(class, slot); weight != 0 || c.config.input.isDense {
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
	return w
}

// numberOf returns the number of a class, for a call that reads its weights.
func (c *Classifier[X, L]) numberOf(call string, class L) (int, error) {
	if err := c.checkTrained(); err != nil {
		return 0, err
	}
	number, ok := c.labels.Find(class)
	if err := c.config.checkLinear(call); err != nil || ok {
		return int(number), err
	}
	return 0, fmt.Errorf("%w: the classifier has no class %s", ErrTarget, label.Show(class))
}

// A Share is what one feature of a row adds to a class's score.
type Share struct {
	Index int    // as in a Feature
	Name  string // likewise
	Score float64
}

// Explain returns what each feature of one row adds to the score of a class,
// from the one that speaks most for it to the one that speaks most against it.
// With base, they add up to the score, to within rounding.
//
// The share of a number that the model centres is measured from its usual value,
// so an ordinary value has a small one. Features that the model does not know
// are left out, and one that is repeated is listed once.
func (c *Classifier[X, L]) Explain(x X, class L) (shares []Share, base float64, err error) {
	number, err := c.numberOf("Explain", class)
	if err != nil {
		return nil, 0, err
	}
	return c.explain(x, number)
}

func (c *core[X, L]) explain(x X, class int) (shares []Share, base float64, err error) {
	r := c.borrow(x)
	defer c.giveBack(r)
	if _, err := c.model.Scores(r.rows, 0, &r.Reader); err != nil {
		return nil, 0, err
	}
	base = c.model.Weight(class, weights.Bias)
	if c.model.Calibration.BlankPredicts && c.model.IsBlank(&r.X) {
		base = c.model.Unfold(r.Scores)[class]
	}
	listed := make(map[int]int) // by slot: the place of its share
	for i, value := range r.X.Values {
		slot := r.X.Slot(i)
		if place, ok := listed[slot]; ok {
			shares[place].Score += float64(c.model.Weight(class, slot) * value)
			continue
		}
		if r.X.Slots != nil {
			listed[slot] = len(shares)
		}
		index, name := c.model.Encoder.Feature(slot)
		usual := c.model.Usual(slot)
		shares = append(shares, Share{int(index), name, simd.PlainZero(c.model.Weight(class, slot) * (value - usual))})
		base += float64(c.model.Weight(class, slot) * usual)
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Score, a.Score) })
	return shares, base, nil
}
