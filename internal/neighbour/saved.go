package neighbour

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/saved"
)

// savedKernel is a book, the kept rows and the lookout, in a file. Its columns are by rising position.
type savedKernel struct {
	Codes   []column     `json:"codes"`
	Reach   float64      `json:"reach"`
	Fitted  int          `json:"fitted"`         // how many rows the codes were made from
	Rows    []byte       `json:"rows,omitempty"` // a byte for each code, row after row
	Lookout savedLookout `json:"lookout,omitzero"`
}

type savedLookout struct {
	Rows      int           `json:"rows,omitempty"`
	Uncoded   int           `json:"uncoded,omitempty"`
	Fits      []byte        `json:"fits,omitempty"` // three bytes for each code
	Gathering bool          `json:"gathering,omitempty"`
	Gathered  []gatheredRow `json:"gathered,omitempty"`
}

// Save implements [feature.Encoder]. All of the base's features are saved too.
func (k *keeper) Save(to *feature.Saved, listed []uint32) {
	inputs := feature.Listing{Encoder: k.base, Slots: k.base.List(feature.All)}
	k.base.Save(to, inputs.Slots)
	if k.book == nil {
		return
	}
	positions, order, l := inputs.Positions(), feature.UpTo(len(k.book.Columns)), &k.lookout
	positionOf := func(j uint32) int { return positions.Of(k.book.Columns[j].Slot) }
	slices.SortFunc(order, func(a, b uint32) int { return positionOf(a) - positionOf(b) })

	f := savedKernel{Reach: k.book.Reach, Fitted: k.book.Rows, Lookout: savedLookout{Rows: l.rows, Uncoded: l.uncoded, Gathering: l.gathering}}
	for _, j := range order {
		f.Codes = append(f.Codes, column{positionOf(j), k.book.Columns[j].knots})
		if len(l.fits) > 0 {
			f.Lookout.Fits = append(f.Lookout.Fits, byte(l.fits[j].Beyond), l.fits[j].Low, l.fits[j].High)
		}
	}
	var code []byte
	for _, slot := range listed {
		code = k.codes.Append(code[:0], int(slot))
		for _, j := range order {
			f.Rows = append(f.Rows, code[j])
		}
	}
	for _, row := range l.gathered {
		row.Slots = feature.Keys(row.Slots, func(slot int) uint32 { return uint32(positions.Of(slot)) })
		f.Lookout.Gathered = append(f.Lookout.Gathered, row)
	}
	to.Kernel = saved.Write(f)
}

// Load implements [feature.Encoder], for a base whose slots are its positions.
func (k *keeper) Load(from *feature.Saved, rest feature.RestOfFile) (feature.Moves, error) {
	if from.Kernel == nil {
		return nil, saved.Invalid(`there must be a "kernel" if that option is on and the model has classes`)
	}
	isDense := from.Columns > 0
	f, err := saved.Read[savedKernel](from.Kernel)
	if err != nil {
		return nil, err
	}
	if _, err := k.base.Load(from, rest); err != nil {
		return nil, err
	}
	if err := cmp.Or(f.check(k.base.Len(), isDense, int(k.Most), rest), f.checkLookout(k.base.Len(), isDense, rest)); err != nil {
		return nil, err
	}
	from.Kernel, k.kept = nil, newKept(&book{f.Codes, f.Reach, f.Fitted})
	padded := make([]byte, 8*k.book.Groups())
	for row := range slices.Chunk(f.Rows, len(f.Codes)) {
		copy(padded, row)
		k.add(padded)
	}
	k.lookout = lookout{rows: f.Lookout.Rows, uncoded: f.Lookout.Uncoded, gathering: f.Lookout.Gathering, gathered: f.Lookout.Gathered}
	for b := range slices.Chunk(f.Lookout.Fits, 3) {
		k.lookout.fits = append(k.lookout.fits, fit{int(b[0]), b[1], b[2]})
	}
	return nil, nil
}

// check verifies the book and the rows, for a base that has so many features.
func (f *savedKernel) check(inputs int, isDense bool, mostRows int, rest feature.RestOfFile) error {
	previous := -1
	for _, c := range f.Codes {
		if c.Slot <= previous || c.Slot >= inputs || len(c.Values) == 0 || len(c.Levels) != len(c.Values) || !saved.Rising(c.Values) || !saved.Within(0, 255, c.Levels) {
			return saved.Invalid("the kernel's code for position %d is out of order or malformed", c.Slot)
		}
		previous = c.Slot
	}
	if len(f.Codes) == 0 || isDense && len(f.Codes) != inputs || len(f.Rows)%len(f.Codes) != 0 {
		return saved.Invalid("the kernel's codes do not fit its input or its rows")
	}
	switch rows := len(f.Rows) / len(f.Codes); {
	case f.Reach < 1 || f.Reach > 0x1p40 || f.Reach != math.Trunc(f.Reach) || f.Fitted < 1:
		return saved.Invalid(`the kernel's "reach" or "fitted" is out of range`)
	case rows > mostRows:
		return saved.Invalid(`the kernel has %d rows, but "max_rows" is %d`, rows, mostRows)
	case rows > 1<<16+4*rest.Weights: // as each takes a few dozen bytes of memory, however short it is here
		return saved.Invalid("the kernel has far more rows than weights")
	}
	return nil
}

func (f *savedKernel) checkLookout(inputs int, isDense bool, rest feature.RestOfFile) error {
	l := f.Lookout
	ok := l.Rows >= 0 && l.Uncoded >= 0 && l.Rows < 256 && l.Uncoded <= l.Rows && (len(l.Fits) == 0 || len(l.Fits) == 3*len(f.Codes))
	for _, row := range l.Gathered {
		if isDense {
			ok = ok && row.Slots == nil && len(row.Values) == inputs
		} else {
			ok = ok && len(row.Values) == len(row.Slots) && (len(row.Slots) == 0 || int64(slices.Max(row.Slots)) < int64(inputs))
		}
		ok = ok && int(row.Class) < rest.Classes
	}
	if !ok {
		return saved.Invalid(`the kernel's "lookout" does not fit its codes, its input or its classes`)
	}
	return nil
}
