package neighbour

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// termsOf returns, for each slot, the weights that are not 0.
func termsOf(m *model.Model, v weights.View) [][]simd.Term {
	terms := make([][]simd.Term, m.Weights.Shape().Features)
	var all []simd.Term // so that they lie in order
	for slot := range terms {
		start := len(all)
		all = appendTerms(m, all, slot, v)
		terms[slot] = slices.Clip(all[start:])
	}
	return terms
}

// appendTerms appends a slot's weights that are not 0.
func appendTerms(m *model.Model, terms []simd.Term, slot int, v weights.View) []simd.Term {
	for _, e := range m.Weights.AppendEntries(nil, slot) {
		if w := e.In(v); w != 0 {
			terms = append(terms, simd.Term{Neuron: int64(e.Neuron), Weight: w})
		}
	}
	return terms
}

// A block is coded rows and their scores. Scoring a tile of them at a time gives
// the very bits that scoring each on its own does, in a fraction of the time.
type block struct {
	tiles  tiles
	scores []float64 // by tile, then by neuron, then by row
	stride int       // from one tile's scores to the next's
}

// blockSize returns how many coded rows take some milliseconds, and a few megabytes.
func blockSize(m *model.Model, rows *codedRows) int {
	kept := min(int(m.Encoder.Limit()), m.Encoder.Len()+rows.Len())
	size := min(1<<30/int64(rows.Near().Groups+2)/int64(kept+1), 1<<20/int64(m.Weights.Shape().Neurons), 1024)
	return int(max(size&^(2*simd.TileRows-1), 2*simd.TileRows))
}

// Score makes the listed rows the block, and scores them on all cores. It reports false if a row is bad.
func (b *block) Score(rows *codedRows, list []uint32, terms [][]simd.Term, neurons int) (ok bool) {
	near := rows.Near()
	near.Terms = terms
	if b.stride == 0 {
		b.tiles, b.stride = newTiles(near.Groups), neurons*simd.TileRows
	}
	b.tiles.Resize(len(list))
	b.scores = append(b.scores[:0], make([]float64, b.tiles.Count()*b.stride)...)
	var bad atomic.Bool
	parallel.Over(b.tiles.Count(), (near.Groups+4)*(min(len(terms), 1<<16)+64)).Each(func(lo, hi int) {
		var r feature.Row
		for i := lo * simd.TileRows; i < min(hi*simd.TileRows, len(list)); i++ {
			if code, ok := rows.Code(int(list[i]), &r); ok {
				b.tiles.Set(i, code)
			} else {
				bad.Store(true)
			}
		}
		for tile := lo; tile < hi; tile++ {
			near.Score(b.scores[tile*b.stride:], b.tiles.Tile(tile))
		}
	})
	return !bad.Load()
}

// Add adds to the scores of the rows from the given one on, and perhaps of a few before it.
func (b *block) Add(near *simd.Near, from int) {
	for tile := from / simd.TileRows; tile < b.tiles.Count(); tile++ {
		near.Score(b.scores[tile*b.stride:], b.tiles.Tile(tile))
	}
}

// ScoresOf sets the scores of one row, with the biases added last.
func (b *block) ScoresOf(i int, biases, scores []float64) {
	from := b.scores[i/simd.TileRows*b.stride+i%simd.TileRows:]
	for neuron := range scores {
		scores[neuron] = from[neuron*simd.TileRows] + biases[neuron]
	}
}

// Classify implements [learn.Space], block by block.
func (Space) Classify(ctx context.Context, m *model.Model, rows feature.Rows, list []uint32, found func(place, class int)) error {
	if list == nil {
		list = feature.UpTo(rows.Len())
	}
	if len(list) < simd.TileRows {
		return model.ClassifyOneByOne(ctx, m, rows, list, found)
	}
	var b block
	coded, terms, scores := rows.(*codedRows), termsOf(m, m.Clock.Shown()), weights.Scores(nil, m.Weights.Shape().Neurons)
	biases := m.Biases(m.Clock.Shown())
	for start, size := 0, blockSize(m, coded); start < len(list); start += size {
		part := list[start:min(start+size, len(list))]
		if !b.Score(coded, part, terms, len(scores)) || !simd.Finite(b.scores) {
			if err := model.ClassifyOneByOne(ctx, m, rows, part, func(int, int) {}); err != nil {
				return err
			}
		}
		for i := range part {
			b.ScoresOf(i, biases, scores)
			found(start+i, m.Winner(scores))
		}
		if err := fault.Stopped(ctx); err != nil {
			return err
		}
	}
	return nil
}
