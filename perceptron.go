package perceptron

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/rows"
)

// A Perceptron is one neuron: a weight for each input, a bias, a threshold and
// an activation. At its defaults it is the textbook perceptron, bit for bit.
//
// Build one with [New], or load one into a zero value. Any number of goroutines
// may read it at once; Train, Update and UnmarshalJSON need it alone.
type Perceptron struct {
	core *core[[]float64]
}

// New returns a perceptron that takes rows of the given number of inputs. Do not
// count the bias: the perceptron adds that itself, unless [WithBiasPadding] is off.
func New(inputs int, opts ...Option) (*Perceptron, error) {
	if inputs < 1 {
		return nil, fmt.Errorf("%w: a perceptron needs 1 or more inputs, got %d", ErrShape, inputs)
	}
	c, err := newConfig(perceptronKind, opts)
	if err != nil {
		return nil, err
	}
	start := c.start
	switch {
	case start == nil:
	case len(start) != inputs+1:
		return nil, fmt.Errorf("%w: WithWeights has %d weights for %d inputs (%w)", ErrOption, len(start)-1, inputs, ErrShape)
	case start[inputs] != 0 && !c.padded:
		return nil, fmt.Errorf("%w: WithWeights has a bias of %v, but bias padding is off", ErrOption, start[inputs])
	}
	m := fit.New(c.spec())
	if err := m.Layer.Grow(1, inputs); err != nil {
		return nil, err
	}
	if c.randomStart {
		start = randomStart(inputs, c.padded, c.seed)
	}
	m.Layer.Load(0, func(set func(neuron, feature int, c layer.Cell)) {
		for i, w := range start {
			if i == inputs {
				i = layer.Bias
			}
			set(0, i, layer.Cell{Running: w})
		}
	})
	c.start = nil
	return &Perceptron{newCore[[]float64](c, m, rows.Schema{Width: inputs})}, nil
}

// randomStart draws weights and then, if padded, a bias. The last bit of a draw
// can differ between CPUs, and rounding it to float32 hides that.
func randomStart(inputs int, padded bool, seed uint64) []float64 {
	if padded {
		inputs++
	}
	random := rand.New(rand.NewPCG(seed, math.MaxUint64-1))
	start := make([]float64, inputs)
	for i := range start {
		start[i] = float64(float32(random.NormFloat64()))
	}
	return start
}

func (p *Perceptron) empty() bool { return p == nil || p.core == nil }

// Predict returns the output for one row. It allocates nothing.
func (p *Perceptron) Predict(x []float64) (float64, error) {
	if p.empty() {
		return 0, errNoModel
	}
	z, err := p.excess(0, x, x)
	if err != nil {
		return 0, err
	}
	return p.activate(0, z)
}

// PredictBatch returns the output for each row. It uses several cores if the
// rows are many.
func (p *Perceptron) PredictBatch(x [][]float64) ([]float64, error) {
	if p.empty() {
		return nil, errNoModel
	}
	outputs, custom := make([]float64, len(x)), p.core.custom != nil
	ahead := 1 + 768/p.core.schema.Width // rows: a few kilobytes
	err := parallel.Over(len(x), p.core.schema.Width).Try(func(lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			outputs[i], err = p.excess(i, x[i], x[min(i+ahead, hi-1)])
			if err == nil && !custom {
				outputs[i], err = p.activate(i, outputs[i])
			}
		}
		return err
	})
	for i := 0; custom && i < len(x) && err == nil; i++ { // on the caller's goroutine
		outputs[i], err = p.activate(i, outputs[i])
	}
	if err != nil {
		return nil, err
	}
	return outputs, nil
}

// excess returns a row's score less the threshold, to within rounding and with
// the exact sign. It prefetches the row ahead.
func (p *Perceptron) excess(row int, x, ahead []float64) (float64, error) {
	m := p.core.model
	if len(x) == p.core.schema.Width {
		score, doubt := m.Layer.EstimateOne(x, ahead, m.Threshold)
		if z := score - m.Threshold; math.Abs(z) > doubt {
			return z, nil
		}
	}
	score, err := p.score(row, x)
	return score - m.Threshold, err
}

func (p *Perceptron) activate(row int, z float64) (float64, error) {
	m := p.core.model
	if m.Smooth == nil {
		return m.Fire(z), nil
	}
	output := m.Smooth(z)
	if !kernel.IsFinite(output) {
		return 0, fit.BadOutput(row, z, output)
	}
	return output, nil
}

// Score returns w·x + bias, with each product rounded and added from left to
// right, and the bias last. The threshold is not subtracted.
func (p *Perceptron) Score(x []float64) (float64, error) {
	if p.empty() {
		return 0, errNoModel
	}
	return p.score(0, x)
}

func (p *Perceptron) score(row int, x []float64) (float64, error) {
	if len(x) == p.core.schema.Width {
		if score := p.core.model.Layer.ExactOne(x); kernel.IsFinite(score) {
			return score, nil
		}
	}
	return 0, fit.Overflow(row, rows.CheckDense(row, x, p.core.schema.Width))
}

// Weights returns a copy of the weights that predict, one for each input, in the
// units of the data. With averaging they are the average.
func (p *Perceptron) Weights() []float64 {
	if p.empty() {
		return nil
	}
	weights, _ := p.core.model.Layer.Vector()
	return slices.Clone(weights)
}

// Bias returns the bias that predicts. It is 0 without bias padding.
func (p *Perceptron) Bias() float64 {
	if p.empty() {
		return 0
	}
	return p.core.model.Layer.Weight(0, layer.Bias)
}

// Threshold returns the threshold.
func (p *Perceptron) Threshold() float64 {
	if p.empty() {
		return 0
	}
	return p.core.threshold
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (p *Perceptron) Clone() *Perceptron {
	if p.empty() {
		return new(Perceptron)
	}
	return &Perceptron{newCore[[]float64](p.core.config, p.core.model.Clone(nil), p.core.schema)}
}

// String describes the perceptron on one line, with at most its first eight weights.
func (p *Perceptron) String() string {
	if p.empty() {
		return "Perceptron(empty)"
	}
	weights, bias := p.core.model.Layer.Vector()
	const most = 8
	list := fmt.Sprintf("%.6g", weights[:min(len(weights), most)])
	if len(weights) > most {
		list += fmt.Sprintf(" and %d more", len(weights)-most)
	}
	return fmt.Sprintf("Perceptron(%s, weights %s, bias %.6g, threshold %.6g)",
		p.core.activationName(), list, bias, p.core.threshold)
}
