package perceptron

import (
	"io"
	"iter"
	"slices"

	"github.com/perceptron/perceptron/internal/svmlight"
)

// A Row is one line of an svmlight file.
type Row struct {
	X Sparse
	Y float64
}

// ReadSVMLight reads a whole file in the format of SVMlight and LIBSVM, where
// each line is a label and then index:value pairs:
//
//	+1 3:0.5 17:-2e3  # a comment
//
// Indices are kept as written, in their order and never shifted. Blank lines,
// comments, qid: and sid: fields and a byte order mark are skipped. A line that cannot be
// read gives [ErrFormat] with its number and the cause, and one longer than
// 64 MiB gives [ErrTooLarge]. An error from r is returned, wrapped.
func ReadSVMLight(r io.Reader) (x []Sparse, y []float64, err error) {
	var blocks []*svmlight.Block
	rows := 0
	for b, err := range svmlight.Blocks(r, true) {
		if err != nil {
			return nil, nil, err
		}
		blocks, rows = append(blocks, b), rows+len(b.Labels)
	}
	x, y = slices.Grow(x, rows), slices.Grow(y, rows)
	for _, b := range blocks {
		for i := range b.Labels {
			indices, values := b.Row(i)
			x = append(x, Sparse{indices, values})
		}
		y = append(y, b.Labels...)
	}
	return x, y, nil
}

// SVMLightRows is [ReadSVMLight] one row at a time, in constant memory. Each row
// is the caller's to keep. An error is the last thing yielded.
func SVMLightRows(r io.Reader) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for b, err := range svmlight.Blocks(r, false) {
			if err != nil {
				yield(Row{}, err)
				return
			}
			for i, label := range b.Labels {
				indices, values := b.Row(i) // copied below, so that a kept row pins no other
				if !yield(Row{Sparse{slices.Clone(indices), slices.Clone(values)}, label}, nil) {
					return
				}
			}
		}
	}
}
