package perceptron_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// Users pin these bits in their own tests. A change here breaks their programs.
func TestSameBitsOnEveryCPU(t *testing.T) {
	x, y := gaussian(1, 3000, 37, 2)
	for _, row := range x {
		for j := range row {
			row[j] = float64(row[j]*float64(j+1))/3 + float64(j)
		}
	}
	wide, labels := gaussian(2, 500, 600, 11)
	digest := func(model json.Marshaler) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(saved(t, model)))) }

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		p := newPerceptron(t, 37, perceptron.WithShuffle(true), perceptron.WithRandomWeights(), perceptron.WithScaling(true),
			perceptron.WithAveraging(true), perceptron.WithLearningRate(0.1), perceptron.WithSeed(7))
		h := must(p.Train(x[:100], y[:100], perceptron.WithEpochs(2)))(t)
		assert.Equal(t, "[47 47 533 312 450]", fmt.Sprint(append(h.Loss, must(p.Train(x, y, perceptron.WithEpochs(3)))(t).Loss...)))
		assert.Equal(t, "441374a4a45d0583", digest(p))
		assert.Equal(t, "ce1435f455f9e8ae", digest(trainedClassifier(t, wide, labels)))
		assert.Equal(t, "597a5c52cbbacde7", digest(trainedClassifier(t, mapped(x, asFloat32), y, perceptron.WithScaling(false), perceptron.WithBalancedClasses())))
		assert.Equal(t, "335c1e5a2f1e630f", digest(trainedClassifier(t, mapped(wide, asHashed), labels, perceptron.WithValidation(0.1), perceptron.WithMaxEpochs(4))))
		assert.Equal(t, "1709d636ed462a04", digest(trainedClassifier(t, mapped(x, asNamed), y, perceptron.WithLearningRate(0.3))))
	}
}

// A fixture is a saved model, and what it must give for ever.
type fixture[X perceptron.Input, L perceptron.Label] struct {
	Model       json.RawMessage `json:"model"`
	Rows        []X             `json:"rows"`
	Predictions []L             `json:"predictions"`
	Scores      [][]float64     `json:"scores"`
}

func readFixture[X perceptron.Input, L perceptron.Label](t *testing.T, name string, model json.Unmarshaler) fixture[X, L] {
	f := decoded[fixture[X, L]](t, must(os.ReadFile(filepath.Join("testdata", "v1", name)))(t))
	require.NotEmpty(t, f.Rows)
	require.NoError(t, model.UnmarshalJSON(f.Model))
	return f
}

func checkFixture[X perceptron.Input, L perceptron.Label](t *testing.T, name string) {
	var c perceptron.Classifier[X, L]
	f := readFixture[X, L](t, name, &c)
	assert.Equal(t, f.Predictions, must(c.PredictBatch(f.Rows))(t))
	assert.Equal(t, f.Scores, mapped(f.Rows, func(x X) []float64 { return must(c.Scores(x))(t) }))
	assert.JSONEq(t, string(f.Model), saved(t, c), "nothing is lost")
	must(c.Train(f.Rows, f.Predictions))(t)
}

// The files in testdata/v1 must never change.
func TestVersion1KeepsOpening(t *testing.T) {
	for _, name := range []string{"perceptron.json", "perceptron-identity.json"} {
		var p perceptron.Perceptron
		f := readFixture[[]float64, float64](t, name, &p)
		assert.Equal(t, f.Predictions, must(p.PredictBatch(f.Rows))(t))
		assert.Equal(t, f.Scores, mapped(f.Rows, func(x []float64) []float64 { return []float64{must(p.Score(x))(t)} }))
		assert.JSONEq(t, string(f.Model), saved(t, p), "nothing is lost")
	}
	checkFixture[[]float64, string](t, "classifier-float64.json")
	checkFixture[[]float32, bool](t, "classifier-float32.json")
	checkFixture[perceptron.Sparse, uint64](t, "classifier-sparse.json")
	checkFixture[[]string, int](t, "classifier-named.json")
}
