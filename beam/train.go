// Package perceptronbeam trains a [perceptron.Classifier] on Apache Beam. It deals
// the rows into shards, and in each round trains a copy of the model on every shard
// and joins them with [perceptron.Classifier.Merge].
//
// The same rows give the same model, byte for byte, whatever their order and
// however the runner bundles or retries them. With Sigmoid that holds only if the
// workers have the same kind of CPU.
package perceptronbeam

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/transforms/stats"

	"github.com/perceptron/perceptron"
)

// Input is the kinds of row that [Train] takes.
type Input interface {
	perceptron.Sparse | []string
}

// A Row is an input and its label.
type Row[X Input, L perceptron.Label] struct {
	X X
	Y L
}

var registered sync.Map // by the type of a Row

func init() {
	register.DoFn3x0[[]byte, int, func(int, []byte)](&dealFn{})
	register.Emitter2[int, []byte]()
	register.Iter1[[]byte]()
	register.Function1x1(asText)
}

// Register tells Beam of the types that [Train] needs for rows of one kind. Call
// it from an init function, so that it runs on the workers too.
func Register[X Input, L perceptron.Label]() {
	row := reflect.TypeFor[Row[X, L]]()
	if _, again := registered.LoadOrStore(row, true); again {
		return
	}
	beam.RegisterType(row)
	register.DoFn1x2[Row[X, L], []byte, error](&encodeFn[X, L]{})
	register.DoFn3x2[int, func(*[]byte) bool, []byte, []byte, error](&trainFn[X, L]{})
	register.DoFn2x2[[]byte, func(*[]byte) bool, []byte, error](&mergeFn[X, L]{})
}

// Train trains a copy of start on a bounded collection of [Row], for so many rounds
// of one epoch each. It returns a collection of one string: the model's JSON.
//
// A shard's rows must fit in one worker's memory, and so must all the shards'
// models at once. A collection with no rows fails the job.
func Train[X Input, L perceptron.Label](s beam.Scope, rows beam.PCollection, shards, rounds int, start *perceptron.Classifier[X, L]) (beam.PCollection, error) {
	row := reflect.TypeFor[Row[X, L]]()
	_, known := registered.Load(row)
	switch {
	case shards < 1 || rounds < 1:
		return beam.PCollection{}, fmt.Errorf("%w: want 1 or more shards and rounds, got %d and %d", perceptron.ErrOption, shards, rounds)
	case !known:
		return beam.PCollection{}, fmt.Errorf("perceptronbeam: call Register for %v from an init function", row)
	case !rows.IsValid() || rows.Type().Type() != row:
		return beam.PCollection{}, fmt.Errorf("%w: want a collection of %v", perceptron.ErrShape, row)
	case start == nil:
		return beam.PCollection{}, errors.New("perceptronbeam: the starting model is nil; build one with NewClassifier")
	}
	saved, err := json.Marshal(start)
	if err != nil {
		return beam.PCollection{}, err
	}
	s = s.Scope("perceptron.Train")
	copies := stats.Count(s, beam.ParDo(s, &encodeFn[X, L]{}, rows))
	groups := beam.GroupByKey(s, beam.ParDo(s, &dealFn{Shards: shards}, copies))
	model := beam.Create(s, saved)
	for round := range rounds {
		s := s.Scope(fmt.Sprint("round ", round+1))
		trained := beam.ParDo(s, &trainFn[X, L]{Shards: shards}, groups, beam.SideInput{Input: model})
		model = beam.ParDo(s, &mergeFn[X, L]{}, model, beam.SideInput{Input: trained})
	}
	return beam.ParDo(s, asText, model), nil
}

func asText(model []byte) string { return string(model) }
