// Package data reads the public data sets that docs/accuracy.md lists, and makes synthetic ones.
package data

import (
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/perceptron/perceptron"
)

// A Set is labelled rows.
type Set[X perceptron.Input] struct {
	X []X
	Y []string
}

// Add appends a row.
func (s *Set[X]) Add(x X, y string) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// A Split is rows to learn from and rows to be tested on.
type Split[X perceptron.Input] struct{ Train, Test Set[X] }

// Folds returns five splits: row i is tested in split i mod 5.
func (s Set[X]) Folds() []Split[X] {
	splits := make([]Split[X], 5)
	for fold := range splits {
		for i, x := range s.X {
			if i%len(splits) == fold {
				splits[fold].Test.Add(x, s.Y[i])
			} else {
				splits[fold].Train.Add(x, s.Y[i])
			}
		}
	}
	return splits
}

// Must returns v, or ends the program with err.
func Must[T any](v T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return v
}

// A Folder holds the data files. Its methods end the program if they cannot read one.
type Folder string

func (f Folder) text(name string) string {
	return string(Must(os.ReadFile(filepath.Join(string(f), name))))
}

// Last stands for the last column of a table.
const Last = -1

// Table reads comma-separated numbers, with the label in the given column. Any
// columns before a label other than [Last] are identifiers, and are dropped.
func (f Folder) Table(name string, label int) (s Set[[]float64]) {
	for _, record := range Must(csv.NewReader(strings.NewReader(f.text(name))).ReadAll()) {
		y, fields := record[len(record)-1], record[:len(record)-1]
		if label != Last {
			y, fields = record[label], record[label+1:]
		}
		x := make([]float64, len(fields))
		for j, field := range fields {
			x[j] = Must(strconv.ParseFloat(field, 64))
		}
		s.Add(x, y)
	}
	return s
}

// SVMLight reads a file in that format.
func (f Folder) SVMLight(name string) (s Set[perceptron.Sparse]) {
	for row, err := range perceptron.SVMLightRows(strings.NewReader(f.text(name))) {
		s.Add(Must(row, err).X, fmt.Sprint(row.Y))
	}
	return s
}

// MNIST reads the "train" or the "t10k" images, with pixels from 0 to 255.
func (f Folder) MNIST(part string) (s Set[[]float64]) {
	unzip := func(name string, header int) []byte {
		return Must(io.ReadAll(f.Open("mnist/" + part + name)))[header:]
	}
	pixels, labels := unzip("-images-idx3-ubyte.gz", 16), unzip("-labels-idx1-ubyte.gz", 8)
	values := make([]float64, len(pixels))
	for i, pixel := range pixels {
		values[i] = float64(pixel)
	}
	for x := range slices.Chunk(values, len(values)/len(labels)) {
		s.Add(x, fmt.Sprint(labels[len(s.Y)]))
	}
	return s
}

// SMS reads the text messages as their lower-cased words.
func (f Folder) SMS() (s Set[[]string]) {
	word := regexp.MustCompile("[a-z0-9]+")
	for line := range strings.Lines(f.text("SMSSpamCollection")) {
		label, message, _ := strings.Cut(line, "\t")
		s.Add(word.FindAllString(strings.ToLower(message), -1), label)
	}
	return s
}

// POS reads the "dev" or the "test" treebank as a row for each word, labelled with its part of speech.
func (f Folder) POS(part string) (s Set[[]string]) {
	for sentence := range strings.SplitSeq(f.text("en_ewt-ud-"+part+".conllu"), "\n\n") {
		words, tags := []string{"<s>"}, []string{""}
		for line := range strings.Lines(sentence) {
			columns := strings.Split(line, "\t")
			if _, err := strconv.Atoi(columns[0]); err == nil {
				words, tags = append(words, columns[1]), append(tags, columns[3])
			}
		}
		words = append(words, "</s>")
		for i := 1; i < len(tags); i++ {
			s.Add(wordFeatures(words[i-1], words[i], words[i+1]), tags[i])
		}
	}
	return s
}

func wordFeatures(before, word, after string) []string {
	end := func(w string, n int) string {
		letters := []rune(w)
		return string(letters[max(0, len(letters)-n):])
	}
	first := []rune(word)[0]
	before, word, after = strings.ToLower(before), strings.ToLower(word), strings.ToLower(after)
	features := []string{
		"word=" + word, "end1=" + end(word, 1), "end2=" + end(word, 2), "end3=" + end(word, 3), "first=" + string(first),
		"before=" + before, "after=" + after, "before3=" + end(before, 3), "after3=" + end(after, 3),
	}
	if unicode.IsUpper(first) {
		features = append(features, "upper")
	}
	return features
}

// Banking reads the "train" or the "test" questions of banking77 as their words and pairs of words.
func (f Folder) Banking(part string) (s Set[[]string]) {
	word := regexp.MustCompile("[a-z0-9]+")
	for _, record := range Must(csv.NewReader(strings.NewReader(f.text("tables/banking77-" + part + ".csv"))).ReadAll())[1:] {
		words := word.FindAllString(strings.ToLower(record[0]), -1)
		for i := range max(len(words)-1, 0) {
			words = append(words, words[i]+" "+words[i+1])
		}
		s.Add(words, record[1])
	}
	return s
}

// Open returns the contents of a file, unpacked if its name ends in .gz.
func (f Folder) Open(name string) io.Reader {
	r := strings.NewReader(f.text(name))
	if strings.HasSuffix(name, ".gz") {
		return Must(gzip.NewReader(r))
	}
	return r
}

// Records reads a CSV file in tables/.
func (f Folder) Records(name, label string) Set[perceptron.Record] {
	x, y, err := perceptron.ReadCSV(f.Open("tables/"+name), label)
	return Must(Set[perceptron.Record]{x, y}, err)
}
