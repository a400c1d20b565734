package modelfile

import "slices"

// A Calibration turns scores into probabilities. Its zero value is none. Its lists are by class.
type Calibration struct {
	Sharpness float64 `json:"sharpness,omitempty"` // by which the scores are multiplied before their softmax
	Shifts    Numbers `json:"shifts,omitempty"`    // which are then added; or none
	Doubt     float64 `json:"doubt,omitempty"`     // the part of the probabilities that is spread evenly
	// Blank takes the place of those sums for a row that has no feature with a weight.
	// If BlankPredicts, it is that row's scores too, once divided by the sharpness.
	Blank         Numbers `json:"blank,omitempty"`
	BlankPredicts bool    `json:"blank_predicts,omitempty"`

	Stale bool `json:"stale,omitempty"` // there was one, but training has gone on
}

// Clone returns a copy that shares nothing.
func (c Calibration) Clone() Calibration {
	c.Shifts, c.Blank = slices.Clone(c.Shifts), slices.Clone(c.Blank)
	return c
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

// WithClasses returns the calibration of a model that now has so many classes.
// blank is what each new one gets in that list. It changes none of the old numbers.
func (c Calibration) WithClasses(classes int, blank float64) Calibration {
	if c.Sharpness > 0 {
		c.Shifts = append(c.Shifts, make(Numbers, classes-len(c.Shifts))...)
	}
	for len(c.Blank) > 0 && len(c.Blank) < classes {
		c.Blank = append(c.Blank, blank)
	}
	return c
}

func (f *File) checkCalibration() error {
	c, classes := f.Calibration, len(f.Classes)
	fits := func(list Numbers) bool {
		return len(list) == 0 || len(list) == classes && classes > 1 && within(-1e6, 1e6, list)
	}
	ok := (c.Sharpness == 0 || within(0x1p-600, 0x1p600, Numbers{c.Sharpness})) && c.Doubt >= 0 && c.Doubt < 1 && fits(c.Shifts) && fits(c.Blank) &&
		(len(c.Blank) > 0 || !c.BlankPredicts)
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
