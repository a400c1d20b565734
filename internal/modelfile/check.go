package modelfile

import (
	"cmp"
)

// Traits is what a file's options and classes require of the rest.
type Traits struct {
	Averaged, Scaled     bool
	Neurons, MaxFeatures int
	MaxRows              int // 0 without a kernel
}

// Check verifies the sizes of everything in the file, so that it is safe to load.
func (f *File) Check(t Traits) error {
	if err := f.checkFeatures(t.MaxFeatures, t.Neurons); err != nil {
		return err
	}
	if err := f.checkKernel(t); err != nil {
		return err
	}
	if len(f.Neurons) != t.Neurons {
		return Invalid("there are %d neurons, want %d for %d classes", len(f.Neurons), t.Neurons, len(f.Classes))
	}
	if err := f.checkCalibration(); err != nil {
		return err
	}
	features := f.Len()
	for k := range f.Neurons {
		if problem := f.checkNeuron(&f.Neurons[k], t.Averaged, features); problem != "" {
			return Invalid("neuron %d %s", k, problem)
		}
	}
	return cmp.Or(f.checkTraining(t.Scaled), f.checkGaps(), f.checkPast())
}

func (f *File) dense() bool { return f.Input == Float64 || f.Input == Float32 }

func (f *File) checkFeatures(limit, neurons int) error {
	listed, links := f.inputs()-f.Columns-f.Links, 0
	if f.Model == Tagger && neurons > 0 {
		links = 2 + neurons
	}
	switch {
	case !f.dense() && f.Columns != 0, f.Input != Sparse && len(f.Indices) > 0, f.Input != Named && len(f.Names) > 0,
		f.Input != Record && len(f.Fields) > 0:
		return Invalid("the features are not those of %s input", f.Input)
	case f.StrayInside || len(f.Spans) != 0 && len(f.Spans) != links-2:
		return Invalid(`"spans" must be those of a Tagger's labels, and "stray_inside" is for a Tagger of version 2`)
	case f.Links != links:
		return Invalid(`"links" is %d, want %d for this model`, f.Links, links)
	case neurons == 0 && (listed+len(f.Fields) > 0 || f.Columns != 0):
		return Invalid("there are features but no classes")
	case neurons > 0 && f.dense() && f.Columns < 1:
		return Invalid(`"columns" is %d, want 1 or more`, f.Columns)
	case limit > 0 && listed > limit:
		return Invalid(`there are %d features, but "max_features" is %d`, listed, limit)
	case !rising(f.Indices) || !rising(f.Names):
		return Invalid("the features are out of order, or one is repeated")
	}
	return checkFields(f.Fields)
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
func (f *File) checkNeuron(n *Neuron, averaged bool, features int) (problem string) {
	count, listsAll := len(n.Weights), f.dense() && f.Kernel == nil
	switch {
	case n.Bias == nil || n.Weights == nil:
		return "has no bias or no weights"
	case (n.Running != nil) != (n.Lag != nil), n.Lag != nil && !averaged, (n.Lag != nil) != (f.Neurons[0].Lag != nil):
		return `must have both "running" and "lag" or neither, as the others do, and may have them only if averaging is on`
	case n.Lag != nil && (len(n.Running.Weights) != count || len(n.Lag.Weights) != count):
		return `has "weights", "running" and "lag" of different lengths`
	case len(n.At) == 0 && (count == features || !listsAll && count == 0):
		return ""
	case listsAll || len(n.At) != count:
		return "has the wrong number of weights"
	case !positions(n.At, features):
		return `has "at" positions that are out of order or out of range`
	}
	return ""
}

// positions reports whether a list rises, and stays below the number of features.
func positions(at []uint32, features int) bool {
	return len(at) == 0 || rising(at) && int64(at[len(at)-1]) < int64(features)
}
