// Command train trains a classifier from svmlight files, and writes its JSON.
//
//	go run ./cmd/train -input 'data/part-*' -output model.json
//
// It runs on Prism, in process, unless Beam's own flags name another runner.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"github.com/perceptron/perceptron"
	perceptronbeam "github.com/perceptron/perceptron/beam"
)

type row = perceptronbeam.Row[perceptron.Sparse, float64]

func init() {
	perceptronbeam.Register[perceptron.Sparse, float64]()
	register.Function3x1(readRows)
	register.Emitter1[row]()
}

func main() {
	input := flag.String("input", "", "a `pattern` that matches the svmlight files, which may end in .gz")
	output := flag.String("output", "", "the `file` for the model")
	shards := flag.Int("shards", 4, "how many shards to deal the rows into")
	rounds := flag.Int("rounds", 10, "how many times to train and merge them")
	flag.Parse()
	beam.Init()
	if err := train(*input, *output, *shards, *rounds); err != nil {
		fmt.Fprintln(os.Stderr, err) // as Beam has taken over package log
		os.Exit(1)
	}
}

func train(input, output string, shards, rounds int) error {
	if input == "" || output == "" {
		return errors.New("give -input and -output")
	}
	start, err := perceptron.NewClassifier[perceptron.Sparse, float64]()
	if err != nil {
		return err
	}
	pipeline, s := beam.NewPipelineWithRoot()
	files := fileio.ReadMatches(s, beam.Reshuffle(s, fileio.MatchFiles(s, input, fileio.MatchEmptyDisallow())))
	model, err := perceptronbeam.Train(s, beam.ParDo(s, readRows, files), shards, rounds, start)
	if err != nil {
		return err
	}
	textio.Write(s, output, model)
	return beamx.Run(context.Background(), pipeline)
}

func readRows(ctx context.Context, file fileio.ReadableFile, emit func(row)) error {
	r, err := file.Open(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Metadata.Path, err)
	}
	for line, err := range perceptron.SVMLightRows(r) {
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", file.Metadata.Path, err), r.Close())
		}
		emit(row(line))
	}
	return r.Close()
}
