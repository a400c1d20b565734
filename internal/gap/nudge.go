package gap

import (
	"math"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Miss is how a model fell short on a row.
type Miss struct {
	// Slope gives what a slot's value adds, for each unit, to the score that was too low.
	Slope func(slot int) float64
	Move  Move
}

// A Move returns a fill's new lean, and what it is to remember for the next move.
type Move func(Stance) (lean float64, urge Urge)

// An Urge is what the latest rows that had a gap have said of its fill.
type Urge struct {
	Push float64 `json:"push,omitempty"` // which way it should move, and how hard
	// The class of the latest of them, and the log-loss of those that had it one after another.
	Class    uint16  `json:"class,omitempty"`
	Surprise float64 `json:"surprise,omitempty"`
}

// A Stance is where a fill stands, in widths from the middle of its column.
type Stance struct {
	lean, own float64 // of the fill, and of the gap's own value
	urge      Urge
	slope     float64 // what one width adds to the score that was too low
	rows      uint64  // that the model has seen
}

// stride returns the length of an ordinary step, which is more for a fill that is far out.
func (s Stance) stride() float64 { return 1.0/24 + float64(math.Abs(s.lean)/8) }

// A Showing is how a model did on a row of a class.
type Showing struct {
	Class  uint16
	Share  float64 // of all rows that have the class, or 1 if that is not known
	Lead   float64 // of the class over its best rival, in log-odds
	Weight float64 // of the row, from 0 to 1
}

// ForClass returns the move after a row of a class.
//
// Each row pushes by the chance that the model gave to its rival. If only mistakes pushed, the fill
// would end on the boundary itself. It moves only by what recent pushes add up to
// beyond chance, as a fill that wandered would spoil the weight of its column.
//
// That is too slow for a gap that marks one class, whose rivals may even push both ways. So when
// its rows have one class for longer than chance allows, the fill goes as far out as it
// may. It stays there until rows of other classes have pushed it half way back.
func ForClass(v Showing) Move {
	const (
		memory, chance = 64, 5 // rows, and twice the usual sum of so many random pushes
		settled        = 256   // rows, before which the model's mistakes are its own, and say nothing of the fill
		unlikely       = 14    // in log-loss, which is one chance in a million
	)
	oddsAgainst := simd.Exp(simd.Within(-v.Lead, 0, 30))
	return func(s Stance) (lean float64, urge Urge) {
		urge = s.urge
		urge.Push -= float64(urge.Push / memory)
		isFarOut, hasMark := math.Abs(s.lean) > mostLean/2, urge.Surprise >= unlikely
		switch {
		case hasMark && isFarOut && v.Class == urge.Class:
			return s.lean, urge
		case hasMark && isFarOut: // a row of another class leaves the mark, and only pushes
		case hasMark || v.Class != urge.Class:
			urge.Class, urge.Surprise = v.Class, 0
		default:
			urge.Surprise += simd.Log(min(1+oddsAgainst, 1/v.Share, math.E)) // by the kindest account, as the odds are rough
			if urge.Surprise >= unlikely {
				return math.Copysign(mostLean, s.slope), urge
			}
		}
		if s.rows < settled {
			return s.lean, urge
		}
		all := urge.Push + math.Copysign(v.Weight*oddsAgainst/(1+oddsAgainst), s.slope)
		urge.Push = simd.Within(all, 0, chance)
		return simd.Within(s.lean+float64(2*(all-urge.Push)*s.stride()), 0, mostLean), urge
	}
}

// ForQuantity returns the move after an output that was off by so much. If the gap's own value
// would have given about the right output, it is a real quantity, and is read as itself from
// then on. Any other fill goes a quarter of the way to the right one, but by no more than
// a stride, and no further out than it may: a far fill multiplies the noise of its column's weight.
func ForQuantity(by float64) Move {
	const farthestReal = 1024 // widths, past which that noise alone could bear a value out
	return func(s Stance) (lean float64, urge Urge) {
		if part := (s.lean + by/s.slope) / s.own; part > 0.5 && part < 2 && math.Abs(s.own) < farthestReal {
			return s.own, urge
		}
		next := simd.Within(s.lean+float64(by/s.slope/4), s.lean, s.stride())
		return simd.Within(next, 0, max(math.Abs(s.lean), mostLean)), urge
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
			lean, urge := miss.Move(Stance{(g.Fill - middle) / width, (g.Value - middle) / width, g.Urge, slope, n})
			g.Urge = urge
			g.place(lean, middle, width)
		}
	}
}
