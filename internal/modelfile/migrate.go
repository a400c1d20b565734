package modelfile

import (
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/sequence"
)

// scaleV1 is how version 1 described dense rows.
type scaleV1 struct {
	Rows    uint64        `json:"rows"`
	Mean    saved.Numbers `json:"mean"`
	Scatter saved.Numbers `json:"scatter"` // the sum of squared distances from the mean
	Low     saved.Numbers `json:"low"`
	High    saved.Numbers `json:"high"`
}

// migrate brings a file up to the present version.
func (f *File) migrate() error {
	switch isOld := f.Version < 3; {
	case isOld && f.Spans != nil:
		return saved.Invalid(`"spans" belongs to format version 3`)
	case isOld && f.Model == "Tagger":
		f.migrateSpans()
	case f.StrayInside:
		return saved.Invalid(`"stray_inside" is for a Tagger of version 2`)
	case isOld:
		f.Training.Lineage.Unknown = len(f.Classes) > 0
	}
	return f.migrateScale()
}

// migrateSpans gives a Tagger the one rule that version 2 had: unless it had been
// shown one, a label that starts with "I-" never begins a span.
func (f *File) migrateSpans() {
	labels := make(saved.Texts, len(f.Classes))
	for i, class := range f.Classes {
		_ = labels[i].UnmarshalJSON(class) // as a label that is not text marks no span
	}
	f.Spans = sequence.Unrecorded(labels, func(label string) bool { return !f.StrayInside && strings.HasPrefix(label, "I-") })
}

func (f *File) migrateScale() error {
	old := f.Training.Scale
	if old == nil {
		return nil
	}
	if f.Version != 1 || f.Training.Columns != nil {
		return saved.Invalid(`"scale" belongs to format version 1`)
	}
	if !saved.HaveLength(len(old.Mean), old.Scatter, old.Low, old.High) {
		return saved.Invalid("the scale must describe %d columns", f.Columns)
	}
	options, err := f.ReadOptions()
	f.Training.Columns, f.Training.Scale = old.columns(string(options["bias_padding"]) == "true"), nil
	return err
}

// columns takes a column's range for its width, which gives it the centre and
// the spread that it had. Further rows bring the width down to its true value.
func (s *scaleV1) columns(centred bool) *scale.SavedColumns {
	share := 1 / float64(s.Rows)
	c := &scale.SavedColumns{
		Rows: s.Rows, Median: s.Mean, Mean: s.Mean,
		Pace: slices.Repeat(saved.Numbers{min(max(math.Sqrt(share), 1.0/64), 0.5)}, len(s.Mean)),
	}
	for j, mean := range s.Mean {
		centre := 0.0
		if centred {
			centre = mean
		}
		width := max(s.High[j], centre) - min(s.Low[j], centre)
		if s.Low[j] > s.High[j] {
			width = -1 // to be refused
		}
		c.Width, c.Variance = append(c.Width, width), append(c.Variance, s.Scatter[j]*share)
	}
	c.Anchor = c.Width
	return c
}
