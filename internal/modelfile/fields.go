package modelfile

import (
	"math"

	"github.com/perceptron/perceptron/internal/cell"
)

// The kinds of field.
const (
	Quantity = "quantity"
	Category = "category"
	Bag      = "bag"
	Ignored  = "ignored"
)

// MaxFields is the limit on the columns of records.
const MaxFields = 10_000

// A Field is a column of records. Unless it is ignored, its features are the
// quantity if it is one, then being missing, and then each of its values.
type Field struct {
	Name   Text   `json:"name"`
	Kind   string `json:"kind"`
	Values Texts  `json:"values,omitempty"`
	Median
}

// A Median follows the values of a quantity.
type Median struct {
	Usual float64 `json:"usual,omitempty"`
	Width float64 `json:"width,omitempty"`
	Count uint64  `json:"count,omitempty"`
}

func (f *Field) features() int {
	switch f.Kind {
	case Ignored:
		return 0
	case Quantity:
		return 2
	}
	return 1 + len(f.Values)
}

// Quantities returns the positions of the quantities among the fields' features.
func (f *Features) Quantities() (positions []int) {
	position := 0
	for i := range f.Fields {
		if f.Fields[i].Kind == Quantity {
			positions = append(positions, position)
		}
		position += f.Fields[i].features()
	}
	return positions
}

func checkFields(fields []Field) error {
	if len(fields) > MaxFields {
		return Invalid("there are over %d fields", MaxFields)
	}
	names := make(map[string]bool)
	for _, f := range fields {
		name, listed := cell.Fold(string(f.Name)), f.Kind == Category || f.Kind == Bag
		switch {
		case names[name]:
			return Invalid("field %.40q is repeated", f.Name)
		case !listed && f.Kind != Quantity && f.Kind != Ignored:
			return Invalid("field %.40q is of the unknown kind %.40q", f.Name, f.Kind)
		case !rising(f.Values) || !listed && len(f.Values) > 0:
			return Invalid("the values of field %.40q are out of order, repeated or out of place", f.Name)
		case math.Abs(f.Usual) > largest || f.Width < 0 || f.Width > largest || f.Count > mostSteps:
			return Invalid("field %.40q cannot describe any values", f.Name)
		}
		names[name] = true
	}
	return nil
}
