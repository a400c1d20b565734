package layer

import (
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
)

// A journal records values before they change. It notes them piece by piece,
// so that a few rows cost little on a large model, until one copy of everything
// is the cheaper course.
type journal struct {
	pieces []piece
	old    []float64
	whole  bool // the last piece is all the data
}

type piece struct{ at, n int }

// keep records data[at:at+n].
func (j *journal) keep(data []float64, at, n int) {
	if j.whole {
		return
	}
	if 16*len(j.pieces)+2*(len(j.old)+n) > len(data) {
		at, n, j.whole = 0, len(data), true
	}
	j.pieces = append(j.pieces, piece{at, n})
	if n == 1 {
		j.old = append(j.old, data[at])
	} else {
		j.old = append(j.old, data[at:at+n]...)
	}
}

// Finite reports whether everything changed since the last commit is finite.
func (l *Layer) Finite() bool {
	if l.journal.whole {
		return kernel.Finite(l.data)
	}
	for _, p := range l.journal.pieces {
		if !kernel.Finite(l.data[p.at : p.at+p.n]) {
			return false
		}
	}
	return true
}

// Commit makes the present state the one that [Layer.Undo] returns to.
func (l *Layer) Commit() {
	l.committed = l.grid
	l.journal = journal{pieces: l.journal.pieces[:0], old: l.journal.old[:0]}
}

// Undo returns to the last commit.
func (l *Layer) Undo() {
	j := &l.journal
	if len(j.pieces) == 0 && l.steps == l.committed.steps &&
		l.neurons == l.committed.neurons && l.features == l.committed.features {
		return
	}
	for _, p := range slices.Backward(j.pieces) {
		rest := len(j.old) - p.n
		copy(l.data[p.at:], j.old[rest:])
		j.old = j.old[:rest]
	}
	l.grid = l.committed
	l.refit()
	l.Commit()
}

// Trim frees the memory that a long call left in the journal, which must be empty.
func (l *Layer) Trim() {
	if cap(l.journal.old) > 1<<14 {
		l.journal = journal{}
	}
}
