package gap

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/modelfile"
)

// Lean moves each fill from the middle of its column towards the values whose rows
// are of the same classes as the gap's. So a gap that says something about the
// class goes on saying it. rows are admitted rows whose gaps have not been filled.
func (l *List) Lean(rows feature.Rows, classes []uint16, bulk Bulk) {
	if len(*l) == 0 || classes == nil {
		return
	}
	const mostRows = 4096
	sample := feature.SpreadOut(rows.Len(), min(rows.Len(), mostRows))
	columns := make(map[int][]sighting)
	var x feature.Row
	for _, i := range sample {
		rows.Read(i, &x)
		for j, v := range x.Values {
			if slot := x.Slot(j); len(l.of(slot)) > 0 {
				columns[slot] = append(columns[slot], sighting{v, classes[i]})
			}
		}
	}
	leaning, kinds := slices.Clone(*l), int(slices.Max(classes))+1
	for i, g := range leaning {
		middle, width := bulk(g.Slot)
		t := newTally(kinds)
		for _, s := range columns[g.Slot] {
			if _, isGap := l.Read(g.Slot, s.value); !isGap {
				t.addOther(s.class, kernel.Clamp((s.value-middle)/max(width, 0x1p-500), -kernel.Fence, kernel.Fence))
			} else if s.value == g.Value {
				t.addGap(s.class)
			}
		}
		if min(t.gaps, t.others) < fewestOthers/2 {
			continue
		}
		const plenty = 64 // rows: with fewer, a lack of evidence is no reason to undo a lean
		if lean := t.lean(); lean != 0 || t.gaps >= plenty {
			leaning[i].Lean, leaning[i].Fill = lean, middle+float64(lean*width)
		}
	}
	*l = leaning
}

// A sighting is a value, and the class of its row.
type sighting struct {
	value float64
	class uint16
}

// A tally compares the rows that have a gap with those that have another value, measured in widths.
type tally struct {
	classes                    []classTally
	gaps, others, sum, squares float64
}

type classTally struct{ gaps, others, sum float64 }

func newTally(classes int) *tally { return &tally{classes: make([]classTally, classes)} }

func (t *tally) addGap(class uint16) {
	t.classes[class].gaps++
	t.gaps++
}

func (t *tally) addOther(class uint16, v float64) {
	t.classes[class].others++
	t.classes[class].sum += v
	t.others, t.sum, t.squares = t.others+1, t.sum+v, t.squares+float64(v*v)
}

// lean returns the value at which a linear discriminant gives the classes about the
// shares that they have among the gap's rows. It is 0 if chance could explain those.
func (t *tally) lean() float64 {
	var between, pull, surprise, freedom float64
	mean := t.sum / t.others
	for _, c := range t.classes {
		if c.others+c.gaps == 0 {
			continue
		}
		share, offset := c.others/t.others, c.sum/max(c.others, 1)-mean
		excess := c.gaps/t.gaps - share
		between, pull = between+float64(share*offset*offset), pull+float64(excess*offset)
		surprise, freedom = surprise+excess*excess*t.gaps*t.others/(c.gaps+c.others), freedom+1 // Pearson's chi-squared
	}
	if between == 0 || surprise < freedom+float64(6*math.Sqrt(freedom)) {
		return 0
	}
	within := max(t.squares/t.others-float64(mean*mean)-between, 0)
	return kernel.Blur(kernel.Clamp(pull*within/between, -modelfile.MaxLean, modelfile.MaxLean))
}
