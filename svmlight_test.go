package perceptron_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// readAll reads text whole and row by row in small pieces, which must agree.
func readAll(t *testing.T, text string) ([]perceptron.Row, error) {
	t.Helper()
	pieces := iotest.HalfReader
	if len(text) < 1000 {
		pieces = iotest.OneByteReader
	}
	var rows []perceptron.Row
	x, y, wantErr := perceptron.ReadSVMLight(strings.NewReader(text))
	for row, err := range perceptron.SVMLightRows(pieces(strings.NewReader(text))) {
		if err != nil {
			require.EqualError(t, wantErr, err.Error())
			return nil, err
		}
		rows = append(rows, row)
	}
	require.NoError(t, wantErr)
	require.Len(t, x, len(rows))
	for i, row := range rows {
		require.Equal(t, row, perceptron.Row{X: x[i], Y: y[i]})
	}
	return rows, nil
}

const cleanFile = "1 7:2.5 0:-100\n-1\n2 4294967295:0.01\n"

var untidyFiles = []string{
	cleanFile,
	strings.ReplaceAll(cleanFile, "\n", "\r\n"),
	strings.ReplaceAll("# old Mac\n"+cleanFile, "\n", "\r"),
	strings.ReplaceAll(cleanFile, " ", "\t"),
	strings.ReplaceAll(cleanFile, "\n", "  \n\n \t\n "),
	strings.ReplaceAll(cleanFile, "\n", " # 5:5\n# 1 1:1\n"),
	strings.TrimSpace(cleanFile),
	"\ufeff" + cleanFile,
	"+1 qid:3 007:+2.50 0:-1e2#\n-1.0 qid:3\n2. 4294967295:1E-2",
	"1 qid:3\f+7:2.5\v0:-100\n-1 sid:2\n2 4294967295:0.01\f",
}

func TestSVMLightFilesAsUsersSaveThem(t *testing.T) {
	for _, text := range untidyFiles {
		assert.Equal(t, []perceptron.Row{
			{X: perceptron.Sparse{Indices: []uint32{7, 0}, Values: []float64{2.5, -100}}, Y: 1},
			{X: perceptron.Sparse{Indices: []uint32{}, Values: []float64{}}, Y: -1},
			{X: perceptron.Sparse{Indices: []uint32{math.MaxUint32}, Values: []float64{0.01}}, Y: 2},
		}, must(readAll(t, text))(t), "%q", text)
	}
	assert.Empty(t, must(readAll(t, ""))(t))
}

func TestSVMLightNumbersEqualParseFloat(t *testing.T) {
	random, line := seeded(1), []byte("0")
	var want []uint64
	for range 200_000 { // a line of megabytes
		number := fmt.Sprintf([]string{"%.*f", "%.*g", "%.*e"}[random.IntN(3)], random.IntN(19), random.NormFloat64()*math.Pow10(random.IntN(20)-8))
		line, want = append(line, " 1:"+number...), append(want, math.Float64bits(must(strconv.ParseFloat(number, 64))(t)))
	}
	assert.Equal(t, want, mapped(must(readAll(t, string(line)))(t)[0].X.Values, math.Float64bits))
}

var badLines = map[string]string{
	"1,2 3:4": "several labels", "1 2 3:4": "several labels", "1 3:4,5": "comma", "1,5 3:4": "decimal comma",
	" 3:4": "label is missing", "spam 3:4": `label "spam"`, "nan 3:4": "not a finite", "1 3:": "is missing", "1 3": "value is missing",
	"1 -3:4": "negative", "1 4294967296:4": "too large", "1 99999999999999999999999:4": "too large", "1 :4": "not a whole number",
	"1 3:NaN": "not a finite", "1 3:-inf": "not a finite", "1 3:1e999": "not a finite", "1 3:1.2.3": "not a finite", "1 3:-": "not a finite",
	"1 cost:2.5 1:0.5": "sample weight", "1 qid:31:0.5": "runs into", "1 +:4": "not a whole number",
}

