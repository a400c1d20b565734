package modelfile

import (
	"cmp"
	"slices"
)

// mostSteps is far past any real count of rows, and leaves room to go on counting.
const mostSteps = 1 << 60

// Traits is what a file's options and classes require of the rest.
type Traits struct {
	Averaged, Scaled     bool
	Neurons, MaxFeatures int
}

// Check verifies the sizes of everything in the file, so that it is safe to load.
func (f *File) Check(t Traits) error {
	if err := f.checkFeatures(t.MaxFeatures, t.Neurons); err != nil {
		return err
	}
	if len(f.Neurons) != t.Neurons {
		return Invalid("there are %d neurons, want %d for %d classes", len(f.Neurons), t.Neurons, len(f.Classes))
	}
	for k := range f.Neurons {
		if problem := f.checkNeuron(&f.Neurons[k], t.Averaged); problem != "" {
			return Invalid("neuron %d %s", k, problem)
		}
	}
	return f.checkTraining(t.Scaled)
}

func (f *File) dense() bool { return f.Input == Float64 || f.Input == Float32 }

func (f *File) checkFeatures(limit, neurons int) error {
	listed := len(f.Indices) + len(f.Names)
	switch {
	case !f.dense() && f.Columns != 0, f.Input != Sparse && len(f.Indices) > 0, f.Input != Named && len(f.Names) > 0:
		return Invalid("the features are not those of %s input", f.Input)
	case neurons == 0 && (listed > 0 || f.Columns != 0):
		return Invalid("there are features but no classes")
	case neurons > 0 && f.dense() && f.Columns < 1:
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

// checkNeuron returns what is wrong with a neuron's shape, if anything.
func (f *File) checkNeuron(n *Neuron, averaged bool) (problem string) {
	count, features := len(n.Weights), f.Len()
	switch {
	case n.Bias == nil || n.Weights == nil:
		return "has no bias or no weights"
	case (n.Running != nil) != averaged || (n.Lag != nil) != averaged:
		return `must have "running" and "lag" if averaging is on, and only then`
	case averaged && (len(n.Running.Weights) != count || len(n.Lag.Weights) != count):
		return `has "weights", "running" and "lag" of different lengths`
	case len(n.At) == 0 && (count == features || !f.dense() && count == 0):
		return ""
	case f.dense() || len(n.At) != count:
		return "has the wrong number of weights"
	case !rising(n.At) || int64(n.At[count-1]) >= int64(features):
		return `has "at" positions that are out of order or out of range`
	}
	return ""
}

func (f *File) checkTraining(scaled bool) error {
	t := f.Training
	trained, size := t.Steps > 0, t.Size
	switch {
	case t.Steps > mostSteps:
		return Invalid(`"steps" is too large`)
	case f.Model == Classifier && trained != (len(f.Classes) > 0):
		return Invalid("there are %d classes after %d steps", len(f.Classes), t.Steps)
	case (t.Scale != nil) != (scaled && trained):
		return Invalid(`there must be a "scale" if scaling is on and the model has taken steps, and only then`)
	case size == nil && f.Model == Classifier && !scaled && trained:
		return Invalid(`"size" is missing`)
	case size == nil:
	case !trained || scaled || size.Rows == 0 || max(size.Rows, size.NonZero) > mostSteps,
		size.Squares < 0 || size.Squares > 0 && size.NonZero == 0:
		return Invalid(`"size" cannot describe this model's rows`)
	}
	if t.Scale != nil {
		return t.Scale.check(f.Columns)
	}
	return nil
}

func (s *Scale) check(n int) error {
	if n == 0 || len(s.Mean) != n || len(s.Scatter) != n || len(s.Low) != n || len(s.High) != n {
		return Invalid(`"scale" must describe %d columns`, n)
	}
	possible := s.Rows > 0 && s.Rows <= mostSteps && slices.Min(s.Scatter) >= 0
	for j, low := range s.Low {
		possible = possible && low <= s.High[j]
	}
	if !possible {
		return Invalid(`"scale" cannot describe any rows`)
	}
	return nil
}
