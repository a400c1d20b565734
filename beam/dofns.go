package perceptronbeam

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/perceptron/perceptron"
)

// encodeFn gives a row the bytes by which it is counted, dealt and sorted.
type encodeFn[X Input, L perceptron.Label] struct{ encoder beam.ElementEncoder }

func (f *encodeFn[X, L]) Setup() { f.encoder = beam.NewElementEncoder(reflect.TypeFor[Row[X, L]]()) }

func (f *encodeFn[X, L]) ProcessElement(row Row[X, L]) ([]byte, error) {
	var encoded bytes.Buffer
	err := f.encoder.Encode(row, &encoded)
	return encoded.Bytes(), err
}

// dealFn sends a row to the shard that its hash picks, and its copies to the next ones in turn.
type dealFn struct{ Shards int }

func (f *dealFn) ProcessElement(row []byte, copies int, emit func(shard int, row []byte)) {
	hash := sha256.Sum256(row)
	first := int(binary.BigEndian.Uint64(hash[:]) % uint64(f.Shards))
	for i := range copies {
		emit((first+i)%f.Shards, row)
	}
}

// trainFn trains the model for an epoch on one shard.
type trainFn[X Input, L perceptron.Label] struct{ Shards int }

func (f *trainFn[X, L]) ProcessElement(shard int, rows func(*[]byte) bool, model []byte) ([]byte, error) {
	var encoded [][]byte
	for row := []byte(nil); rows(&row); {
		encoded = append(encoded, row)
	}
	slices.SortFunc(encoded, bytes.Compare) // as a runner's order is not repeatable
	x, y := make([]X, len(encoded)), make([]L, len(encoded))
	decoder := beam.NewElementDecoder(reflect.TypeFor[Row[X, L]]())
	for i := range encoded {
		decoded, err := decoder.Decode(bytes.NewReader(encoded[i]))
		if err != nil {
			return nil, err
		}
		row := decoded.(Row[X, L])
		x[i], y[i], encoded[i] = row.X, row.Y, nil
	}
	var c perceptron.Classifier[X, L]
	if err := c.UnmarshalJSON(model); err != nil {
		return nil, err
	}
	if _, err := c.Train(x, y, perceptron.WithEpochs(1), perceptron.WithShuffle(true), perceptron.WithShardCount(f.Shards)); err != nil {
		return nil, fmt.Errorf("shard %d: %w", shard, err)
	}
	return c.MarshalJSON()
}

// mergeFn joins a round's shards. Their order makes no difference to Merge.
type mergeFn[X Input, L perceptron.Label] struct{}

func (*mergeFn[X, L]) ProcessElement(model []byte, trained func(*[]byte) bool) ([]byte, error) {
	var shards []*perceptron.Classifier[X, L]
	for saved := []byte(nil); trained(&saved); {
		shard := new(perceptron.Classifier[X, L])
		if err := shard.UnmarshalJSON(saved); err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	if len(shards) == 0 {
		return nil, fmt.Errorf("%w: there are no rows to train on", perceptron.ErrShape)
	}
	var c perceptron.Classifier[X, L]
	if err := c.UnmarshalJSON(model); err != nil {
		return nil, err
	}
	if err := c.Merge(shards...); err != nil {
		return nil, err
	}
	return c.MarshalJSON()
}