func TestSVMLightNamesTheLineAndTheCause(t *testing.T) {
	for line, cause := range badLines {
		refused(t, errorOf(readAll(t, "# a\r\n\r\n1 1:1\r\n"+line+"\r\n1")), perceptron.ErrFormat, "line 4:", cause)
	}
	refused(t, errorOf(readAll(t, strings.Repeat(cleanFile, 30_000)+"x")), perceptron.ErrFormat, "line 90001:")

	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(io.WriteString(w, cleanFile))(t)
	require.NoError(t, w.Close())
	refused(t, errorOf(readAll(t, zipped.String())), perceptron.ErrFormat, "line 1:", "gzip")
	for _, start := range []string{"BZh91AY&SY\x00", "\xfd7zXZ\x00\x00"} {
		refused(t, errorOf(readAll(t, start)), perceptron.ErrFormat, "line 1:", "compressed")
	}
	wide := strings.Join(strings.Split(cleanFile, ""), "\x00") + "\x00"
	for _, text := range []string{"\xff\xfe" + wide, "\xfe\xff\x00" + wide, wide} {
		refused(t, errorOf(readAll(t, text)), perceptron.ErrFormat, "line 1:", "UTF-16")
	}
}

func TestSVMLightPassesOnReadErrors(t *testing.T) {
	broken := func() io.Reader {
		return io.MultiReader(strings.NewReader("1 1:1\n2 1:12"), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	_, _, err := perceptron.ReadSVMLight(broken())
	refused(t, err, io.ErrUnexpectedEOF, "line 2")
	var labels []float64
	for row, err := range perceptron.SVMLightRows(broken()) {
		labels = append(labels, row.Y)
		assert.Equal(t, len(labels) == 2, errors.Is(err, io.ErrUnexpectedEOF))
	}
	assert.Equal(t, []float64{1, 0}, labels, "the line that was cut short is not a row")
}

// An endless reader repeats its text.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestSVMLightOnEndlessInput(t *testing.T) {
	rows := 0
	for _, err := range perceptron.SVMLightRows(endless("1 1:1\n")) {
		require.NoError(t, err)
		rows++
		if rows == 100 {
			break
		}
	}
	_, _, err := perceptron.ReadSVMLight(endless(strings.Repeat("1", 4096)))
	refused(t, err, perceptron.ErrTooLarge, "line 1", "64 MiB")
}

func TestSVMLightRowsDoNotOverlap(t *testing.T) {
	x, _, err := perceptron.ReadSVMLight(strings.NewReader("1 1:1\n1 2:2\n"))
	require.NoError(t, err)
	x[0].Indices, x[0].Values = append(x[0].Indices, 9), append(x[0].Values, 9)
	assert.Equal(t, perceptron.Sparse{Indices: []uint32{2}, Values: []float64{2}}, x[1])
}

func FuzzSVMLight(f *testing.F) {
	for _, text := range untidyFiles {
		f.Add(text)
	}
	for line := range badLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := readAll(t, text)
		if err != nil {
			refused(t, err, perceptron.ErrFormat, "line ")
			return
		}
		// A plain reading of the same text must give the same numbers.
		var want, got []float64
		for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
			line, _, _ = strings.Cut(strings.TrimPrefix(line, "\ufeff"), "#")
			for _, token := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\f\v", r) }) {
				if !strings.HasPrefix(token, "qid:") && !strings.HasPrefix(token, "sid:") {
					want = append(want, mapped(strings.Split(token, ":"), func(s string) float64 { return must(strconv.ParseFloat(s, 64))(t) })...)
				}
			}
		}
		c := must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t)
		for _, row := range rows {
			got = append(got, row.Y)
			for j, index := range row.X.Indices {
				got = append(got, float64(index), row.X.Values[j])
			}
			outlook{risks: []error{perceptron.ErrDiverged, perceptron.ErrTarget, perceptron.ErrNotFinite, perceptron.ErrNotTrained}}.check(t, errorOf(c.Update(row.X, row.Y)))
			outlook{risks: []error{perceptron.ErrDiverged, perceptron.ErrTarget, perceptron.ErrNotFinite, perceptron.ErrNotTrained}}.check(t, errorOf(c.Predict(row.X)))
		}
		require.Equal(t, want, got)
		saved(t, c)
	})
}
