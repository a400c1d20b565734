package modelfile

import (
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/span"
)

// scaleV1 is how version 1 described dense rows.
type scaleV1 struct {
	Rows    uint64  `json:"rows"`
	Mean    Numbers `json:"mean"`
	Scatter Numbers `json:"scatter"` // the sum of squared distances from the mean
	Low     Numbers `json:"low"`
	High    Numbers `json:"high"`
}

// migrate brings a file up to the present version.
func (f *File) migrate() error {
	if f.Version < 3 && f.Model == Classifier {
		f.Training.Lineage.Unknown = len(f.Classes) > 0
	}
	if f.Version < 3 && f.Model == Tagger {
		f.migrateSpans()
	}
	return f.migrateScale()
}

// migrateSpans gives a Tagger the one rule that version 2 had: unless it had been
// shown one, a label that starts with "I-" never begins a span.
func (f *File) migrateSpans() {
	labels := make(Texts, len(f.Classes))
	for i, class := range f.Classes {
		_ = labels[i].UnmarshalJSON(class) // as a label that is not text marks no span
	}
	f.Spans = span.Unrecorded(labels, func(label string) bool { return !f.StrayInside && strings.HasPrefix(label, "I-") })
	f.StrayInside = false
}

func (f *File) migrateScale() error {
	old := f.Training.Scale
	if old == nil {
		return nil
	}
	if f.Version != 1 || f.Training.Columns != nil {
		return Invalid(`"scale" belongs to format version 1`)
	}
	if !haveLength(len(old.Mean), old.Scatter, old.Low, old.High) {
		return Invalid("the scale must describe %d columns", f.Columns)
	}
	f.Training.Columns, f.Training.Scale = old.columns(string(f.Options.Get("bias_padding")) == "true"), nil
	return nil
}

// columns takes a column's range for its width, which gives it the centre and
// the spread that it had. Further rows bring the width down to its true value.
func (s *scaleV1) columns(centred bool) *Columns {
	share := 1 / float64(s.Rows)
	c := &Columns{
		Rows: s.Rows, Median: s.Mean, Mean: s.Mean,
		Pace: slices.Repeat(Numbers{min(max(math.Sqrt(share), 1.0/64), 0.5)}, len(s.Mean)),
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
