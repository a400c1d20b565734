package gap

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
)

// A gap may say something of its row's target, and a far value that repeats may be no gap
// at all, but a price of 0 or a timeout. So a fill leans from the middle of its column to
// where it says what the gap does. A call of many rows works that out, and an Update nudges it.

// mostLean is how many widths a fill may lean, unless it is on its way to the gap's own value.
const mostLean = 3

// Targets is what a call's rows are to teach: classes, or else quantities.
type Targets struct {
	Classes    []uint16
	ClassCount int
	Quantities []float64
}

// Lean places the fills by the admitted rows of a Train, whose gaps have not been filled.
// The last of those rows is the model's nth.
func (l *List) Lean(rows feature.Rows, n uint64, targets Targets, bulk Bulk) {
	if len(*l) == 0 {
		return
	}
	*l = slices.Clone(*l)
	for slot, column := range l.sample(rows) {
		gaps := l.of(slot)
		middle, width := bulk(slot)
		own, others := make([][]int, len(gaps)), []sighting(nil)
		for _, s := range column {
			if at := gaps.index(s.value); at >= 0 {
				own[at] = append(own[at], s.row)
			} else {
				others = append(others, sighting{s.row, kernel.Clamp((s.value-middle)/max(width, 0x1p-500), -kernel.Fence, kernel.Fence)})
			}
		}
		for at := range gaps {
			if len(own[at]) > 0 && len(others) == 0 {
				gaps.noteRun(at, n+1-uint64(rows.Len()), n)
			}
			if min(len(own[at]), len(others)) < fewestOthers/2 {
				continue
			}
			const plenty = 64 // rows: with fewer, a lack of evidence is no reason to undo a lean
			if lean := targets.lean(own[at], others); lean != 0 || len(own[at]) >= plenty {
				gaps[at].placeNear(lean, middle, width)
			}
		}
	}
}

// A sighting is a value, and the number of its row.
type sighting struct {
	row   int
	value float64
}

// sample returns, for each slot that has a gap, its values in rows from all over a call.
func (l List) sample(rows feature.Rows) map[int][]sighting {
	const mostRows = 4096
	columns := make(map[int][]sighting)
	var x feature.Row
	for _, i := range feature.SpreadOut(rows.Len(), min(rows.Len(), mostRows)) {
		rows.Read(i, &x)
		for j, v := range x.Values {
			if slot := x.Slot(j); len(l.of(slot)) > 0 {
				columns[slot] = append(columns[slot], sighting{i, v})
			}
		}
	}
	return columns
}

// place puts the fill so many widths from the middle, or as near there as it may go.
func (g *Gap) place(lean, middle, width float64) {
	if width == 0 {
		return
	}
	own := (g.Value - middle) / width
	g.Lean = kernel.Blur(kernel.Clamp(lean, max(min(own, -mostLean), -0x1p500), min(max(own, mostLean), 0x1p500)))
	g.Fill = middle + float64(g.Lean*width)
}

// placeNear is place for an estimate. One that is half way to the gap's own value bears that out.
func (g *Gap) placeNear(lean, middle, width float64) {
	g.place(lean, middle, width)
	if math.Abs(g.Lean) > mostLean && 2*math.Abs(g.Fill-middle) > math.Abs(g.Value-middle) {
		g.Fill = g.Value
	}
}

// A Miss is how a model got a row wrong.
type Miss struct {
	// Slope gives what a slot's value adds, for each unit, to the score that was too low.
	Slope func(slot int) float64
	// By is how much too low that was, if the target is a quantity. For a class it is 0.
	By float64
}

// Nudge is [List.Lean] for one row, which is a model's nth and has just been learned.
// It leaves a fill alone in a run of gaps, where it could drift while the bias made up
// for it. Unlike every other change it is made in place, so it cannot be undone.
func (l List) Nudge(x *feature.Row, n uint64, miss Miss, bulk Bulk) {
	const step = 1.0 / 24 // widths
	for j, v := range x.Values {
		gaps := l.of(x.Slot(j))
		at := gaps.index(v)
		if at < 0 {
			continue
		}
		gaps.noteRun(at, n, n)
		g := &gaps[at]
		middle, width := bulk(g.Slot)
		slope := miss.Slope(g.Slot) * width
		if slope == 0 || g.RunStart < n {
			continue
		}
		lean := (g.Fill - middle) / width
		if miss.By == 0 {
			g.place(kernel.Clamp(lean+math.Copysign(step, slope), -mostLean, mostLean), middle, width)
		} else { // a quarter of the way, but by no leap
			g.place(kernel.Within(lean+miss.By/slope/4, lean, step+math.Abs(lean)/8), middle, width)
		}
	}
}
