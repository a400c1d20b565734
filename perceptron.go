package perceptron

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/simd"
	"github.com/perceptron/perceptron/internal/weights"
)

// A Perceptron is one neuron: a weight for each input, a bias, a threshold and
// an activation. At its defaults it is the textbook perceptron, bit for bit.
//
// Build one with [New], or load one into a zero value. Any number of goroutines
// may read it at once; Train, Update and UnmarshalJSON need it alone.
type Perceptron struct {
	core[[]float64, float64]
	neuron   *model.Neuron
	activate func(float64) float64
}

// New returns a perceptron that takes rows of the given number of inputs. Do not
// count the bias: the perceptron adds that itself, unless [WithBiasPadding] is off.
func New(inputs int, opts ...Option) (*Perceptron, error) {
	if inputs < 1 {
		return nil, fmt.Errorf("%w: a perceptron needs 1 or more inputs, got %d", ErrShape, inputs)
	}
	c, err := newConfig(&perceptronKind, &float64Input, opts)
	if err != nil {
		return nil, err
	}
	start := c.start
	switch {
	case start == nil:
	case len(start) != inputs+1:
		return nil, fmt.Errorf("%w: WithWeights has %d weights for %d inputs (%w)", ErrOption, len(start)-1, inputs, ErrShape)
	case start[inputs] != 0 && !c.isPadded():
		return nil, fmt.Errorf("%w: WithWeights has a bias of %v, but bias padding is off", ErrOption, start[inputs])
	}
	shape := weights.Shape{Neurons: 1, Features: inputs}
	if err := model.CheckShape(shape); err != nil {
		return nil, err
	}
	if c.randomStart {
		start = learn.RandomWeights(inputs+1, c.seed)
		if !c.isPadded() {
			start[inputs] = 0
		}
	}
	fresh := newCore[[]float64](c, new(label.Set[float64]))
	m := fresh.model
	m.Encoder = feature.NewDense[float64](inputs)
	m.Weights = m.Weights.Build(shape, len(start), func(set weights.Setter) {
		for slot, w := range start {
			if slot == inputs {
				slot = weights.Bias
			}
			set(0, slot, weights.Cell{Value: w})
		}
	})
	m.Commit()
	c.start = nil
	return newPerceptron(fresh), nil
}

func newPerceptron(c core[[]float64, float64]) *Perceptron {
	return &Perceptron{c, c.model.Neuron(), c.config.activate()}
}

func (p *Perceptron) empty() bool { return p == nil || p.model == nil }

// Predict returns the output for one row. It allocates nothing.
func (p *Perceptron) Predict(x []float64) (float64, error) {
	if p.empty() {
		return 0, errNoModel
	}
	z, err := p.neuron.Excess(0, x, x)
	if err != nil {
		return 0, err
	}
	return p.output(0, z)
}

// PredictBatch returns the output for each row. It uses several cores if the
// rows are many.
func (p *Perceptron) PredictBatch(x [][]float64) ([]float64, error) {
	if p.empty() {
		return nil, errNoModel
	}
	outputs, inputs := make([]float64, len(x)), p.neuron.Inputs()
	ahead := 1 + 768/inputs       // rows: a few kilobytes
	own := p.config.custom != nil // which must run on the caller's goroutine
	err := parallel.Over(len(x), inputs).Try(func(lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			outputs[i], err = p.neuron.Excess(i, x[i], x[min(i+ahead, hi-1)])
			if err == nil && !own {
				outputs[i], err = p.output(i, outputs[i])
			}
		}
		return err
	})
	for i := 0; own && i < len(x) && err == nil; i++ {
		outputs[i], err = p.output(i, outputs[i])
	}
	if err != nil {
		return nil, err
	}
	return outputs, nil
}

// output activates a row's score less the threshold.
func (p *Perceptron) output(row int, excess float64) (float64, error) {
	output := p.activate(excess)
	if !simd.IsFinite(output) {
		return 0, fault.BadOutput(row, excess, output)
	}
	return output, nil
}

// Score returns w·x + bias, with each product rounded and added from left to
// right, and the bias last. The threshold is not subtracted. With scaling, a value
// that the model has found to stand for a gap is first replaced, as [WithScaling] says.
func (p *Perceptron) Score(x []float64) (float64, error) {
	if p.empty() {
		return 0, errNoModel
	}
	return p.neuron.Score(0, x)
}

// Weights returns a copy of the weights that predict, one for each input, in the
// units of the data. With averaging they are the average.
func (p *Perceptron) Weights() []float64 {
	if p.empty() {
		return nil
	}
	weights, _ := p.neuron.Vector()
	return slices.Clone(weights)
}

// Bias returns the bias that predicts. It is 0 without bias padding.
func (p *Perceptron) Bias() float64 {
	if p.empty() {
		return 0
	}
	_, bias := p.neuron.Vector()
	return bias
}

// Threshold returns the threshold.
func (p *Perceptron) Threshold() float64 {
	if p.empty() {
		return 0
	}
	return p.config.threshold
}

// Clone returns an independent copy, which goes on training to the same bits.
// The clone of a nil or zero model is a zero model.
func (p *Perceptron) Clone() *Perceptron {
	if p.empty() {
		return new(Perceptron)
	}
	return newPerceptron(p.clone())
}

// String describes the perceptron on one line, with at most its first eight weights.
func (p *Perceptron) String() string {
	if p.empty() {
		return "Perceptron(empty)"
	}
	weights, bias := p.neuron.Vector()
	const most = 8
	list := fmt.Sprintf("%.6g", weights[:min(len(weights), most)])
	if len(weights) > most {
		list += fmt.Sprintf(" and %d more", len(weights)-most)
	}
	return fmt.Sprintf("Perceptron(%s, weights %s, bias %.6g, threshold %.6g)",
		p.config.activationName(), list, bias, p.config.threshold)
}
