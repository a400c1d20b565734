package modelfile

import "slices"

// A Calibration turns scores into probabilities. Its zero value is none. Its lists are by
// class, and a change makes new ones, so that the old can be kept for an undo.
type Calibration struct {
	Sharpness float64 `json:"sharpness,omitempty"` // by which the scores are multiplied before their softmax
	Shifts    Numbers `json:"shifts,omitempty"`    // which are then added; or none
	Doubt     float64 `json:"doubt,omitempty"`     // the part of the probabilities that is spread evenly
	// Blank takes the place of those sums for a row that has no feature with a weight.
	// If BlankPredicts, it is that row's scores too, once divided by the sharpness.
	Blank         Numbers `json:"blank,omitempty"`
	BlankPredicts bool    `json:"blank_predicts,omitempty"`

	Newcomers int  `json:"newcomers,omitempty"` // how many classes, the last ones, have come since it was fitted
	Stale     bool `json:"stale,omitempty"`     // there was one, but training has gone on
}

// Outdated returns the calibration of a model whose scores no longer mean what they did.
func (c Calibration) Outdated() Calibration {
	if c.Sharpness > 0 {
		return Calibration{Stale: true}
	}
	return c
}

// WithoutBlank returns the calibration of a model that scores a blank row as it does any other.
func (c Calibration) WithoutBlank() Calibration {
	c.Blank, c.BlankPredicts = nil, false
	return c
}

// WithNewcomers returns the calibration of a model that has gone from so many classes
// to more. blank is what each new one gets in that list.
func (c Calibration) WithNewcomers(known, classes int, blank float64) Calibration {
	if c.Sharpness == 0 {
		return c
	}
	c.Newcomers += classes - known
	c.Shifts = append(slices.Clip(c.Shifts), make(Numbers, classes-len(c.Shifts))...)
	if len(c.Blank) > 0 {
		c.Blank = append(slices.Clip(c.Blank), slices.Repeat(Numbers{blank}, classes-known)...)
	}
	return c
}

// IsNewcomer reports whether a class has come since the calibration was fitted.
func (c *Calibration) IsNewcomer(class int) bool {
	return c.Newcomers > 0 && class >= len(c.Shifts)-c.Newcomers
}

// WithShift returns the calibration with another shift for a newcomer.
func (c Calibration) WithShift(class int, shift float64) Calibration {
	c.Shifts = slices.Clone(c.Shifts)
	c.Shifts[class] = shift + 0
	return c
}

func (f *File) checkCalibration() error {
	c, classes := f.Calibration, len(f.Classes)
	fits := func(list Numbers) bool {
		return len(list) == 0 || len(list) == classes && classes > 1 && within(-1e6, 1e6, list)
	}
	ok := c.Sharpness >= 0 && c.Doubt >= 0 && c.Doubt < 1 && fits(c.Shifts) && fits(c.Blank) &&
		c.Newcomers >= 0 && c.Newcomers <= len(c.Shifts) && (len(c.Blank) > 0 || !c.BlankPredicts)
	if c.Sharpness == 0 {
		ok = ok && c.Doubt == 0 && len(c.Shifts)+len(c.Blank) == 0
	}
	if c.Sharpness > 0 || c.Stale {
		ok = ok && classes > 0 && f.Model == Classifier && (c.Sharpness == 0 || !c.Stale)
	}
	if !ok {
		return Invalid(`"calibration" cannot be that of this model`)
	}
	return nil
}
