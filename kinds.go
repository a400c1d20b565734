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
	name        string // in a saved model, and in messages
	hasOneInput bool   // so messages need not name that
	unit        string // what it has weights for, in the plural

	space learn.Space
	// plug completes the parts of a new model, which has an encoder, weights and a scale for its input.
	plug func(c *config, p *model.Parts, labels model.Labels)

	refuses optionGroups
	// check refuses the other settings that it has no meaning for. It may be nil.
	check func(*config) error
	// notLinear says why it has no weight for each feature, and is "" if it has.
	notLinear string
	// needsTrain says why it must have had a Train before it learns from one row, and is "" if it need not.
	needsTrain string

	bias               scale.Bias // if padding is on
	unpadded, unscaled bool       // by default
	takesBias          bool       // from Calibrate, although it learns none
	isTextbook         bool       // with Step or Sign
	hasCensus          bool       // always, and not only to stay balanced
	stampsUpdates      bool       // as Merge needs
	measuresLeads      bool       // as its guard needs

	// isPinned reports whether its unscaled learning may never change, as CHANGELOG.md promises. It may be nil.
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
	isTextbook:  true,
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
	hasCensus: true, stampsUpdates: true, measuresLeads: true,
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
	guard:  guardKernel,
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
