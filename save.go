package perceptron

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/weights"
)

// MarshalJSON saves the model, with its options and all that training needs to
// go on, in the format of docs/format.md. The same model always gives the same
// bytes. Callbacks are not saved.
func (p Perceptron) MarshalJSON() ([]byte, error) {
	if p.empty() {
		return nil, errNoModel
	}
	return p.save()
}

// UnmarshalJSON replaces p, which may be a zero value, with a saved model. That
// model predicts, and goes on training, to the same bits as the original.
//
// The receiver's callbacks are kept, and a model that had [WithActivationFunc]
// loads only into a receiver that has one. A file that cannot be loaded gives
// [ErrFormat], and leaves p unchanged.
func (p *Perceptron) UnmarshalJSON(data []byte) error {
	if p == nil {
		return errNoModel
	}
	err := p.load(data, &perceptronKind, &float64Input)
	if err == nil {
		*p = *newPerceptron(p.core)
	}
	return err
}

// MarshalJSON saves the model, as [Perceptron.MarshalJSON] does. Names and
// labels come back exactly, even if they are not valid UTF-8.
func (c Classifier[X, L]) MarshalJSON() ([]byte, error) {
	if c.empty() {
		return nil, errNoModel
	}
	return c.save()
}

// UnmarshalJSON replaces c, which may be a zero value, with a saved model, as
// [Perceptron.UnmarshalJSON] does. The file must have the same type of input,
// and labels of the same underlying type.
func (c *Classifier[X, L]) UnmarshalJSON(data []byte) error {
	if c == nil {
		return errNoModel
	}
	return c.load(data, &classifierKind, inputOf[X]())
}

// MarshalJSON saves the model, as [Classifier.MarshalJSON] does.
func (t Tagger[L]) MarshalJSON() ([]byte, error) {
	if t.empty() {
		return nil, errNoModel
	}
	return t.save()
}

// UnmarshalJSON replaces t, which may be a zero value, with a saved model, as [Classifier.UnmarshalJSON] does.
func (t *Tagger[L]) UnmarshalJSON(data []byte) error {
	if t == nil {
		return errNoModel
	}
	return t.load(data, &taggerKind, &namedInput)
}

// fileKind returns what a file must say that it holds.
func fileKind[L Label](c *config) modelfile.Kind {
	k := modelfile.Kind{Model: c.kind.name, Input: c.input.name}
	if !c.kind.isLone {
		k.Label = reflect.TypeFor[L]().Kind().String()
	}
	return k
}

func (c *core[X, L]) save() (data []byte, err error) {
	f := modelfile.File{Version: modelfile.Version, Kind: fileKind[L](c.config), Training: new(modelfile.Training)}
	f.Saved, f.Training.Training = c.model.Save()
	f.Classes, err = c.labels.Save()
	if err := cmp.Or(err, c.config.save(&f)); err != nil {
		return nil, err
	}
	return json.Marshal(&f)
}

// load replaces c, which may be a zero value, with a saved model of a kind and an input.
func (c *core[X, L]) load(data []byte, k *kind, in *input) error {
	options, labels := &config{kind: k, input: in}, new(label.Set[L])
	f, err := modelfile.Decode(data, fileKind[L](options))
	if err := cmp.Or(c.model.CheckIdle(), err); err != nil {
		return err
	}
	if err := cmp.Or(options.load(f, cmp.Or(c.config, options)), labels.Load(f.Classes)); err != nil {
		return err
	}
	loaded := newCore[X](options, labels)
	if err := loaded.model.Load(&f.Saved, &f.Training.Training, f.Input); err != nil {
		return err
	}
	for neuron := range f.Neurons {
		if !options.mayHaveBias() && loaded.model.Weights.Cell(neuron, weights.Bias) != (weights.Cell{}) {
			return saved.Invalid("neuron %d has a bias, but bias padding is off", neuron)
		}
	}
	*c = loaded
	return nil
}
