package neighbour

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
)

// codedOnly stands for the base of rows that exist only as codes. Nothing but their number is ever asked of it.
type codedOnly struct {
	feature.Rows
	n int
}

func (c codedOnly) Len() int { return c.n }

// keptRows presents the kept rows themselves.
func (k *keeper) keptRows() *codedRows {
	rows := &codedRows{Rows: codedOnly{n: k.Len()}, keeper: k}
	for slot := range k.Len() {
		rows.codes = k.codes.Append(rows.codes, slot)
	}
	return rows
}

// student returns an encoder with the same codes and a limit of its own, and the kept rows as it
// presents them. Given their classes, it starts with rows that are typical of them.
func (k *keeper) student(limit feature.Limit, classes []uint16) (*keeper, *codedRows) {
	student, rows := &keeper{Plain: feature.Plain{Most: limit}, base: feature.NewDense[float64](0), kept: newKept(k.book)}, k.keptRows()
	rows.keeper = student
	if !limit.Allows(k.Len()) {
		student.keepTypical(rows.codes, classes)
	}
	return student, rows
}

// keepTypical keeps as many rows as the limit allows, each the mean of some of the given
// ones that are near each other and of one class. It is Lloyd's algorithm, from an even
// sample. Those rows lie along the boundaries, where a few of them would be a poor guide.
func (k *keeper) keepTypical(codes []byte, classes []uint16) {
	size, n := 8*k.book.Groups(), int(k.Most)
	byClass := feature.SpreadOut(len(classes), len(classes))
	slices.SortStableFunc(byClass, func(a, b int) int { return cmp.Compare(classes[a], classes[b]) })
	var centres []byte
	var centreClasses []uint16
	for i := range n {
		row := byClass[(2*int64(i)+1)*int64(len(classes))/int64(2*n)]
		centres, centreClasses = append(centres, codes[row*size:][:size]...), append(centreClasses, classes[row])
	}
	for round := 0; ; round++ {
		k.kept = newKept(k.book)
		for centre := range slices.Chunk(centres, size) {
			k.add(centre)
		}
		if round == 3 {
			return
		}
		sums, counts := make([]int, len(centres)), make([]int, n)
		for row, class := range classes {
			first, _ := slices.BinarySearch(centreClasses, class)
			end, _ := slices.BinarySearch(centreClasses, class+1)
			if first == end {
				continue
			}
			k.similarities(codes[row*size:][:size], &k.row)
			nearest := first + slices.Index(k.row.Values[first:end], slices.Max(k.row.Values[first:end]))
			counts[nearest]++
			for j, level := range codes[row*size:][:size] {
				sums[nearest*size+j] += int(level)
			}
		}
		for at, sum := range sums {
			if count := counts[at/size]; count > 0 {
				centres[at] = byte((sum + count/2) / count)
			}
		}
	}
}
