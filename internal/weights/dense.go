package weights

import (
	"math"

	"github.com/perceptron/perceptron/internal/simd"
)

// Dense is a store for dense rows. A neuron's weights lie side by side, for long
// dot products: its padded values and padded bias, and then their lags.
type Dense struct {
	grid
	span     int       // the length of one plane of one neuron
	envelope []float64 // of several neurons; see [simd.Dots]
	edition  uint64    // changes whenever the weights do
	average  average
}

// NewDense returns a store with no neurons and no features.
func NewDense(planes Planes) *Dense { return newDense(Shape{}, planes) }

func newDense(s Shape, planes Planes) *Dense {
	span := simd.Pad(s.Features) + simd.Width
	return &Dense{grid: newGrid(s, planes, span, grouped(s.Neurons)*int(planes)*span), span: span}
}

func (d *Dense) stride() int { return d.span + d.toLag }
func (d *Dense) biasAt() int { return d.span - simd.Width }

func (d *Dense) at(neuron, slot int) int {
	if slot == Bias {
		slot = d.biasAt()
	}
	return neuron*d.stride() + slot
}

func (d *Dense) valuePlane(neuron int) []float64 { return d.array.Data[neuron*d.stride():][:d.span] }

func (d *Dense) lagPlane(neuron int) []float64 {
	return d.array.Data[neuron*d.stride()+d.span:][:d.toLag]
}

// Cell implements [Store].
func (d *Dense) Cell(neuron, slot int) Cell { return d.cellAt(d.at(neuron, slot)) }

// AppendEntries implements [Store].
func (d *Dense) AppendEntries(entries []Entry, slot int) []Entry {
	for neuron := range d.shape.Neurons {
		entries = append(entries, Entry{neuron, d.Cell(neuron, slot)})
	}
	return entries
}

// Used implements [Store].
func (d *Dense) Used(slot int) bool { return d.anyAt(d.at(0, slot), d.stride()) }

// Neuron returns a neuron as [simd.EstimateOne] takes it. The memory is the store's own.
func (d *Dense) Neuron(v View, neuron int) []float64 {
	if v == Running {
		return d.array.Data[neuron*d.stride():]
	}
	return d.averaged(v).data[neuron*d.span:]
}

// Vector returns a neuron's weights and its bias. The memory is the store's own.
func (d *Dense) Vector(v View, neuron int) (weights []float64, bias float64) {
	w := d.Neuron(v, neuron)
	return w[:d.shape.Features], w[d.biasAt()]
}

// neurons returns a view's neurons as [simd.Estimate] takes them.
func (d *Dense) neurons(v View) (data []float64, stride int, envelope []float64) {
	if v == Running {
		return d.array.Data, d.stride(), d.envelope
	}
	a := d.averaged(v)
	return a.data, d.span, a.envelope
}

// Estimate implements [Store].
func (d *Dense) Estimate(v View, x *simd.Entries, threshold float64, scores []float64) (doubt float64) {
	if len(scores) == 1 {
		scores[0], doubt = simd.EstimateOne(d.Neuron(v, 0), x.Values, x.Values, threshold)
		return doubt
	}
	data, stride, envelope := d.neurons(v)
	return simd.Estimate(scores, data, stride, envelope, x.Values, threshold)
}

// Exact implements [Store].
func (d *Dense) Exact(v View, x *simd.Entries, scores []float64) (finite bool) {
	data, stride, _ := d.neurons(v)
	k := 0
	for ; k+4 <= len(scores); k += 4 {
		scores[k], scores[k+1], scores[k+2], scores[k+3] = simd.Exact4(data[k*stride:], stride, x.Values)
	}
	for ; k < len(scores); k++ {
		scores[k] = simd.Exact(data[k*stride:], x.Values)
	}
	for k := range scores {
		scores[k] += data[k*stride+d.biasAt()]
	}
	return simd.Finite(scores)
}

// Add implements [Store].
func (d *Dense) Add(c *Change) {
	d.edition++
	for _, s := range c.Steps {
		at := s.Neuron * d.stride()
		d.array.Keep(at, d.stride())
		w := d.array.Data[at:][:d.stride()]
		simd.Step(w, w[d.span:], d.envelope, c.Direction.Values, s.Size, float64(s.Size*c.BiasInput), c.Age)
	}
}

// Set implements [Store].
func (d *Dense) Set(neuron, slot int, c Cell) { d.replaceAt(d.at(neuron, slot), c) }

// ScaleLags implements [Store].
func (d *Dense) ScaleLags(factor float64) {
	d.grid.ScaleLags(factor)
	d.edition++
}

// Grow implements [Store].
func (d *Dense) Grow(s Shape) Store {
	if s.Features != d.shape.Features || d.shape.Neurons < 2 {
		return d.Build(s, 0, func(set Setter) { Each(d, set) })
	}
	d.shape = s
	d.array.Grow(grouped(s.Neurons) * d.stride())
	d.edition++
	return d
}

// Build implements [Store].
func (d *Dense) Build(s Shape, _ int, fill func(set Setter)) Store {
	built := newDense(s, d.planes)
	fill(func(neuron, slot int, c Cell) { built.setAt(built.at(neuron, slot), c) })
	built.Refit()
	return built
}

// Clone implements [Store].
func (d *Dense) Clone() Store {
	c := &Dense{grid: d.clone(), span: d.span}
	c.Refit()
	return c
}

// Undo implements [Store].
func (d *Dense) Undo() {
	if d.array.Changed() || d.shape != d.committed {
		d.grid.Undo()
		d.Refit()
	}
}

// Refit implements [Store]. It brings the envelope and the average into line with the values.
func (d *Dense) Refit() {
	d.edition++
	d.envelope = d.envelope[:0]
	if d.shape.Neurons < 2 {
		return
	}
	d.envelope = append(d.envelope, make([]float64, d.span)...)
	for neuron := range d.shape.Neurons {
		for j, w := range d.valuePlane(neuron) {
			d.envelope[j] = max(d.envelope[j], math.Abs(w))
		}
	}
}

// KeepAll readies the store for changes to any of its values, made from outside.
func (d *Dense) KeepAll() {
	d.grid.KeepAll()
	d.edition++
}

// Expose points a sweep at the values, until the store next grows.
func (d *Dense) Expose(s *simd.Sweep) {
	s.Weights, s.Envelope, s.Stride = d.array.Data, d.envelope, d.stride()
}
