package perceptron

import (
	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/lineage"
	"github.com/perceptron/perceptron/internal/model"
)

// glimpsed is how many rows of a call, and entries of a row, go into its digest.
const glimpsed = 8

// digestOfRows tells the rows of one call, which have the given classes, from those of another.
func digestOfRows[X Input](x []X, classes []uint16) lineage.Digest {
	d, n := lineage.Digest(len(x)), min(len(x), glimpsed)
	for i := range n {
		row := i * (len(x) / n)
		d = digestOfRow(d, &x[row]).With(uint64(classes[row]))
	}
	return d
}

// digestOfUpdate tells the row that an updater holds from another. A model's first is looked at
// closely. The rest are many, and a stamp depends on all those before it, so a glance will do.
func digestOfUpdate[X Input](u *updater[X], x *X, m *model.Model) lineage.Digest {
	d := lineage.Digest(u.Classes[0])
	if m.Lineage.Updates.Count == 0 {
		return digestOfRow(d, x)
	}
	if names, ok := any(x).(*[]string); ok && len(*names) > 0 {
		return d.With(uint64(len(*names))).WithText((*names)[len(*names)/2])
	}
	if row := &u.reader.X; u.rows.Read(0, row) && len(row.Values) > 0 {
		return d.With(uint64(len(row.Values))).WithValue(row.Values[0])
	}
	return d
}

// digestOfRow adds a row to a digest.
func digestOfRow[X Input](d lineage.Digest, x *X) lineage.Digest {
	switch row := any(x).(type) {
	case *[]float64:
		return withSome(d, *row, lineage.Digest.WithValue)
	case *[]float32:
		return withSome(d, *row, func(d lineage.Digest, v float32) lineage.Digest { return d.WithValue(float64(v)) })
	case *Sparse:
		d = withSome(d, row.Indices, func(d lineage.Digest, index uint32) lineage.Digest { return d.With(uint64(index)) })
		return withSome(d, row.Values, lineage.Digest.WithValue)
	case *[]string:
		return withSome(d, *row, lineage.Digest.WithText)
	}
	var sum lineage.Digest // which does not depend on the order of the keys
	for key, v := range *any(x).(*Record) {
		if kind, number, text := cell.Read(v); kind != cell.Missing {
			value := lineage.Digest(0).WithText(key).WithValue(number).WithText(text)
			if kind == cell.Names {
				cell.EachName(v, func(name string) { value = value.WithText(name) })
			}
			sum += value
		}
	}
	return d.With(uint64(sum))
}

// withSome adds a few entries from all along a list.
func withSome[T any](d lineage.Digest, list []T, with func(lineage.Digest, T) lineage.Digest) lineage.Digest {
	for i := 0; i < len(list); i += 1 + len(list)/glimpsed {
		d = with(d, list[i])
	}
	return d
}
