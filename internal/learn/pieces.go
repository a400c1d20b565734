package learn

import (
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/span"
)

// A long sequence is learned in pieces. As one example it would take one huge step an
// epoch, in which every mistake is made by the same weights, and few of them would
// leave nothing to average. A piece is searched between the true labels of its
// neighbours, so that the links across a cut are learned too.

const (
	longestWhole = 48 // tokens
	longestPiece = 24
)

// Pieces says where the pieces of some sequences lie among their tokens.
type Pieces struct {
	Starts    []int    // of each piece, and then where the last ends
	Sequences []uint32 // that each piece is of
}

// Cut returns the pieces of sequences, given where each starts and where the last ends.
func Cut(starts []int) Pieces {
	p := Pieces{make([]int, 0, len(starts)), make([]uint32, 0, len(starts)-1)}
	for sequence, start := range starts[:len(starts)-1] {
		tokens, pieces := starts[sequence+1]-start, 1
		if tokens > longestWhole {
			pieces = (tokens + longestPiece - 1) / longestPiece
		}
		for i := range pieces {
			p.Starts, p.Sequences = append(p.Starts, start+int(int64(tokens)*int64(i)/int64(pieces))), append(p.Sequences, uint32(sequence))
		}
	}
	p.Starts = append(p.Starts, starts[len(starts)-1])
	return p
}

// goesOn reports whether a piece is of the same sequence as the one before it.
func (p *Pieces) goesOn(piece int) bool {
	return piece > 0 && piece < len(p.Sequences) && p.Sequences[piece] == p.Sequences[piece-1]
}

// stretch returns the pieces from first to last, between the true labels of their neighbours.
func (q *Sequence) stretch(first, last int) model.Stretch {
	s := model.Stretch{Start: q.Starts[first], End: q.Starts[last+1], Before: span.None, After: span.None}
	if q.goesOn(first) {
		s.Before = int(q.Labels[s.Start-1])
	}
	if q.goesOn(last + 1) {
		s.After = int(q.Labels[s.End])
	}
	return s
}
