package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func TestMain(m *testing.M) { ptest.Main(m) }

func trainOn(t *testing.T, lines []string, files int) (model []byte, err error) {
	folder := t.TempDir()
	for i := range files {
		part := strings.Join(lines[i*len(lines)/files:(i+1)*len(lines)/files], "\n")
		require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint("part-", i)), []byte(part), 0o600))
	}
	output := filepath.Join(folder, "model.json")
	if err := train(filepath.Join(folder, "part-*"), output, 5, 3); err != nil {
		assert.NoFileExists(t, output)
		return nil, err
	}
	return os.ReadFile(output)
}

func TestTheFilesMakeNoDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var lines []string
	for range 640 {
		label := random.IntN(3)
		lines = append(lines, fmt.Sprintf("%d %d:1 %d:0.%d", label, label, 3+random.IntN(9), random.IntN(9)))
	}
	want, err := trainOn(t, lines, 4)
	require.NoError(t, err)
	for _, order := range [][]string{lines, slices.Sorted(slices.Values(lines))} {
		got, err := trainOn(t, order, 64)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got))
	}
	var c perceptron.Classifier[perceptron.Sparse, float64]
	require.NoError(t, c.UnmarshalJSON(want))
	for label := range uint32(3) {
		got, err := c.Predict(perceptron.Sparse{Indices: []uint32{label}, Values: []float64{1}})
		require.NoError(t, err)
		assert.EqualValues(t, label, got)
	}
}

func TestBadInputFailsTheJobWithItsCause(t *testing.T) {
	_, err := trainOn(t, []string{"1 1:1", "0 2:1", "1 1:1", "0 2:oops"}, 2)
	for _, text := range []string{"part-1", "line 2", "oops"} {
		require.ErrorContains(t, err, text)
	}
	_, err = trainOn(t, []string{"# nothing"}, 1)
	require.ErrorContains(t, err, "no rows")
}
