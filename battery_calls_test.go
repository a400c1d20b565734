package perceptron_test

import (
	"context"
	"math"
	"slices"

	"github.com/perceptron/perceptron"
)

// A batteryCall draws the input of one call.
type batteryCall func(*batteryRun) drawnCall

// A drawnCall can be made on several models. With no apply, the kind of model has no such call.
type drawnCall struct {
	name      string
	apply     func(*specimen) error
	outlook   outlook
	succeeded func() // notes what may be expected of the model from now on
}

var batteryCalls = []batteryCall{
	train, trainWithOptions, trainOnAFew, trainWithGaps, cancel, badLabel, badValue, stream, streamSentinels, mistype, reload,
	prune, correct, calibrate, giveWeights, mergeRounds, mergeUnequal, mergeStranger,
}

func (r *batteryRun) learned() { r.taught, r.hasRows, r.slack = true, true, 0 }

// unlessTaught is the outlook of a call that a model may refuse until it has been trained.
func (r *batteryRun) unlessTaught() outlook {
	return outlook{risks: slices.Concat(when(!r.taught, perceptron.ErrNotTrained), when(!r.taught, perceptron.ErrTarget))}
}

func train(r *batteryRun) drawnCall {
	d := r.given(r.enough())
	return drawnCall{name: "Train", apply: func(m *specimen) error { return (*m).train(d) }, succeeded: r.learned}
}

func trainWithOptions(r *batteryRun) drawnCall {
	d := r.given(r.enough())
	opts := []perceptron.TrainOption{perceptron.WithEpochs(4)}
	if r.kind.mostClasses > 2 {
		opts = append(opts, perceptron.WithValidation(0.2))
	}
	weights := mapped(d.y, func(float64) float64 { return float64(r.random.IntN(3)) })
	return drawnCall{name: "Train with sample weights", succeeded: r.learned, apply: func(m *specimen) error {
		return (*m).train(d, append(opts, perceptron.WithSampleWeights(weights[:(*m).examples(d)]))...)
	}}
}

func trainOnAFew(r *batteryRun) drawnCall {
	d := r.given(1 + r.random.IntN(12))
	return drawnCall{name: "Train on a few rows", apply: func(m *specimen) error { return (*m).train(d) }}
}

// withNovelties returns rows that would give the model gaps, features and a class, if it kept them.
func withNovelties(r *batteryRun) table {
	d := r.rows(150).withGaps(1, 1, 77_777, 0.3)
	if r.kind.mostClasses > 2 {
		d.y[0] = 98
	}
	return d
}

func cancel(r *batteryRun) drawnCall {
	d := withNovelties(r)
	return drawnCall{name: "TrainContext, ended in its first epoch", outlook: outlook{faults: []error{context.Canceled}}, apply: func(m *specimen) error {
		return (*m).trainContext(&impatient{r.t.Context(), 0}, d)
	}}
}

func badLabel(r *batteryRun) drawnCall {
	d := withNovelties(r)
	d.y[149] = math.NaN()
	return drawnCall{name: "Train with a bad label", apply: func(m *specimen) error { return (*m).train(d) }, outlook: outlook{faults: []error{perceptron.ErrTarget}}}
}

func badValue(r *batteryRun) drawnCall {
	d := withNovelties(r)
	d.x[149][2] = math.Inf(1)
	if !r.kind.takesNumbers {
		return drawnCall{}
	}
	return drawnCall{name: "Train with a bad value", apply: func(m *specimen) error { return (*m).train(d) }, outlook: outlook{faults: []error{perceptron.ErrNotFinite}}}
}

func trainWithGaps(r *batteryRun) drawnCall {
	d := r.given(r.enough()).withGaps(1, 0, -9999, 0.1)
	return drawnCall{name: "Train with -9999 in a tenth of the rows", apply: func(m *specimen) error { return (*m).train(d) }, succeeded: r.learned}
}

func streamOf(r *batteryRun, name string, d table) drawnCall {
	return drawnCall{name: name, apply: func(m *specimen) error { return (*m).update(d) }, outlook: r.unlessTaught()}
}

