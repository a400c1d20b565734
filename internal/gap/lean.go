package gap

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/simd"
)

// A gap may say something of its row's target, and a far value that repeats may be no gap
// at all, but a price of 0 or a timeout. So a fill leans from the middle of its column to
// where it says what the gap does. A call of many rows works that out, and an Update nudges it.

// mostLean is how many widths a fill may lean, unless it is on its way to the gap's own value.
const mostLean = 16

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
	sampled := feature.SpreadOut(rows.Len(), min(rows.Len(), 4096))
	for slot, column := range l.sample(rows, sampled) {
		gaps := l.of(slot)
		middle, width := bulk(slot)
		if middle == 0 { // as for a sparse feature that is often absent
			column = withZeros(column, sampled)
		}
		own, others := make([][]int, len(gaps)), []sighting(nil)
		for _, s := range column {
			if at := gaps.index(s.value); at >= 0 {
				own[at] = append(own[at], s.row)
			} else {
				others = append(others, sighting{s.row, simd.Clamp((s.value-middle)/max(width, 0x1p-500), -simd.Fence, simd.Fence)})
			}
		}
		mean, _ := moments(others, func(s sighting) float64 { return s.value })
		for at := range gaps {
			if len(own[at]) > 0 && len(others) == 0 {
				gaps.noteRun(at, n+1-uint64(rows.Len()), n)
			}
			const few, plenty = 8, 64 // rows: short of plenty, a lack of evidence is no reason to undo a lean
			if min(len(own[at]), len(others)) < few {
				continue
			}
			if lean := targets.lean(own[at], others); lean != 0 || len(own[at]) >= plenty {
				gaps[at].place(mean+lean, middle, width)
			}
		}
	}
}

// A sighting is a value, and the number of its row.
type sighting struct {
	row   int
	value float64
}

// sample returns, for each slot that has a gap, its values in the listed rows.
func (l List) sample(rows feature.Rows, sampled []int) map[int][]sighting {
	columns := make(map[int][]sighting)
	var x feature.Row
	for _, i := range sampled {
		rows.Read(i, &x)
		for j, v := range x.Values {
			if slot := x.Slot(j); l.Has(slot) {
				columns[slot] = append(columns[slot], sighting{i, v})
			}
		}
	}
	return columns
}

// withZeros adds a 0 for the sampled rows that a column lacks: for all of them, unless the column is rare.
func withZeros(column []sighting, sampled []int) []sighting {
	present := column
	for _, row := range sampled[:min(len(sampled), 16*len(column))] {
		if len(present) == 0 || present[0].row != row {
			column = append(column, sighting{row: row})
		}
		for len(present) > 0 && present[0].row == row {
			present = present[1:]
		}
	}
	return column
}

// place puts the fill so many widths from the middle, or as near there as it may go.
// A far one that comes half way to the gap's own value bears that out, and becomes it.
func (g *Gap) place(lean, middle, width float64) {
	if width != 0 {
		own := (g.Value - middle) / width
		g.Lean = simd.Blur(simd.Clamp(lean, max(min(own, -mostLean), -0x1p500), min(max(own, mostLean), 0x1p500)))
		g.Fill = middle + float64(g.Lean*width)
	}
	if math.Abs(g.Lean) > mostLean && 2*math.Abs(g.Fill-middle) > math.Abs(g.Value-middle) {
		g.Fill = g.Value
	}
}
