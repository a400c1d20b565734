package weights

import "github.com/perceptron/perceptron/internal/journal"

// A grid is what a Dense and a blockStore share: one array with a place for every weight.
type grid struct {
	array            journal.Array
	shape, committed Shape
	planes           Planes
	toLag            int // from a value to its lag; 0 if there is none
}

func newGrid(s Shape, planes Planes, planeSize, size int) grid {
	return grid{journal.New(aligned(size)), s, s, planes, int(planes-ValueOnly) * planeSize}
}

func (g *grid) clone() grid { return grid{g.array.Clone(), g.shape, g.shape, g.planes, g.toLag} }

func (g *grid) cellAt(at int) Cell {
	if g.planes == ValueOnly {
		return Cell{Value: g.array.Data[at]}
	}
	return Cell{g.array.Data[at], g.array.Data[at+g.toLag]}
}

// anyAt reports whether any neuron's cell is not zero, given where the first lies and how far apart they are.
func (g *grid) anyAt(at, stride int) bool {
	for neuron := range g.shape.Neurons {
		if g.cellAt(at+neuron*stride) != (Cell{}) {
			return true
		}
	}
	return false
}

func (g *grid) setAt(at int, c Cell) {
	g.array.Data[at] = c.Value
	if g.planes == ValueAndLag {
		g.array.Data[at+g.toLag] = c.Lag
	}
}

func (g *grid) replaceAt(at int, c Cell) {
	g.array.Keep(at, 1)
	g.array.Keep(at+g.toLag, 1)
	g.setAt(at, c)
}

// ScaleLags implements [Store]. Runs of values and of lags take turns in the array.
func (g *grid) ScaleLags(factor float64) {
	for at := g.toLag; g.toLag > 0 && at+g.toLag <= len(g.array.Data); at += 2 * g.toLag {
		scale(g.array.Data[at:][:g.toLag], factor)
	}
}

func (g *grid) Shape() Shape { return g.shape }

func (g *grid) Planes() Planes { return g.planes }

func (g *grid) Finite() bool { return g.array.Finite() }

func (g *grid) Commit() {
	g.array.Commit()
	g.committed = g.shape
}

func (g *grid) Undo() {
	g.array.Undo()
	g.shape = g.committed
}

func (g *grid) Trim() { g.array.Trim() }

// Size returns how many numbers are stored.
func (g *grid) Size() int { return len(g.array.Data) }

// KeepAll readies the store for changes to any of its values, made from outside.
func (g *grid) KeepAll() { g.array.KeepAll() }
