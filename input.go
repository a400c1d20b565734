package perceptron

import (
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/record"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// Input is the kinds of row that a [Classifier] takes.
//
// A []float64 or []float32 is dense: every row has the same columns. A [Sparse]
// lists its non-zero columns. A []string is a bag of named features, such as
// words or "suffix=ing": each counts as a 1, and a repeat counts twice. Names and
// sparse indices may first appear at any time, and those never seen in training
// count for nothing in a prediction. A [Record] is a row of a table.
type Input interface {
	[]float64 | []float32 | Sparse | []string | Record
}

// A Record is a row of a table: values by the names of their columns, as
// [ReadCSV] or [encoding/json] gives them.
//
//   - A number of any Go type, or a json.Number, is a quantity.
//   - A string or a bool is a category, matched without regard to case or to the space around it.
//   - A list of strings is a bag of names.
//   - nil, NaN, an empty string or list, and an absent key are missing. Being missing is a
//     feature of its own, and a missing quantity counts as the usual value, about the median.
//
// A column's kind is fixed when it is first learned. Among categories a number
// counts as its text. Among quantities a string must read as a number, or as
// missing, such as "NA".
//
// A prediction ignores keys and categories that it does not know. But a row with
// none of the model's columns is an [ErrShape], and so is a key that differs from
// a column's name only in case.
//
// Where 95% of the 20 or more values that a Train call has for a column of text
// are all different, they are taken for names or ids, and are neither learned nor saved.
type Record map[string]any

// Sparse is a row that holds Values[i] in column Indices[i], and zero elsewhere.
// Entries count in the order given, and a repeated index is a further term.
// Memory follows the number of distinct indices and not the largest, so any
// 32-bit hash makes a good index.
type Sparse struct {
	Indices []uint32
	Values  []float64
}

// Label is the types that can name a class. A float must be a whole number.
type Label interface {
	~string | ~bool |
		~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// An input is all that a model needs to know about one of the types in Input.
type input struct {
	name    string // in a saved model
	noun    string // in messages
	refuses optionGroups
	encoder func(feature.Limit) feature.Encoder
	weights func(weights.Planes) weights.Store
	scale   func(scale.Bias) scale.Scale // nil for names, which have no size

	// quickDigest, unless it is nil, takes the place of AddTo in every Update but a model's first.
	quickDigest func(feature.Digest, feature.Rows) feature.Digest

	isDense       bool // Every row has every feature.
	mayBeText     bool // Its rows have values, but those may be the counts of words.
	epochsIfSmall int  // Unless it is 0, this is the default cap on epochs for under 10,000 rows.
}

var (
	float64Input = input{
		name: "float64", noun: "dense input", refuses: vocabularyOptions, isDense: true,
		encoder: func(feature.Limit) feature.Encoder { return feature.NewDense[float64](0) }, weights: denseWeights, scale: byColumn,
	}
	float32Input = input{
		name: "float32", noun: "dense input", refuses: vocabularyOptions, isDense: true,
		encoder: func(feature.Limit) feature.Encoder { return feature.NewDense[float32](0) }, weights: denseWeights, scale: byColumn,
	}
	sparseInput = input{
		name: "sparse", noun: "sparse input", refuses: kernelOptions, mayBeText: true,
		encoder: func(l feature.Limit) feature.Encoder { return feature.NewIndexed[Sparse](l) }, weights: weights.NewSparse, scale: scale.NewSparse,
	}
	namedInput = input{
		name: "named", noun: "named input", refuses: kernelOptions,
		encoder: func(l feature.Limit) feature.Encoder { return feature.NewNamed(l) }, weights: weights.NewSparse,
	}
	recordInput = input{
		name: "record", noun: "records", epochsIfSmall: 20, // as rarer categories come up only a few times
		encoder: func(l feature.Limit) feature.Encoder { return record.NewEncoder[Record](l) }, weights: weights.NewSparse, scale: record.NewScale,
		quickDigest: record.QuickDigest,
	}
)

// inputOf returns nil only for a type that has been added to Input and not here.
func inputOf[X Input]() *input {
	switch any((*X)(nil)).(type) {
	case *[]float64:
		return &float64Input
	case *[]float32:
		return &float32Input
	case *Sparse:
		return &sparseInput
	case *[]string:
		return &namedInput
	case *Record:
		return &recordInput
	}
	return nil
}

func denseWeights(p weights.Planes) weights.Store { return weights.NewDense(p) }
func byColumn(b scale.Bias) scale.Scale           { return scale.NewColumns(b) }

// A oneRow holds a copy of a row, so that the caller's may stay on the stack and
// a call need allocate nothing.
type oneRow[X Input] struct {
	row         [1]X
	input, rows feature.Rows // present the row, as the input's encoder and as the weights see it
}

// load copies a row. A function of its [input] could not: the compiler would take the row to escape.
func (o *oneRow[X]) load(x X) {
	switch row := any(&o.row[0]).(type) {
	case *[]float64:
		*row = append((*row)[:0], *any(&x).(*[]float64)...)
	case *[]float32:
		*row = append((*row)[:0], *any(&x).(*[]float32)...)
	case *Sparse:
		from := any(&x).(*Sparse)
		row.Indices, row.Values = append(row.Indices[:0], from.Indices...), append(row.Values[:0], from.Values...)
	case *[]string:
		*row = append((*row)[:0], *any(&x).(*[]string)...)
	case *Record:
		record.Hold(o.input, *any(&x).(*Record))
	}
}

// unload lets go of the caller's memory.
func (o *oneRow[X]) unload() {
	switch row := any(&o.row[0]).(type) {
	case *[]string:
		clear(*row)
	case *Record:
		record.Release(o.input)
	}
}
