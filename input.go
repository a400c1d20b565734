package perceptron

import (
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/rows"
)

// Input is the kinds of row that a [Classifier] takes.
//
// A []float64 or []float32 is dense: every row has the same columns. A [Sparse]
// lists its non-zero columns. A []string is a bag of named features, such as
// words or "suffix=ing": each counts as a 1, and a repeat counts twice. Names and
// sparse indices may first appear at any time, and those never seen in training
// count for nothing in a prediction.
type Input interface {
	[]float64 | []float32 | Sparse | []string
}

// Sparse is a row that holds Values[i] in column Indices[i], and zero elsewhere.
// Entries count in the order given, and a repeated index is a further term.
// Memory follows the number of distinct indices and not the largest, so any
// 32-bit hash makes a good index.
type Sparse struct {
	Indices []uint32
	Values  []float64
}

// An inputKind describes one of the types in Input.
type inputKind struct {
	name  string
	model modelKind
}

func kindOf[X Input]() inputKind {
	switch any((*X)(nil)).(type) {
	case *[]float64:
		return inputKind{modelfile.Float64, denseKind}
	case *[]float32:
		return inputKind{modelfile.Float32, denseKind}
	case *Sparse:
		return inputKind{modelfile.Sparse, sparseKind}
	default:
		return inputKind{modelfile.Named, sparseKind}
	}
}

func newSet[X Input](schema *rows.Schema, x []X) (set rows.Set) {
	switch x := any(x).(type) {
	case [][]float64:
		set = &rows.Dense[float64]{Schema: schema, X: x}
	case [][]float32:
		set = &rows.Dense[float32]{Schema: schema, X: x}
	case []Sparse:
		set = rows.Indexed(schema, x)
	case [][]string:
		set = &rows.Named{Schema: schema, X: x}
	}
	return set
}

// A single is a reusable set of one row. It holds a copy of the row, so that the
// caller's may stay on the stack and a call need allocate nothing.
type single[X Input] struct {
	row    [1]X
	class  [1]uint16
	target [1]float64
	reader fit.Reader
	work   fit.Job
}

func (s *single[X]) bind(schema *rows.Schema) {
	s.work = fit.Job{Rows: newSet(schema, s.row[:]), Classes: s.class[:], Targets: s.target[:]}
}

// load makes x the row.
func (s *single[X]) load(x X) rows.Set {
	switch row := any(&s.row[0]).(type) {
	case *[]float64:
		*row = append((*row)[:0], *any(&x).(*[]float64)...)
	case *[]float32:
		*row = append((*row)[:0], *any(&x).(*[]float32)...)
	case *Sparse:
		from := any(&x).(*Sparse)
		row.Indices, row.Values = append(row.Indices[:0], from.Indices...), append(row.Values[:0], from.Values...)
	case *[]string:
		*row = append((*row)[:0], *any(&x).(*[]string)...)
	}
	return s.work.Rows
}

// unload lets go of the caller's strings.
func (s *single[X]) unload() {
	if names, ok := any(&s.row[0]).(*[]string); ok {
		clear(*names)
	}
}

// job returns a job whose one row is x.
func (s *single[X]) job(x X, rate float64) *fit.Job {
	s.load(x)
	s.work.Rate = rate
	return &s.work
}
