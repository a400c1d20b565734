package sequence

import "slices"

// A long sequence is learned in pieces. As one example it would take one huge step an
// epoch, in which every mistake is made by the same weights, and few of them would
// leave nothing to average. A piece is searched between the true labels of its
// neighbours, so that the links across a cut are learned too.

const (
	longestWhole = 48 // tokens
	longestPiece = 24
)

// pieces says where the pieces of some sequences lie among their tokens.
type pieces struct {
	Starts    []int    // of each piece, and then where the last ends
	Sequences []uint32 // that each piece is of
}

// cut finds the pieces of sequences, given where each starts and where the last ends.
func (p *pieces) cut(starts []int) {
	p.Starts, p.Sequences = slices.Grow(p.Starts[:0], len(starts)), slices.Grow(p.Sequences[:0], len(starts))
	for sequence, start := range starts[:len(starts)-1] {
		tokens, count := starts[sequence+1]-start, 1
		if tokens > longestWhole {
			count = (tokens + longestPiece - 1) / longestPiece
		}
		for i := range count {
			p.Starts, p.Sequences = append(p.Starts, start+int(int64(tokens)*int64(i)/int64(count))), append(p.Sequences, uint32(sequence))
		}
	}
	p.Starts = append(p.Starts, starts[len(starts)-1])
}

// goesOn reports whether a piece is of the same sequence as the one before it.
func (p *pieces) goesOn(piece int) bool {
	return piece > 0 && piece < len(p.Sequences) && p.Sequences[piece] == p.Sequences[piece-1]
}

// stretchOf returns the pieces from first to last, between the true labels of their neighbours.
func (b *Batch) stretchOf(first, last int) stretch {
	s := stretch{Start: b.Starts[first], End: b.Starts[last+1], Before: noLabel, After: noLabel}
	if b.goesOn(first) {
		s.Before = int(b.Labels[s.Start-1])
	}
	if b.goesOn(last + 1) {
		s.After = int(b.Labels[s.End])
	}
	return s
}
