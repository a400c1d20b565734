package modelfile

import (
	"cmp"
	"math"
	"slices"
)

// A Gap is a value of the feature at a position that stands for "not known".
type Gap struct {
	At int `json:"at"`
	Filling
}

// A Filling says to read Value as Fill, which lies Lean widths from the middle of its column.
type Filling struct {
	Value float64 `json:"value"`
	Fill  float64 `json:"fill"`
	Lean  float64 `json:"lean,omitempty"`
	Urge
	// The numbers of the first and the last row of the latest run that had this gap, and nothing but gaps for its feature.
	RunStart uint64 `json:"run_start,omitempty"`
	RunEnd   uint64 `json:"run_end,omitempty"`
}

// An Urge is what the latest rows that had a gap have said of its fill.
type Urge struct {
	Push float64 `json:"push,omitempty"` // which way it should move, and how hard
	// The class of the latest of them, and the log-loss of those that had it one after another.
	Class    uint16  `json:"class,omitempty"`
	Surprise float64 `json:"surprise,omitempty"`
}

// MaxGaps is the limit on the gaps of one feature.
const MaxGaps = 4

// Ends is what a model's first rows have shown of the feature at a position.
type Ends struct {
	At      int     `json:"at"`
	Numbers Numbers `json:"ends"`
}

// EndsSize is how many numbers that takes.
const EndsSize = 18

func compareGaps(a, b Gap) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Value, b.Value)) }

func (f *File) checkGaps() error {
	if len(f.Gaps)+len(f.Training.Opening) > 0 && f.Training.Columns == nil && f.Training.Magnitudes == nil {
		return Invalid(`there are "gaps" or an "opening", but the model has no scale`)
	}
	features, quantities := f.Len(), f.Quantities()
	isQuantity := func(at int) bool {
		_, listed := slices.BinarySearch(quantities, at)
		return at >= 0 && at < features && (f.Input != Record || listed)
	}
	for _, e := range f.Training.Opening {
		if !isQuantity(e.At) || len(e.Numbers) != EndsSize || !within(-largest, largest, e.Numbers) || !within(0, 1<<32, e.Numbers[EndsSize/2-1:]) {
			return Invalid(`"opening" cannot describe the feature at %d`, e.At)
		}
	}
	for i, g := range f.Gaps {
		switch {
		case !isQuantity(g.At):
			return Invalid("gap %d is not at a quantity", i)
		case i > 0 && compareGaps(f.Gaps[i-1], g) >= 0, i >= MaxGaps && f.Gaps[i-MaxGaps].At == g.At:
			return Invalid("gap %d is out of order, or one too many for its feature", i)
		case math.Abs(g.Fill) > largest || math.Abs(g.Lean) > largest:
			return Invalid("gap %d has a fill or a lean that is out of range", i)
		}
	}
	return nil
}
