// Package journal remembers what a change has overwritten, so that the change can be undone.
//
// To commit is to make the present state the one that an undo returns to.
package journal

import (
	"slices"

	"github.com/perceptron/perceptron/internal/simd"
)

// An Array is numbers that can be put back as they were at the last commit. It
// keeps old values piece by piece, so that a few changes cost little in a large
// array, until one copy of everything is the cheaper course.
type Array struct {
	// Data may be read freely. Call [Array.Keep] before writing to it.
	Data []float64

	committed []float64 // Data's memory and length at the last commit
	pieces    []piece
	old       []float64
	keptAll   bool
}

type piece struct{ at, n int }

// New returns a committed array that takes over data.
func New(data []float64) Array { return Array{Data: data, committed: data} }

// Clone returns a committed copy.
func (a *Array) Clone() Array { return New(slices.Clone(a.Data)) }

// Grow lengthens the array to n with zeros, unless it is as long already.
func (a *Array) Grow(n int) {
	if n > len(a.Data) {
		a.Data = append(a.Data, make([]float64, n-len(a.Data))...)
	}
}

// Keep records Data[at:at+n].
func (a *Array) Keep(at, n int) {
	if !a.keptAll {
		a.keep(at, n)
	}
}

// KeepAll records all of Data.
func (a *Array) KeepAll() { a.Keep(0, len(a.Data)) }

// KeepSlots records Data[first+slot*stride:][:n] for each slot.
func (a *Array) KeepSlots(first, stride int, slots []uint32, n int) {
	for i := 0; i < len(slots) && !a.keptAll; i++ {
		a.keep(first+int(slots[i])*stride, n)
	}
}

func (a *Array) keep(at, n int) {
	if 16*len(a.pieces)+2*(len(a.old)+n) > len(a.Data) {
		at, n, a.keptAll = 0, len(a.committed), true // what has grown since needs no keeping
	}
	a.pieces = append(a.pieces, piece{at, n})
	if n == 1 {
		a.old = append(a.old, a.Data[at])
	} else {
		a.old = append(a.old, a.Data[at:at+n]...)
	}
}

// Changed reports whether there is anything to undo.
func (a *Array) Changed() bool { return len(a.pieces) > 0 || len(a.Data) != len(a.committed) }

// Finite reports whether everything changed since the last commit is finite.
func (a *Array) Finite() bool {
	if a.keptAll {
		return simd.Finite(a.Data)
	}
	for _, p := range a.pieces {
		if !simd.Finite(a.Data[p.at : p.at+p.n]) {
			return false
		}
	}
	return true
}

// Commit forgets the old values.
func (a *Array) Commit() {
	a.committed, a.pieces, a.old, a.keptAll = a.Data, a.pieces[:0], a.old[:0], false
}

// Undo returns to the last commit, and lets go of any memory that growth took.
func (a *Array) Undo() {
	a.Data = a.committed
	for _, p := range slices.Backward(a.pieces) {
		rest := len(a.old) - p.n
		copy(a.Data[min(p.at, len(a.Data)):], a.old[rest:])
		a.old = a.old[:rest]
	}
	a.Commit()
}

// Trim frees the room that a long change needed. The array must be committed.
func (a *Array) Trim() {
	if cap(a.old) > 1<<14 {
		a.pieces, a.old = nil, nil
	}
}

// Moved takes the array for items of a size, and returns a committed one in which each
// is at the place that to gives. It leaves out items of zeros, and those given a place below 0.
func (a *Array) Moved(size int, to func(item int) int) Array {
	var moved Array
	for item := range len(a.Data) / size {
		numbers, at := a.Data[item*size:][:size], to(item)*size
		if at >= 0 && slices.ContainsFunc(numbers, func(v float64) bool { return v != 0 }) {
			moved.Grow(at + size)
			copy(moved.Data[at:], numbers)
		}
	}
	return New(moved.Data)
}
