package scale

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/simd"
)

// Saved is a scale in a file. Each kind of scale writes its own keys.
type Saved struct {
	Size       *Size         `json:"size,omitempty"`
	Columns    *SavedColumns `json:"columns,omitempty"`
	Magnitudes *savedSparse  `json:"magnitudes,omitempty"`
}

// RestOfFile is what a scale needs to know of the file that it loads from. That is of a model that has taken steps.
type RestOfFile struct {
	Encoder feature.Encoder
	Slots   feature.Moves // by position
	// MayLackSize is for a model that need not measure rows that it does not scale.
	MayLackSize bool
}

// Unsuited returns the error for a file whose scale is missing, or is not that of its model.
func Unsuited() error {
	return saved.Invalid("there must be a scale that suits the input if scaling is on and the model has taken steps, and only then")
}

// suspects has what each feature remembers of its latest far values. Those past its end remember none.
type suspects []uint32

// with adds the suspect of the nth feature, counted from 0. Zeros at the end are left out.
func (s suspects) with(n int, suspect float64) suspects {
	if suspect == 0 {
		return s
	}
	return append(append(s, make(suspects, n-len(s))...), uint32(suspect))
}

// SavedColumns is a saved [Columns]. Each list is a field of [simd.Tracks], with a value for each column.
type SavedColumns struct {
	Rows     uint64        `json:"rows"`
	Median   saved.Numbers `json:"median,omitempty"`
	Width    saved.Numbers `json:"width,omitempty"`
	Pace     saved.Numbers `json:"pace,omitempty"`
	Mean     saved.Numbers `json:"mean,omitempty"`
	Variance saved.Numbers `json:"variance,omitempty"`
	Anchor   saved.Numbers `json:"anchor,omitempty"`
	Suspect  suspects      `json:"suspect,omitempty"`
}

// lists returns the lists in the order of statisticsOf.
func (c *SavedColumns) lists() [lasting]*saved.Numbers {
	return [...]*saved.Numbers{&c.Median, &c.Width, &c.Pace, &c.Mean, &c.Variance, &c.Anchor}
}

// Save implements [Scale].
func (c *Columns) Save(to *Saved, _ []uint32) {
	if c.rows == 0 {
		return
	}
	f := &SavedColumns{Rows: c.rows}
	for j := range c.width {
		for k, list := range f.lists() {
			*list = append(*list, *statisticsOf(c.tracks, j)[k])
		}
		f.Suspect = f.Suspect.with(j, c.suspects[j])
	}
	to.Columns = f
}

// Load implements [Scale].
func (c *Columns) Load(from *Saved, rest RestOfFile) error {
	f := from.Columns
	if f == nil {
		return Unsuited()
	}
	from.Columns, c.statistics = nil, statisticsFor(rest.Encoder)
	if !saved.HaveLength(c.width, f.Median, f.Width, f.Pace, f.Mean, f.Variance, f.Anchor) || len(f.Suspect) > c.width {
		return saved.Invalid("the scale must describe %d columns", c.width)
	}
	c.settle(f.Rows, func(j, k int) float64 { return (*f.lists()[k])[j] })
	for j, suspect := range f.Suspect {
		c.suspects[j] = float64(suspect)
	}
	const largest = saved.Largest
	if f.Rows == 0 || f.Rows > saved.MostRows || !saved.Within(0, 0.5, f.Pace) || !saved.Within(0, largest, f.Width, f.Anchor) ||
		!saved.Within(-largest, largest, f.Median, f.Mean) || !saved.Within(0, largest*largest*4, f.Variance) || !simd.IsFinite(c.squares) {
		return saved.Invalid("the scale cannot describe any rows")
	}
	return nil
}

// savedSparse is a saved sparse scale, but for its size. Each list is a field of a profile, with a value for each feature in At.
type savedSparse struct {
	Common    float64       `json:"common"`
	At        []uint32      `json:"at,omitempty"`
	Count     saved.Numbers `json:"count,omitempty"`
	Magnitude saved.Numbers `json:"magnitude,omitempty"`
	Median    saved.Numbers `json:"median,omitempty"`
	Width     saved.Numbers `json:"width,omitempty"`
	Anchor    saved.Numbers `json:"anchor,omitempty"`
	Suspect   suspects      `json:"suspect,omitempty"`
}

func (s *savedSparse) lists() [suspect]*saved.Numbers {
	return [...]*saved.Numbers{count: &s.Count, magnitude: &s.Magnitude, median: &s.Median, width: &s.Width, anchor: &s.Anchor}
}

func (s *sparse) Save(to *Saved, listed []uint32) {
	s.Unscaled.Save(to, listed)
	if s.total.Rows == 0 {
		return
	}
	f := &savedSparse{Common: s.common}
	for position, slot := range listed {
		if r := s.profile(slot); r != nil {
			f.Suspect = f.Suspect.with(len(f.At), r[suspect])
			f.At = append(f.At, uint32(position))
			for field, list := range f.lists() {
				*list = append(*list, r[field])
			}
		}
	}
	to.Magnitudes = f
}

func (s *sparse) Load(from *Saved, rest RestOfFile) error {
	const largest = saved.Largest
	f := from.Magnitudes
	from.Magnitudes = nil
	switch {
	case f == nil:
		return Unsuited()
	case !saved.HaveLength(len(f.At), f.Count, f.Magnitude, f.Median, f.Width, f.Anchor), len(f.Suspect) > len(f.At),
		!saved.ArePositions(f.At, rest.Slots.Count(rest.Encoder)):
		return saved.Invalid(`"magnitudes" must have lists of one length, for positions that are in order and in range`)
	case !saved.Within(0, largest, f.Width, saved.Numbers{f.Common}), !saved.Within(0x1p-500, largest, f.Magnitude),
		!saved.Within(0x1p-600, largest, f.Anchor), !saved.Within(1, saved.MostRows, f.Count), !saved.Within(-largest, largest, f.Median):
		return saved.Invalid(`"magnitudes" cannot describe any rows`)
	}
	for i, position := range f.At {
		r := s.place(rest.Slots.Of(int(position)))
		for field, list := range f.lists() {
			r[field] = (*list)[i]
		}
		if i < len(f.Suspect) {
			r[suspect] = float64(f.Suspect[i])
		}
	}
	err := s.Unscaled.Load(from, rest)
	s.common, s.rows = f.Common, float64(s.total.Rows)
	return err
}

// Save implements [Scale].
func (u *Unscaled) Save(to *Saved, _ []uint32) {
	if u.total.Rows > 0 {
		to.Size = &u.total
	}
}

// Load implements [Scale].
func (u *Unscaled) Load(from *Saved, rest RestOfFile) error {
	switch size := from.Size; {
	case size == nil && rest.MayLackSize:
	case size == nil:
		return saved.Invalid(`"size" is missing`)
	case size.Rows == 0 || max(size.Rows, size.NonZero) > saved.MostRows || size.Squares < 0 || size.Squares > 0 && size.NonZero == 0:
		return saved.Invalid(`"size" cannot describe this model's rows`)
	default:
		u.total, from.Size = *size, nil
	}
	return nil
}
