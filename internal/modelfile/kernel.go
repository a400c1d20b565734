package modelfile

import (
	"math"
	"slices"
)

// Kernel is how a kernel perceptron compares rows, and the rows that it keeps.
// Those are the features that its neurons have weights for.
type Kernel struct {
	Codes  []Code  `json:"codes"`
	Reach  float64 `json:"reach"`
	Fitted int     `json:"fitted"`         // how many rows the codes were made from
	Rows   []byte  `json:"rows,omitempty"` // a byte for each code, row after row

	Lookout Lookout `json:"lookout,omitzero"`
}

// A Lookout is how well the codes have suited the latest rows, and any rows that are held to renew them from.
type Lookout struct {
	Rows      int           `json:"rows,omitempty"`
	Uncoded   int           `json:"uncoded,omitempty"`
	Fits      []byte        `json:"fits,omitempty"` // three bytes for each code
	Gathering bool          `json:"gathering,omitempty"`
	Gathered  []GatheredRow `json:"gathered,omitempty"`
}

// A GatheredRow is the values of the input's features At some positions, or of all its columns.
type GatheredRow struct {
	Class      uint16   `json:"class"`
	At         []uint32 `json:"at,omitempty"`
	Values     Numbers  `json:"values"`
	Quantities int      `json:"quantities,omitempty"`
}

func (f *File) checkLookout() error {
	l, inputs := f.Kernel.Lookout, f.inputs()
	ok := l.Rows >= 0 && l.Uncoded >= 0 && l.Rows < 256 && l.Uncoded <= l.Rows && (len(l.Fits) == 0 || len(l.Fits) == 3*len(f.Kernel.Codes))
	for _, row := range l.Gathered {
		if f.dense() {
			ok = ok && row.At == nil && len(row.Values) == inputs
		} else {
			ok = ok && len(row.At) > 0 && len(row.Values) == len(row.At) && int64(slices.Max(row.At)) < int64(inputs)
		}
		ok = ok && int(row.Class) < len(f.Classes)
	}
	if !ok {
		return Invalid(`the kernel's "lookout" does not fit its codes, its input or its classes`)
	}
	return nil
}

// A Code turns the input's feature at a position into a byte.
type Code struct {
	At int `json:"at"`
	Knots
}

// Knots is rising values, and the level of each, from 0 to 255.
type Knots struct {
	Values Numbers `json:"values"`
	Levels Numbers `json:"levels"`
}

func (f *File) checkKernel(t Traits) error {
	k := f.Kernel
	if (k != nil) != (t.MaxRows > 0 && t.Neurons > 0) {
		return Invalid(`there must be a "kernel" if that option is on and the model has classes, and only then`)
	}
	if k == nil {
		return nil
	}
	inputs, previous := f.inputs(), -1
	for _, c := range k.Codes {
		if c.At <= previous || c.At >= inputs || len(c.Values) == 0 || len(c.Levels) != len(c.Values) || !rising(c.Values) || !within(0, 255, c.Levels) {
			return Invalid("the kernel's code for position %d is out of order or malformed", c.At)
		}
		previous = c.At
	}
	switch {
	case len(k.Codes) == 0 || f.dense() && len(k.Codes) != inputs || len(k.Rows)%len(k.Codes) != 0:
		return Invalid("the kernel's codes do not fit its input or its rows")
	case k.Reach < 1 || k.Reach > 0x1p40 || k.Reach != math.Trunc(k.Reach) || k.Fitted < 1:
		return Invalid(`the kernel's "reach" or "fitted" is out of range`)
	case f.Len() > t.MaxRows:
		return Invalid(`the kernel has %d rows, but "max_rows" is %d`, f.Len(), t.MaxRows)
	}
	// Each kept row takes a few dozen bytes of memory, however short it is here.
	listed := 0
	for _, n := range f.Neurons {
		listed += len(n.Weights)
	}
	if f.Len() > 1<<16+4*listed {
		return Invalid("the kernel has far more rows than weights")
	}
	return f.checkLookout()
}
