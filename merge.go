package perceptron

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/lineage"
	"github.com/perceptron/perceptron/internal/mix"
	"github.com/perceptron/perceptron/internal/modelfile"
	"github.com/perceptron/perceptron/internal/parallel"
)

// Merge takes into c what the shards have learned. Clone or load each from c, and
// train it on a random part of the rows, for one epoch and with [WithShardCount]. Then
// merge them all in one call, and repeat about ten times. This is iterative parameter
// mixing (McDonald, Hall and Mann, 2010).
//
// Each weight becomes the mean of those shards that changed it, in which a shard far
// smaller than the largest counts for less. Shards may lack classes and features. The
// result has the same bits whatever their order, and whether or not they have been
// saved. Merging one shard gives that shard.
//
// A shard that does not come from c as it now is would undo what c has learned, and is
// an [ErrOption]; only a few Updates of c can go unnoticed, among very many of c and the shard.
// Shards whose classes show that their rows were not dealt at random are an ErrOption too.
// After an error c is unchanged, and the shards never change.
func (c *Classifier[X, L]) Merge(shards ...*Classifier[X, L]) error {
	if err := c.checkShards(shards); err != nil || len(shards) == 0 {
		return err
	}
	if len(shards) == 1 {
		return c.replace(shards[0].labels.Clone(), func(f *modelfile.File) error {
			shards[0].model.Save(f)
			if shard := shards[0].model; shard.Lineage.Digest() == c.model.Lineage.Digest() && shard.Clock.Steps > c.model.Clock.Steps {
				f.Training.Lineage = c.edited(lineage.Digest(shard.Clock.Steps)) // as it was saved before there were stamps
			}
			return nil
		})
	}
	labels, all := c.labels.Clone(), append([]*Classifier[X, L]{c}, shards...)
	var classes []L
	for _, s := range all {
		classes = append(classes, s.labels.Labels()...)
	}
	numbers, err := labels.NumberAll(context.Background(), classes)
	if err != nil {
		return err
	}
	models := make([]*mix.Model, len(all))
	for i, s := range all {
		models[i], numbers = &mix.Model{Classes: numbers[:s.labels.Len()]}, numbers[s.labels.Len():]
	}
	parallel.Over(len(all), 256*min(shards[0].model.Encoder.Len(), 1<<16)).Each(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			all[i].model.Save(&models[i].File)
		}
	})
	say := mix.SayBySize
	if c.config.isPinned() {
		say = mix.EqualSay
	}
	return c.replace(labels, func(f *modelfile.File) error {
		f.Calibration = c.model.Calibration.Outdated()
		if err := mix.Mix(f, models[0], models[1:], labels.Len(), c.config.maxFeatures, say); err != nil {
			return err
		}
		var digest lineage.Digest // a sum, which does not depend on the order of the shards
		for _, s := range shards {
			digest += s.model.Lineage.Digest().With(s.model.Clock.Steps)
		}
		f.Training.Lineage = c.edited(digest)
		return nil
	})
}

func (c *Classifier[X, L]) checkShards(shards []*Classifier[X, L]) error {
	if c.empty() {
		return errNoModel
	}
	if err := c.config.checkLinear("Merge"); err != nil {
		return err
	}
	for i, s := range shards {
		if s.empty() {
			return fmt.Errorf("%w (shard %d)", errNoModel, i)
		}
		if option := differingOption(c.config, s.config); option != "" {
			return fmt.Errorf("%w: Merge: shard %d differs in its %s; clone or load each shard from the model", ErrOption, i, option)
		}
		if theirs, ours := s.model.Clock.Steps, c.model.Clock.Steps; theirs < ours {
			return fmt.Errorf("%w: Merge: shard %d has taken %d steps and the model %d, so it is not of this round", ErrOption, i, theirs, ours)
		}
		if k := slices.IndexFunc(c.labels.Labels(), func(l L) bool { _, ok := s.labels.Find(l); return !ok }); k >= 0 {
			return fmt.Errorf("%w: Merge: shard %d lacks the model's class %s, so it was not cloned or loaded from it",
				ErrOption, i, label.Show(c.labels.Labels()[k]))
		}
		if !s.model.Lineage.DescendsFrom(c.model.Lineage) {
			return fmt.Errorf("%w: Merge: shard %d was not cloned or loaded from the model as it now is, and would undo what it has learned; "+
				"clone every shard after the model's last change, and merge them in one call", ErrOption, i)
		}
	}
	return nil
}

// differingOption names the first saved option in which two models differ, if any.
func differingOption(a, b *config) string {
	if a.activation != b.activation {
		return "activation"
	}
	others := savedOptions(b)
	for i, o := range savedOptions(a) {
		ours, _ := o.encode() // which fails only on values that no option takes
		theirs, _ := others[i].encode()
		if !bytes.Equal(ours, theirs) {
			return o.key
		}
	}
	return ""
}
