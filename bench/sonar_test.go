package bench_test

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

var folder = flag.String("data", "", "the `folder` that holds the data sets")

// After 57 million rows, one rounding out of place would show.
func TestSonarEqualsScikitLearn(t *testing.T) {
	if *folder == "" {
		t.Skip("needs -data")
	}
	var want struct {
		Epochs  int
		Weights []float64
		Bias    float64
	}
	file, err := os.ReadFile("testdata/sonar.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &want))

	set := data.Folder(*folder).Table("sonar.all-data", data.Last)
	y := make([]float64, len(set.Y))
	for i, label := range set.Y {
		if label == "M" {
			y[i] = 1
		}
	}
	p, err := perceptron.New(len(want.Weights), perceptron.WithMargin(0))
	require.NoError(t, err)
	h, err := p.Train(set.X, y, perceptron.WithMaxEpochs(1_000_000))
	require.NoError(t, err)
	assert.Equal(t, want.Epochs, len(h.Loss))
	assert.Equal(t, want.Weights, p.Weights())
	assert.Equal(t, want.Bias, p.Bias())
}
