package record

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/simd"
)

// mixedScale is the scale of encoded records. Their quantities are standardised as
// dense columns are, and their indicators are left as they are.
type mixedScale struct {
	*scale.Columns
	indicators *scale.Unscaled
}

// NewScale returns the scale of no rows.
func NewScale(bias scale.Bias) scale.Scale {
	return &mixedScale{scale.NewColumns(bias), scale.NewUnscaled(bias)}
}

func scaleOf(columns, indicators scale.Scale) *mixedScale {
	return &mixedScale{columns.(*scale.Columns), indicators.(*scale.Unscaled)}
}

func (s *mixedScale) Observe(survey *scale.Survey) error {
	x := &survey.Row
	survey.Rows.Read(0, x)
	if err := s.ObserveFirst(survey, x.Quantities, x.Slots[:x.Quantities]); err != nil {
		return err
	}
	return s.indicators.Add(survey, s)
}

// Measure implements [scale.Measurer], for a row's indicators.
func (*mixedScale) Measure(x *feature.Row) (squares float64, nonZero int) {
	n := len(x.Values) - x.Quantities
	return float64(n), n
}

func (s *mixedScale) Size() (squares, bias float64) {
	squares, bias = s.Columns.Size()
	indicators, _ := s.indicators.Size()
	return squares + indicators, bias
}

func (s *mixedScale) Direct(x *feature.Row, d *scale.Direction) {
	n := x.Quantities
	values := slices.Grow(d.Scratch.Values[:0], len(x.Values)+simd.Width)[:len(x.Values)]
	d.Shift, d.Squares = 0, 0
	if n > 0 {
		d.Shift, d.Squares = simd.Direction(values, x.Values[:n], s.Standards())
	}
	d.Squares += float64(copy(values[n:], x.Values[n:]))
	d.Along, d.Scratch.Slots, d.Scratch.Values = &d.Scratch, x.Slots, values
}

func (s *mixedScale) Save(to *scale.Saved, listed []uint32) {
	s.Columns.Save(to, listed)
	s.indicators.Save(to, listed)
}

func (s *mixedScale) Load(from *scale.Saved, rest scale.RestOfFile) error {
	return cmp.Or(s.Columns.Load(from, rest), s.indicators.Load(from, rest))
}

func (s *mixedScale) Merge(from []scale.Source, gathered feature.Encoder) (scale.Scale, []float64) {
	ofColumns, ofIndicators := slices.Clone(from), slices.Clone(from)
	for i, source := range from {
		own := source.Scale.(*mixedScale)
		ofColumns[i].Scale, ofIndicators[i].Scale = own.Columns, own.indicators
	}
	columns, centres := s.Columns.Merge(ofColumns, gathered)
	indicators, _ := s.indicators.Merge(ofIndicators, gathered)
	return scaleOf(columns, indicators), centres
}

func (s *mixedScale) Moved(moves feature.Moves) scale.Scale {
	return scaleOf(s.Columns.Moved(moves), s.indicators.Moved(moves))
}

func (s *mixedScale) Commit() {
	s.Columns.Commit()
	s.indicators.Commit()
}

func (s *mixedScale) Undo() {
	s.Columns.Undo()
	s.indicators.Undo()
}
