package gap

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
)

// A Miss is how a model fell short on a row.
type Miss struct {
	// Slope gives what a slot's value adds, for each unit, to the score that was too low.
	Slope func(slot int) float64
	Move  Move
}

// A Move returns a fill's new lean, and the push that it is to keep.
type Move func(Stance) (lean, push float64)

// A Stance is where a fill stands, in widths from the middle of its column.
type Stance struct {
	lean, own float64 // of the fill, and of the gap's own value
	push      float64 // what the last move left
	slope     float64 // what one width adds to the score that was too low
	rows      uint64  // that the model has seen
}

// stride returns the length of an ordinary step, which is more for a fill that is far out.
func (s Stance) stride() float64 { return 1.0/24 + float64(math.Abs(s.lean)/8) }

// ForClass returns the move after a row whose class leads its best rival by so many log-odds.
//
// Each row pushes by the chance that the model gave to its rival. If only mistakes pushed, the fill
// would end on the boundary itself. It moves only by what recent pushes add up to
// beyond chance, as a fill that wandered would spoil the weight of its column.
func ForClass(lead float64) Move {
	const memory, chance = 64, 5 // rows, and twice the usual sum of so many random pushes
	const settled = 256          // rows, before which the model's mistakes are its own, and say nothing of the fill
	return func(s Stance) (lean, push float64) {
		if s.rows < settled {
			return s.lean, 0
		}
		all := s.push - float64(s.push/memory) + math.Copysign(1/(1+kernel.Exp(kernel.Within(lead, 0, 30))), s.slope)
		push = kernel.Within(all, 0, chance)
		return kernel.Within(s.lean+float64(2*(all-push)*s.stride()), 0, mostLean), push
	}
}

// ForQuantity returns the move after an output that was off by so much. If the gap's own value
// would have given about the right output, it is a real quantity, and is read as itself from
// then on. Any other fill goes a quarter of the way to the right one, but by no more than
// a stride, and no further out than it may: a far fill multiplies the noise of its column's weight.
func ForQuantity(by float64) Move {
	const farthestReal = 1024 // widths, past which that noise alone could bear a value out
	return func(s Stance) (lean, push float64) {
		if part := (s.lean + by/s.slope) / s.own; part > 0.5 && part < 2 && math.Abs(s.own) < farthestReal {
			return s.own, 0
		}
		next := kernel.Within(s.lean+float64(by/s.slope/4), s.lean, s.stride())
		return kernel.Within(next, 0, max(math.Abs(s.lean), mostLean)), 0
	}
}

// Nudge is [List.Lean] for one row, which is a model's nth and has just been learned.
// It leaves a fill alone in a run of gaps, where it could drift while the bias made up
// for it. Unlike every other change it is made in place, so it cannot be undone.
func (l List) Nudge(x *feature.Row, n uint64, miss Miss, bulk Bulk) {
	for j, v := range x.Values {
		gaps := l.of(x.Slot(j))
		at := gaps.index(v)
		if at < 0 || gaps[at].isReal() {
			continue
		}
		gaps.noteRun(at, n, n)
		g := &gaps[at]
		middle, width := bulk(g.Slot)
		if slope := miss.Slope(g.Slot) * width; slope != 0 && g.RunStart == n {
			lean, push := miss.Move(Stance{(g.Fill - middle) / width, (g.Value - middle) / width, g.Push, slope, n})
			g.Push = push
			g.placeNear(lean, middle, width)
		}
	}
}