func stream(r *batteryRun) drawnCall { return streamOf(r, "Updates", r.given(300)) }

func streamSentinels(r *batteryRun) drawnCall {
	if !r.taught || !r.hasRows {
		return drawnCall{}
	}
	d := r.given(60)
	for _, row := range d.x {
		row[0] = -9999
	}
	return streamOf(r, "Updates that hold -9999", d)
}

func mistype(r *batteryRun) drawnCall {
	if r.kind.mostClasses == 2 {
		return drawnCall{}
	}
	d := r.given(1)
	d.y[0] = 99
	if r.random.IntN(2) == 0 {
		return drawnCall{name: "Train on a mistyped label", apply: func(m *specimen) error { return (*m).train(d) }}
	}
	return streamOf(r, "Update with a mistyped label", d)
}

func reload(*batteryRun) drawnCall {
	return drawnCall{name: "saving and loading", apply: func(m *specimen) error {
		*m = (*m).reload()
		return nil
	}}
}

func prune(r *batteryRun) drawnCall {
	if _, ok := r.model.(pruner); !ok {
		return drawnCall{}
	}
	size := 40 + 25*len(r.centres)
	return drawnCall{name: "Prune", apply: func(m *specimen) error { return (*m).(pruner).Prune(size) }, outlook: r.unlessTaught()}
}

// editing draws a call that only a Classifier has.
func editing(r *batteryRun, name string, o outlook, succeeded func(), edit func(editor) error) drawnCall {
	if _, ok := r.model.(editor); !ok {
		return drawnCall{}
	}
	return drawnCall{name, func(m *specimen) error { return edit((*m).(editor)) }, o, succeeded}
}

func correct(r *batteryRun) drawnCall {
	d := r.given(1)
	label := float64(r.class())
	return editing(r, "Correct", outlook{risks: append(r.unlessTaught().risks, perceptron.ErrTarget)}, func() {
		r.hasRows = false // as a correction may be read from the weights
		r.slack += 8      // as named rows take any correction
	}, func(e editor) error { return e.correct(d.x[0], label) })
}

func calibrate(r *batteryRun) drawnCall {
	d := r.rows(300)
	o := r.unlessTaught()
	o.risks = append(o.risks, when(len(r.centres) == 1, perceptron.ErrTarget)...) // as a mistyped label makes two classes
	return editing(r, "Calibrate", o, nil, func(e editor) error { return e.calibrate(d) })
}

// linearOnly is the outlook of a call that needs a weight for each feature.
func (r *batteryRun) linearOnly() outlook {
	return outlook{faults: when(r.kind.keepsRows, perceptron.ErrOption)}
}

func giveWeights(r *batteryRun) drawnCall {
	if len(r.centres) == 1 {
		return drawnCall{}
	}
	return editing(r, "SetWeights", outlook{faults: when(!r.kind.takesWeights, perceptron.ErrOption)}, func() {
		// Its scale starts afresh, and a few rows are all that it knows of that.
		r.taught, r.hasRows, r.slack = true, false, 0
	}, func(e editor) error { return e.copyWeights(r.reference) })
}

// merging draws rounds of Merge, each on shards of the given sizes.
func merging(r *batteryRun, name string, rounds int, sizes ...int) drawnCall {
	parts := mapped(sizes, r.given)
	return editing(r, name, r.linearOnly(), r.learned, func(e editor) (err error) {
		for round := 0; round < rounds && err == nil; round++ {
			err = e.merge(mapped(parts, func(part table) specimen { return e.shard(part, len(parts)) }))
		}
		return err
	})
}

func mergeRounds(r *batteryRun) drawnCall {
	return merging(r, "Merge", 4, r.enough()/3, r.enough()/3, r.enough()/3)
}

func mergeUnequal(r *batteryRun) drawnCall {
	return merging(r, "Merge of unequal shards", 1, 3*r.enough(), 2, 5)
}

func mergeStranger(r *batteryRun) drawnCall {
	if !r.taught {
		return drawnCall{}
	}
	return editing(r, "Merge of another model", outlook{faults: []error{perceptron.ErrOption}}, nil, func(e editor) error {
		return e.merge([]specimen{r.reference})
	})
}
