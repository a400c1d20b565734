package simd

import "encoding/binary"

// A tile is TileRows rows of bytes, in groups of eight columns: the first group
// of every row, then the second, and so on.
const (
	TileRows   = 32
	GroupBytes = 8 * TileRows
)

// A Term is a row's weight for one neuron.
type Term struct {
	Neuron int64
	Weight float64
}

// A Near compares the rows of one tile with others, each of which has terms.
type Near struct {
	Groups int     // of columns in a row; 1 or more
	Reach  float64 // the distance at which similarity ends: a whole number from 1 to 2⁴⁰
	Others []byte  // tiles; or one row of a tile, if it starts there
	Terms  [][]Term
}

// Score adds, for each other row in turn and each of its terms, the weight times
// its similarity to row i of the tile to scores[neuron*TileRows+i], exactly.
//
// At distance d, which is the sum of the bytes' absolute differences, similarity
// is (1 - d/Reach)¹⁶: nearly e^(-16d/Reach), for four multiplications.
func (n *Near) Score(scores []float64, tile []byte) { near(scores, tile, n, 1/n.Reach) }

func nearGo(scores []float64, tile []byte, n *Near, unit float64) {
	var similarities [TileRows]float64
	for j, terms := range n.Terms {
		if len(terms) == 0 {
			continue
		}
		var distances [TileRows]uint64
		distancesTo(&distances, tile, n.Others[j/TileRows*n.Groups*GroupBytes+j%TileRows*8:], n.Groups)
		for i, d := range distances {
			s := max(n.Reach-float64(int64(d)), 0) * unit
			s *= s
			s *= s
			s *= s
			similarities[i] = s * s
		}
		for _, t := range terms {
			sums := scores[t.Neuron*TileRows:][:TileRows]
			for i, s := range similarities {
				sums[i] += float64(t.Weight * s)
			}
		}
	}
}

// distancesGo adds the distance from a row, which lies in a tile, to each row of another tile.
// It takes eight bytes at a time, as four 16-bit lanes and then the other four.
func distancesGo(sums *[TileRows]uint64, tile, row []byte, groups int) {
	const ones, low = 0x0001000100010001, 0x00ff00ff00ff00ff
	apart := func(a, b uint64) uint64 {
		d := (a | ones<<8) - b
		below := ^d >> 8 & ones
		return (d^below*0xff)&low + below
	}
	for g := range groups {
		b, group := binary.LittleEndian.Uint64(row[g*GroupBytes:]), tile[g*GroupBytes:][:GroupBytes]
		for i := range sums {
			a := binary.LittleEndian.Uint64(group[8*i:])
			sums[i] += (apart(a&low, b&low) + apart(a>>8&low, b>>8&low)) * ones >> 48
		}
	}
}
