package perceptron

import (
	"encoding/json"
	"reflect"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/rows"
)

var perceptronFile = modelfile.Kind{Model: "Perceptron", Input: modelfile.Float64}

func classifierFile[X Input, L Label]() modelfile.Kind {
	return modelfile.Kind{Model: "Classifier", Input: kindOf[X]().name, Label: reflect.TypeFor[L]().Kind().String()}
}

// MarshalJSON saves the model, with its options and all that training needs to
// go on, in the format of docs/format.md. The same model always gives the same
// bytes. Callbacks are not saved.
func (p Perceptron) MarshalJSON() ([]byte, error) {
	if p.empty() {
		return nil, errNoModel
	}
	f := p.core.file(perceptronFile)
	f.Threshold = &p.core.threshold
	return json.Marshal(f)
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
	f, opts, err := p.core.open(data, perceptronFile)
	if err != nil {
		return err
	}
	if f.Threshold == nil || len(f.Classes) > 0 {
		return modelfile.Invalid("a Perceptron must have a threshold and no classes")
	}
	c, err := newConfig(perceptronKind, append(opts, WithThreshold(*f.Threshold)))
	if err != nil {
		return modelfile.Invalid("%w", err)
	}
	loaded := newCore[[]float64](c, fit.New(c.spec()), rows.Schema{})
	if err := f.Restore(loaded.model, &loaded.schema); err != nil {
		return err
	}
	p.core = loaded
	return nil
}

// MarshalJSON saves the model, as [Perceptron.MarshalJSON] does. Names and
// labels come back exactly, even if they are not valid UTF-8.
func (c Classifier[X, L]) MarshalJSON() ([]byte, error) {
	if c.empty() {
		return nil, errNoModel
	}
	f := c.core.file(classifierFile[X, L]())
	for _, label := range c.labels.labels {
		class, err := modelfile.EncodeLabel(reflect.ValueOf(label))
		if err != nil {
			return nil, err
		}
		f.Classes = append(f.Classes, class)
	}
	return json.Marshal(f)
}

// UnmarshalJSON replaces c, which may be a zero value, with a saved model, as
// [Perceptron.UnmarshalJSON] does. The file must have the same type of input,
// and labels of the same underlying type.
func (c *Classifier[X, L]) UnmarshalJSON(data []byte) error {
	if c == nil {
		return errNoModel
	}
	f, opts, err := c.core.open(data, classifierFile[X, L]())
	if err != nil {
		return err
	}
	if f.Threshold != nil {
		opts = append(opts, WithThreshold(*f.Threshold)) // to be refused by name
	}
	loaded, err := NewClassifier[X, L](opts...)
	if err != nil {
		return modelfile.Invalid("%w", err)
	}
	for i, class := range f.Classes {
		var label L
		if err := modelfile.DecodeLabel(class, reflect.ValueOf(&label).Elem()); err != nil {
			return err
		}
		if n, err := loaded.labels.number(i, label); err != nil {
			return modelfile.Invalid("in the list of classes: %w", err)
		} else if int(n) != i {
			return modelfile.Invalid("class %s is listed twice", showLabel(label))
		}
	}
	if err := f.Restore(loaded.core.model, &loaded.core.schema); err != nil {
		return err
	}
	*c = *loaded
	return nil
}
