package perceptron

import (
	"cmp"
	"fmt"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/neighbour"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/sequence"
)

// A kind is what sets one kind of model apart: its parts, its defaults, and what it refuses.
// What depends on the type of its rows is in an [input].
type kind struct {
	name        string // This is what a saved model and a message call it.
	hasOneInput bool   // It takes only one type of row, so a message need not say which.
	isLone      bool   // It is one neuron, with a threshold and no labels.

	// space is what it has weights for, and unit is the word for those in String.
	space learn.Space
	unit  string
	// plug completes the parts of a new model, which has an encoder, weights and a scale for its input.
	plug func(c *config, p *model.Parts, labels model.Labels)

	// refuses is the options that it never takes. check, unless it is nil, refuses other settings that make no sense for it.
	refuses optionGroups
	check   func(*config) error
	// notLinear, unless it is "", says why Weights and the like have no meaning for it.
	notLinear string
	// needsTrain, unless it is "", says why Update and Correct must follow a Train.
	needsTrain string

	bias               scale.Bias // This is the input that its bias stands for, if padding is on.
	unpadded, unscaled bool       // These turn padding and scaling off by default.
	takesBias          bool       // Calibrate may give it biases, although it learns none.
	hasCensus          bool       // It always counts the rows of each class. Others do so only to stay balanced.
	measuresLeads      bool       // It keeps track of how far rows are from its boundaries, for its guard.

	// isPinned, unless it is nil, reports whether its unscaled learning may never change, as CHANGELOG.md promises.
	isPinned func(*config) bool
	// margin returns the default margin, in ordinary steps. With nil there is none.
	margin func(c *config, rows uint64) float64
	// epochs returns the default cap on epochs.
	epochs func(c *config, m *model.Model) int
	// guard limits the correction of a row, if Correct is one of its calls.
	guard func(c *config, m *model.Model, row *feature.Row, correction *learn.Correction)
}

var perceptronKind = kind{
	name:        "Perceptron",
	hasOneInput: true,
	space:       learn.Linear{},
	plug:        func(c *config, p *model.Parts, _ model.Labels) { p.Readout, p.Threshold = model.Lone(), c.threshold },
	refuses:     kernelOptions | validationOptions | shardOptions,
	bias:        scale.UnitBias,
	isLone:      true,
	isPinned:    (*config).isTextbook,
	epochs:      func(*config, *model.Model) int { return 1000 },
}

var classifierKind = kind{
	name:    "Classifier",
	unit:    "features",
	space:   learn.Linear{},
	plug:    func(_ *config, p *model.Parts, labels model.Labels) { p.Readout = model.Classes(labels) },
	refuses: neuronOptions,
	check: func(c *config) error {
		if c.maxRows > 0 {
			return fmt.Errorf("%w: WithMaxRows has no meaning without WithKernel", ErrOption)
		}
		return nil
	},
	bias:      scale.MatchedBias,
	hasCensus: true, measuresLeads: true,
	isPinned: func(c *config) bool { return !c.isAveraged() && c.margin.set },
	margin:   func(c *config, _ uint64) float64 { return 4 / c.boost() },
	epochs:   linearEpochs,
	guard:    guardLinear,
}

// kernelKind is a Classifier that has been given [WithKernel].
var kernelKind = kind{
	name:  "Classifier",
	unit:  "kept rows",
	space: neighbour.Space{},
	plug: func(c *config, p *model.Parts, labels model.Labels) {
		p.Readout = model.Classes(labels)
		neighbour.Plug(p, cmp.Or(c.maxRows, 20_000))
	},
	refuses: neuronOptions,
	check: func(c *config) error {
		switch {
		case c.activation != Step || c.scaled.value || c.padded.value:
			return fmt.Errorf("%w: WithKernel is for Step, with no scaling and no bias padding", ErrOption)
		case c.shardCount > 0:
			return c.checkLinear("WithShardCount")
		}
		return nil
	},
	notLinear:  "with WithKernel, whose weights are for kept rows and not for features",
	needsTrain: "with WithKernel, call Train first: it finds how to compare rows",
	unpadded:   true, unscaled: true, takesBias: true, hasCensus: true,
	margin: func(_ *config, rows uint64) float64 { return 0.5 * float64(neighbour.Epochs(rows)) }, // as a row's weight grows by at most 1 an epoch
	epochs: func(c *config, m *model.Model) int { return c.epochsAround(neighbour.Epochs(m.Scale.Rows()), 40, m) },
	guard:  func(_ *config, m *model.Model, _ *feature.Row, c *learn.Correction) { neighbour.Guard(m, c) },
}

var taggerKind = kind{
	name:        "Tagger",
	hasOneInput: true,
	unit:        "features",
	space:       learn.Linear{},
	plug:        func(_ *config, p *model.Parts, labels model.Labels) { p.Readout = sequence.NewReadout(labels) },
	refuses:     neuronOptions | kernelOptions | shardOptions,
	check: func(c *config) error {
		if c.padded.value || c.balanced || c.activation != Step {
			return fmt.Errorf("%w: a Tagger has Step, no bias padding and no balanced classes", ErrOption)
		}
		return nil
	},
	unpadded: true,
	margin:   func(*config, uint64) float64 { return 2 },
	epochs:   linearEpochs,
}

func linearEpochs(c *config, m *model.Model) int {
	usual := 10
	if m.Scale.Rows() < 10_000 {
		usual = cmp.Or(c.input.epochsIfSmall, usual)
	}
	return c.epochsAround(usual, establishedRows, m)
}

// epochsAround returns the usual cap on epochs, or a higher one if validation will end them. It is also
// higher for a model that has had under so few rows, on which the usual epochs are too few steps to get anywhere.
func (c *config) epochsAround(usual int, few uint64, m *model.Model) int {
	if c.validation > 0 {
		usual = 100
	}
	if rows := m.Scale.Rows(); rows < few && !m.Given {
		return max(usual, min(100_000/int(rows*rows), 1000))
	}
	return usual
}
