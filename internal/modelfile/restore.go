package modelfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/layer"
	"github.com/perceptron/perceptron/internal/rows"
	"github.com/perceptron/perceptron/internal/scale"
)

// mostSteps is far past any real count of rows, and leaves room to go on counting.
const mostSteps = 1 << 60

// Restore is the inverse of [File.Store], into a new model and schema that were
// built with the file's options. It checks the sizes before it allocates.
func (f *File) Restore(m *fit.Model, schema *rows.Schema) error {
	features, neurons := f.Columns+len(f.Indices)+len(f.Names), fit.NeuronsFor(len(f.Classes))
	if m.Before != nil && len(f.Classes) == 0 {
		neurons = 0
	}
	if err := cmp.Or(f.checkFeatures(m, schema.Limit, neurons), f.checkTraining(m)); err != nil {
		return err
	}
	if len(f.Neurons) != neurons {
		return Invalid("there are %d neurons, want %d for %d classes", len(f.Neurons), neurons, len(f.Classes))
	}
	for k := range f.Neurons {
		if problem := f.Neurons[k].check(m, features); problem != "" {
			return Invalid("neuron %d %s", k, problem)
		}
	}
	if neurons == 0 {
		return nil
	}

	slotAt := f.restoreFeatures(m, schema, neurons)
	if err := m.Layer.Grow(neurons, schema.Features()); err != nil {
		return Invalid("%w", err)
	}
	m.Classes = len(f.Classes)
	m.Layer.Load(f.Training.Steps, func(set func(neuron, feature int, c layer.Cell)) {
		f.eachWeight(slotAt, func(k, slot int, _ float64, c layer.Cell) { set(k, slot, c) })
	})
	var err error
	f.eachWeight(slotAt, func(k, slot int, weight float64, c layer.Cell) {
		switch {
		case err != nil:
		case weight != m.Layer.Weight(k, slot):
			err = Invalid(`neuron %d has a weight of %v, but "running" and "lag" make it %v`, k, weight, m.Layer.Weight(k, slot))
		case c.Lag != 0 && f.Training.Steps == 0:
			err = Invalid("neuron %d has a lag, but the model has taken no steps", k)
		case c != layer.Cell{} && slot == layer.Bias && !m.Padded:
			err = Invalid("neuron %d has a bias, but bias padding is off", k)
		case c != layer.Cell{} && m.Classes == 1:
			err = Invalid("a model of one class must have weights of 0")
		}
	})
	return cmp.Or(err, f.restoreTraining(m))
}

func (f *File) checkFeatures(m *fit.Model, limit, neurons int) error {
	listed := len(f.Indices) + len(f.Names)
	switch {
	case m.Sparse && f.Columns != 0, f.Input != Sparse && len(f.Indices) > 0, f.Input != Named && len(f.Names) > 0:
		return Invalid("the features are not those of %s input", f.Input)
	case neurons == 0 && (listed > 0 || f.Columns != 0):
		return Invalid("there are features but no classes")
	case neurons > 0 && !m.Sparse && f.Columns < 1:
		return Invalid(`"columns" is %d, want 1 or more`, f.Columns)
	case limit > 0 && listed > limit:
		return Invalid(`there are %d features, but "max_features" is %d`, listed, limit)
	case !rising(f.Indices) || !rising(f.Names):
		return Invalid("the features are out of order, or one is repeated")
	}
	return nil
}

func rising[T cmp.Ordered](list []T) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1] >= list[i] {
			return false
		}
	}
	return true
}

// check returns what is wrong with a neuron's shape, if anything.
func (n *Neuron) check(m *fit.Model, features int) (problem string) {
	count := len(n.Weights)
	switch {
	case n.Bias == nil || n.Weights == nil:
		return "has no bias or no weights"
	case (n.Running != nil) != m.Averaged || (n.Lag != nil) != m.Averaged:
		return `must have "running" and "lag" if averaging is on, and only then`
	case m.Averaged && (len(n.Running.Weights) != count || len(n.Lag.Weights) != count):
		return `has "weights", "running" and "lag" of different lengths`
	case len(n.At) == 0 && (count == features || m.Sparse && count == 0):
		return ""
	case !m.Sparse || len(n.At) != count:
		return "has the wrong number of weights"
	case !rising(n.At) || int64(n.At[count-1]) >= int64(features):
		return `has "at" positions that are out of order or out of range`
	}
	return ""
}

// restoreFeatures fills the schema, and returns the slot of each position in the file.
func (f *File) restoreFeatures(m *fit.Model, schema *rows.Schema, neurons int) func(position int) int {
	schema.Width = f.Columns
	if len(f.Indices) > 0 {
		slots := schema.LoadIndices(f.Indices, m.ValuesPerFeature(neurons))
		return func(position int) int { return int(slots[position]) }
	}
	if len(f.Names) > 0 {
		rows.LoadNames(schema, f.Names)
	}
	return func(position int) int { return position }
}

// eachWeight visits every listed weight and every bias.
func (f *File) eachWeight(slotAt func(int) int, visit func(neuron, slot int, weight float64, c layer.Cell)) {
	for k, n := range f.Neurons {
		running := cmp.Or(n.Running, &Vector{*n.Bias, n.Weights})
		visit(k, layer.Bias, *n.Bias, layer.Cell{Running: running.Bias, Lag: cmp.Or(n.Lag, &Vector{}).Bias})
		for i, weight := range n.Weights {
			position, c := i, layer.Cell{Running: running.Weights[i]}
			if len(n.At) > 0 {
				position = int(n.At[i])
			}
			if n.Lag != nil {
				c.Lag = n.Lag.Weights[i]
			}
			visit(k, slotAt(position), weight, c)
		}
	}
}

func (f *File) checkTraining(m *fit.Model) error {
	t := f.Training
	trained, size := t.Steps > 0, t.Size
	switch {
	case t.Steps > mostSteps:
		return Invalid(`"steps" is too large`)
	case m.Before != nil && trained != (len(f.Classes) > 0):
		return Invalid("there are %d classes after %d steps", len(f.Classes), t.Steps)
	case (t.Scale != nil) != (m.Scaled && trained):
		return Invalid(`there must be a "scale" if scaling is on and the model has taken steps, and only then`)
	case size == nil && m.Before != nil && !m.Scaled && trained:
		return Invalid(`"size" is missing`)
	case size == nil:
	case !trained || m.Scaled || size.Rows == 0 || max(size.Rows, size.NonZero) > mostSteps,
		size.Squares < 0 || size.Squares > 0 && size.NonZero == 0:
		return Invalid(`"size" cannot describe this model's rows`)
	}
	return nil
}

func (f *File) restoreTraining(m *fit.Model) error {
	if size := f.Training.Size; size != nil {
		m.Tally = fit.Tally(*size)
	}
	s := f.Training.Scale
	if s == nil {
		return nil
	}
	if n := f.Columns; len(s.Mean) != n || len(s.Scatter) != n || len(s.Low) != n || len(s.High) != n {
		return Invalid(`"scale" must describe %d columns`, n)
	}
	possible := s.Rows > 0 && s.Rows <= mostSteps && slices.Min(s.Scatter) >= 0
	for j, low := range s.Low {
		possible = possible && low <= s.High[j]
	}
	m.Scale = scale.Load(scale.Stats(*s), m.Padded)
	if !possible || math.IsNaN(m.Scale.Squares()) {
		return Invalid(`"scale" cannot describe any rows`)
	}
	return nil
}
