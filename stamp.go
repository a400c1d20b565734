package perceptron

import (
	"github.com/perceptron/perceptron/internal/cell"
	"github.com/perceptron/perceptron/internal/lineage"
	"github.com/perceptron/perceptron/internal/model"
)

// digestOfRows tells the rows of one call, which have the given classes, from those of another, by a few of them.
func digestOfRows[X Input](x []X, classes []uint16) lineage.Digest {
	d, n := lineage.Digest(len(x)), min(len(x), 8)
	for i := range n {
		row := i * (len(x) / n)
		d = digestOfRow(d, &x[row]).With(uint64(classes[row]))
	}
	return d
}

// digestOfUpdate is the digest of the row that an updater has admitted. A map is slow to
// go through, so a record that has a few quantities is known by those, after the first.
func digestOfUpdate[X Input](u *updater[X], x *X, m *model.Model) lineage.Digest {
	d, row := lineage.Digest(u.Classes[0]), &u.reader.X
	if _, isRecord := any(x).(*Record); isRecord && m.Lineage.Updates.Count > 0 && u.rows.Read(0, row) && row.Quantities > 2 {
		return d.WithValues(row.Values)
	}
	return digestOfRow(d, x)
}

// digestOfRow adds a row to a digest.
func digestOfRow[X Input](d lineage.Digest, x *X) lineage.Digest {
	switch row := any(x).(type) {
	case *[]float64:
		return d.WithValues(*row)
	case *[]float32:
		return d.WithValues32(*row)
	case *Sparse:
		return d.WithIndices(row.Indices).WithValues(row.Values)
	case *[]string:
		return d.WithTexts(*row...)
	}
	var sum lineage.Digest // which does not depend on the order of the keys
	for key, v := range *any(x).(*Record) {
		if kind, number, text := cell.Read(v); kind != cell.Missing {
			value := lineage.Digest(0).WithTexts(key, text).WithValue(number)
			if kind == cell.Names {
				cell.EachName(v, func(name string) { value = value.WithTexts(name) })
			}
			sum += value
		}
	}
	return d.With(uint64(sum))
}
