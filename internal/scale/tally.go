package scale

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Tally is the scale of a model that takes rows as they are. It only measures them.
type Tally struct {
	total, committed modelfile.Size
	bias             Bias
}

// NewTally returns a tally of no rows.
func NewTally(bias Bias) *Tally { return &Tally{bias: bias} }

// Observe implements [Scale].
func (t *Tally) Observe(rows feature.Rows, x *feature.Row, _ weights.Store) bool {
	addTo(&t.total, measure(rows, x))
	return !math.IsNaN(t.total.Squares)
}

func addTo(total *modelfile.Size, part modelfile.Size) {
	total.Rows += part.Rows
	total.NonZero += part.NonZero
	total.Squares += part.Squares
}

// measure tallies rows. A malformed one makes the squares NaN.
func measure(rows feature.Rows, x *feature.Row) (total modelfile.Size) {
	// Rows are summed in groups, and then the groups in order. The size of a
	// group decides the rounding, and so is part of every result that users pin.
	const group = 256
	n := rows.Len()
	if n <= group {
		return measureRange(rows, 0, n, x)
	}
	groups := make([]modelfile.Size, (n-1)/group+1)
	parallel.Over(len(groups), group*min(rows.Size()+16, 1<<16)).Each(func(lo, hi int) {
		var x feature.Row
		for g := lo; g < hi; g++ {
			groups[g] = measureRange(rows, g*group, g*group+min(group, n-g*group), &x)
		}
	})
	for _, part := range groups {
		addTo(&total, part)
	}
	return total
}

func measureRange(rows feature.Rows, lo, hi int, x *feature.Row) (total modelfile.Size) {
	for i := lo; i < hi; i++ {
		if !rows.Read(i, x) {
			return modelfile.Size{Squares: math.NaN()}
		}
		squares, nonZero := kernel.Measure(x.Values)
		addTo(&total, modelfile.Size{Rows: 1, NonZero: uint64(nonZero), Squares: squares})
	}
	return total
}

// Size implements [Scale].
func (t *Tally) Size() (squares, bias float64) {
	if t.total.Squares != 0 {
		squares = t.total.Squares / float64(t.total.Rows)
	}
	return squares, t.bias(&t.total)
}

// Direct implements [Scale].
func (t *Tally) Direct(x *feature.Row, d *Direction) { d.Along = &x.Entries }

// SizeOf implements [Scale].
func (t *Tally) SizeOf(d *Direction) float64 {
	squares, _ := kernel.Measure(d.Along.Values)
	return squares
}

// Spread implements [Scale].
func (t *Tally) Spread(int) float64 { return 1 }

// Save implements [Scale].
func (t *Tally) Save(to *modelfile.Training) {
	if t.total.Rows > 0 {
		to.Size = &t.total
	}
}

// Load implements [Scale].
func (t *Tally) Load(from *modelfile.Training) error {
	if from.Size != nil {
		t.total = *from.Size
	}
	return nil
}

// Clone implements [Scale].
func (t *Tally) Clone() Scale { return &Tally{t.total, t.total, t.bias} }

// Commit implements [Scale].
func (t *Tally) Commit() { t.committed = t.total }

// Undo implements [Scale].
func (t *Tally) Undo() { t.total = t.committed }
