package scale

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/simd"
)

// Mixed is the scale of rows that start with quantities, which are standardised
// as dense columns are, and go on with indicators, which are left as they are.
type Mixed struct {
	columns    Columns
	indicators Tally
}

// NewMixed returns the scale of no rows.
func NewMixed(bias Bias) *Mixed { return &Mixed{*NewColumns(bias), *NewTally(bias)} }

// Observe implements [Scale].
func (m *Mixed) Observe(s *Survey) error {
	s.Rows.Read(0, &s.x)
	if err := m.columns.observe(s, s.x.Quantities, s.x.Slots[:s.x.Quantities]); err != nil {
		return err
	}
	return m.indicators.add(s, m)
}

func (*Mixed) measure(x *feature.Row) (squares float64, nonZero int) {
	n := len(x.Values) - x.Quantities
	return float64(n), n
}

// Rows implements [Scale].
func (m *Mixed) Rows() uint64 { return m.columns.rows }

// Size implements [Scale].
func (m *Mixed) Size() (squares, bias float64) {
	indicators, _ := m.indicators.Size()
	return m.columns.squares + indicators, m.columns.bias
}

// Direct implements [Scale].
func (m *Mixed) Direct(x *feature.Row, d *Direction) {
	n := x.Quantities
	values := slices.Grow(d.scaled.Values[:0], len(x.Values)+simd.Width)[:len(x.Values)]
	d.Shift, d.squares = 0, 0
	if n > 0 {
		d.Shift, d.squares = simd.Direction(values, x.Values[:n], m.columns.standards)
	}
	d.squares += float64(copy(values[n:], x.Values[n:]))
	d.Along, d.scaled.Slots, d.scaled.Values = &d.scaled, x.Slots, values
}

// SizeOf implements [Scale].
func (m *Mixed) SizeOf(d *Direction) float64 { return d.squares }

// Standard implements [Scale].
func (m *Mixed) Standard(slot int) (centre, spread float64) {
	if j, found := slices.BinarySearch(m.columns.slots, uint32(slot)); found {
		return m.columns.Standard(j)
	}
	return 0, 1
}

// column returns the column of the quantity in a slot.
func (m *Mixed) column(slot int) int {
	j, _ := slices.BinarySearch(m.columns.slots, uint32(slot))
	return j
}

// Bulk implements [Scale], for a quantity.
func (m *Mixed) Bulk(slot int) (middle, width float64) { return m.columns.Bulk(m.column(slot)) }

// Restart implements [Scale], for a quantity.
func (m *Mixed) Restart(slot int, middle, width float64) {
	m.columns.Restart(m.column(slot), middle, width)
}

// Describes implements [Scale]. The encoder saves every quantity in any case.
func (m *Mixed) Describes(int) bool { return false }

// Save implements [Scale].
func (m *Mixed) Save(to *modelfile.File, slots []uint32) {
	m.columns.Save(to, slots)
	m.indicators.Save(to, slots)
}

// Load implements [Scale].
func (m *Mixed) Load(from *modelfile.File, slotAt func(int) int) error {
	err := cmp.Or(m.columns.Load(from, slotAt), m.indicators.Load(from, slotAt))
	for _, position := range from.Quantities() {
		m.columns.slots = append(m.columns.slots, uint32(slotAt(position)))
	}
	return err
}

// Clone implements [Scale].
func (m *Mixed) Clone() Scale { return &Mixed{*m.columns.clone(), *m.indicators.clone()} }

// Commit implements [Scale].
func (m *Mixed) Commit() {
	m.columns.Commit()
	m.indicators.Commit()
}

// Undo implements [Scale].
func (m *Mixed) Undo() {
	m.columns.Undo()
	m.indicators.Undo()
}
