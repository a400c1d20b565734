// Command tagger learns to label words, says how well it does on every tenth
// sentence, which it holds out, and labels a sentence of yours.
//
//	go run ./examples/tagger [-data FILE] [WORD...]
//
// The file has a word and its label on each line, and an empty line after each
// sentence. With none, it learns English parts of speech. README.md credits that data.
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/perceptron/perceptron"
)

//go:embed english.txt.gz
var english []byte

func main() {
	log.SetFlags(0)
	path := flag.String("data", "", "the `file` to learn from")
	flag.Parse()
	text, err := read(*path)
	check(err)
	sentences, labels, err := parse(text)
	check(err)

	var x, testX [][][]string
	var y, testY [][]string
	for i, words := range sentences {
		if i%10 == 1 {
			testX, testY = append(testX, features(words)), append(testY, labels[i])
		} else {
			x, y = append(x, features(words)), append(y, labels[i])
		}
	}
	t, err := perceptron.NewTagger[string]()
	check(err)
	_, err = t.Train(x, y)
	check(err)
	got, err := t.PredictBatch(testX)
	check(err)
	check(printReport(testY, got))

	words := strings.Fields(cmp.Or(strings.Join(flag.Args(), " "), "They can fish , but they never open a can ."))
	tags, err := t.Predict(features(words))
	check(err)
	fmt.Println()
	for i, word := range words {
		fmt.Printf("%s/%s ", word, tags[i])
	}
	fmt.Println()
}

// printReport reports on spans if the labels mark them, and otherwise on words.
func printReport(want, got [][]string) (err error) {
	var report fmt.Stringer
	report, err = perceptron.EvaluateSpans(want, got)
	if errors.Is(err, perceptron.ErrTarget) {
		report, err = perceptron.Evaluate(slices.Concat(want...), slices.Concat(got...))
	}
	if err == nil {
		fmt.Println("Held-out", report)
	}
	return err
}

func read(path string) ([]byte, error) {
	if path != "" {
		return os.ReadFile(path)
	}
	r, err := gzip.NewReader(bytes.NewReader(english))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func parse(text []byte) (sentences, labels [][]string, err error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, nil, errors.New("the file is not UTF-8 text: unpack it, or save it as UTF-8")
	}
	var words, tags []string
	lines := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(string(text))
	for n, line := range strings.Split(lines+"\n", "\n") {
		switch fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }); {
		case len(fields) == 2:
			words, tags = append(words, fields[0]), append(tags, fields[1])
		case len(fields) > 0:
			return nil, nil, fmt.Errorf("line %d has %d fields; want a word and its label, with a space or a tab between them", n+1, len(fields))
		case len(words) > 0:
			sentences, labels, words, tags = append(sentences, words), append(labels, tags), nil, nil
		}
	}
	if len(sentences) < 2 {
		return nil, nil, errors.New("the file needs two or more sentences, with an empty line after each")
	}
	return sentences, labels, nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
