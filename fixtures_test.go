package perceptron_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A fixture is a saved model, and what it must give for ever.
type fixture[X perceptron.Input, L perceptron.Label] struct {
	Model         json.RawMessage `json:"model"`
	Rows          []X             `json:"rows"`
	Predictions   []L             `json:"predictions"`
	Scores        [][]float64     `json:"scores"`
	Probabilities [][]float64     `json:"probabilities"` // if it was calibrated
}

func readFixture[X perceptron.Input, L perceptron.Label](t *testing.T, name string, model json.Unmarshaler) fixture[X, L] {
	f := decoded[fixture[X, L]](t, must(os.ReadFile(filepath.Join("testdata", name)))(t))
	require.NotEmpty(t, f.Rows)
	require.NoError(t, model.UnmarshalJSON(f.Model))
	return f
}

// checkNothingLost compares a file with what its model saves now, but for what a
// migration changes. The tests of the migrations cover that.
func checkNothingLost(t *testing.T, file, again string) {
	unmigrated := func(text string) string {
		for pattern, with := range map[string]string{
			`"version":\d`: `"version":0`, `"(scale|columns)":(\{"rows":\d+),"mean"[^}]*`: `"columns":$2`,
			`"last":\[[^]]*],`: ``, `"spans":\[[^]]*],`: ``, `,"lineage":\{"unknown":true}`: ``,
		} {
			text = regexp.MustCompile(pattern).ReplaceAllString(text, with)
		}
		return text
	}
	if strings.Contains(file, `"version":1`) {
		again = regexp.MustCompile(`("columns":\{"rows":\d+),[^}]*`).ReplaceAllString(again, `$1`)
	}
	if !strings.Contains(file, `"version":3`) {
		file, again = unmigrated(file), unmigrated(again)
	}
	assert.JSONEq(t, file, again, "nothing is lost")
}

func checkFixture[X perceptron.Input, L perceptron.Label](t *testing.T, name string) {
	var c perceptron.Classifier[X, L]
	f := readFixture[X, L](t, name, &c)
	assert.Equal(t, f.Predictions, must(c.PredictBatch(f.Rows))(t))
	assert.Equal(t, f.Scores, mapped(f.Rows, func(x X) []float64 { return must(c.Scores(x))(t) }))
	for i, want := range f.Probabilities {
		assert.Equal(t, want, must(c.Probabilities(f.Rows[i]))(t))
	}
	checkNothingLost(t, string(f.Model), saved(t, c))
	require.NoError(t, c.Clone().Prune(3))
	_, _, weightsErr := c.Weights(f.Predictions[0])
	_, _, explainErr := c.Explain(f.Rows[0], f.Predictions[0])
	linear := outlook{faults: when(strings.Contains(name, "kernel"), perceptron.ErrOption)}
	linear.check(t, weightsErr)
	linear.check(t, explainErr)
	must(c.Train(f.Rows, f.Predictions))(t)
}

// The files in testdata/v1 must never change.
func TestVersion1KeepsOpening(t *testing.T) {
	for _, name := range []string{"v1/perceptron.json", "v1/perceptron-identity.json"} {
		var p perceptron.Perceptron
		f := readFixture[[]float64, float64](t, name, &p)
		assert.Equal(t, f.Predictions, must(p.PredictBatch(f.Rows))(t))
		assert.Equal(t, f.Scores, mapped(f.Rows, func(x []float64) []float64 { return []float64{must(p.Score(x))(t)} }))
		checkNothingLost(t, string(f.Model), saved(t, p))
		must(p.Train(f.Rows, f.Predictions, perceptron.WithEpochs(1)))(t)
	}
	checkFixture[[]float64, string](t, "v1/classifier-float64.json")
	checkFixture[[]float32, bool](t, "v1/classifier-float32.json")
	checkFixture[perceptron.Sparse, uint64](t, "v1/classifier-sparse.json")
	checkFixture[[]string, int](t, "v1/classifier-named.json")
}

func TestVersion1ScaleIsMigrated(t *testing.T) {
	var c perceptron.Classifier[[]float64, string]
	f := readFixture[[]float64, string](t, "v1/classifier-float64.json", &c)
	old := decoded[struct {
		Training struct {
			Scale struct {
				Rows               float64
				Scatter, Low, High []float64
			}
		}
	}](t, f.Model).Training.Scale
	features, _, err := c.Weights("ant")
	require.NoError(t, err)
	for _, w := range features {
		spread := max(math.Sqrt(old.Scatter[w.Index]/old.Rows), (old.High[w.Index]-old.Low[w.Index])/8)
		assert.InEpsilon(t, spread, w.Strength/w.Weight, 1e-14)
	}
	refused(t, c.UnmarshalJSON(bytes.Replace(f.Model, []byte(`"low":[`), []byte(`"low":[null,`), 1)), perceptron.ErrFormat, "null")
}

// The files in testdata/v2 must never change either.
func TestVersion2KeepsOpening(t *testing.T) {
	checkFixture[[]float64, float64](t, "v2/dense.json")
	checkFixture[perceptron.Sparse, float64](t, "v2/sparse.json")
	checkFixture[record, float64](t, "v2/record.json")
	checkFixture[[]string, float64](t, "v2/pruned.json")
	checkFixture[[]float64, float64](t, "v2/given.json")
	checkFixture[[]float64, float64](t, "v2/kernel.json")
	checkFixture[record, float64](t, "v2/kernel-record.json")
	checkFixture[perceptron.Sparse, float64](t, "v2/merged.json")
	checkTaggerFixture(t, "v2/tagger.json")
}

// Nor may those in testdata/v3.
func TestVersion3KeepsOpening(t *testing.T) {
	checkFixture[[]float64, float64](t, "v3/gaps.json")
	checkFixture[perceptron.Sparse, float64](t, "v3/sparse-gaps.json")
	checkFixture[[]float64, float64](t, "v3/opening.json")
	checkFixture[perceptron.Sparse, float64](t, "v3/merged.json")
	checkFixture[[]string, float64](t, "v3/blank.json")
	checkFixture[[]float64, float64](t, "v3/kernel.json")
	checkTaggerFixture(t, "v3/tagger.json")
}

func checkTaggerFixture(t *testing.T, name string) {
	var tagger perceptron.Tagger[string]
	f := decoded[struct {
		Model       json.RawMessage
		Rows        [][][]string
		Predictions [][]string
	}](t, must(os.ReadFile(filepath.Join("testdata", name)))(t))
	require.NoError(t, tagger.UnmarshalJSON(f.Model))
	require.NotEmpty(t, f.Rows)
	assert.Equal(t, f.Predictions, must(tagger.PredictBatch(f.Rows))(t))
	checkNothingLost(t, string(f.Model), saved(t, tagger))
}

func TestVersion2LosesItsLastRow(t *testing.T) {
	var c perceptron.Classifier[record, float64]
	f := readFixture[record, float64](t, "v2/record.json", &c)
	require.Contains(t, string(f.Model), `"last":[-0.37587472796440125,-0.39229294657707214,-0.817148745059967,4]`)
	assert.NotContains(t, saved(t, c), "0.37587")
}
