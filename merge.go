package perceptron

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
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
	if c.empty() {
		return errNoModel
	}
	if err := c.config.checkLinear("Merge"); err != nil || len(shards) == 0 {
		return err
	}
	cores := make([]*core[X, L], len(shards))
	for i, s := range shards {
		if s.empty() {
			return fmt.Errorf("%w (shard %d)", errNoModel, i)
		}
		if err := c.checkShard(i, &s.core); err != nil {
			return err
		}
		cores[i] = &s.core
	}
	return c.replace(func() (core[X, L], error) { return c.merged(cores) })
}

// merged returns the mixture of c and one or more of its shards.
func (c *core[X, L]) merged(shards []*core[X, L]) (core[X, L], error) {
	if len(shards) == 1 && shards[0].labels.Len() > 0 {
		labels := shards[0].labels.Clone()
		m, err := shards[0].model.Compact(labels)
		if err == nil && m.Lineage.Digest() == c.model.Lineage.Digest() && m.Clock.Steps > c.model.Clock.Steps {
			m.Lineage = c.model.Lineage.Clone() // as the shard was saved before there were stamps
			m.Lineage.Add(model.ByEdit, feature.Digest(m.Clock.Steps))
		}
		return coreOf[X](c.config, m, labels), err
	}
	var classes []L
	all := slices.Insert(shards, 0, c)
	for _, s := range all {
		classes = append(classes, s.labels.Labels()...)
	}
	labels := c.labels.Clone()
	numbers, err := labels.NumberAll(context.Background(), classes)
	next := newCore[X](c.config, labels)
	if err != nil || labels.Len() == 0 {
		return next, err
	}
	models := make([]*model.Shard, len(all))
	for i, s := range all {
		models[i], numbers = &model.Shard{Model: s.model, Classes: numbers[:s.labels.Len()]}, numbers[s.labels.Len():]
	}
	fullSay := 0.5
	if c.config.isPinned() { // so every shard counts the same
		fullSay = 0
	}
	return next, next.model.Merge(models, fullSay)
}

func (c *core[X, L]) checkShard(i int, s *core[X, L]) error {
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
	return nil
}

// digestOfRows tells the rows of one call, which have the given classes, from those of another, by a few of them.
func digestOfRows(rows feature.Rows, classes []uint16) feature.Digest {
	d, n := feature.Digest(len(classes)), min(len(classes), 8)
	for i := range n {
		row := i * (len(classes) / n)
		d = rows.AddTo(d, row).With(uint64(classes[row]))
	}
	return d
}

// digestOfUpdate tells the updater's admitted row from others.
func (c *core[X, L]) digestOfUpdate() feature.Digest {
	u := c.updater
	if quick := c.config.input.quickDigest; quick != nil && c.model.Lineage.Updates.Count > 0 {
		return quick(feature.Digest(u.Classes[0]), u.rows)
	}
	return u.rows.AddTo(feature.Digest(u.Classes[0]), 0)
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
