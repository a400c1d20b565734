package perceptron_test

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// digest sums up the weights and biases of every class.
func digest[X perceptron.Input](t *testing.T, c *perceptron.Classifier[X, float64]) string {
	return hash(mapped(c.Classes(), func(class float64) string {
		features, bias, err := c.Weights(class)
		require.NoError(t, err)
		return fmt.Sprint(mapped(features, func(f perceptron.Feature) string {
			index := int64(f.Index)
			if f.Name == "" {
				index = int64(uint32(f.Index)) // which is negative as an int of 32 bits
			}
			return fmt.Sprint(index, f.Name, f.Weight)
		}), bias)
	}))
}

func hash[T string | float64](values []T) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, values)))
}

// onAnyCores runs a check on rows of mixed units, and on wide rows of many classes.
func onAnyCores(check func(mixed, wide table)) {
	var mixed, wide table
	mixed.x, mixed.y = gaussian(1, 3000, 37, 2)
	for _, row := range mixed.x {
		for j := range row {
			row[j] = float64(row[j]*float64(j+1))/3 + float64(j)
		}
	}
	wide.x, wide.y = gaussian(2, 500, 600, 11)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		check(mixed, wide)
	}
}

// Users pin these bits in their own tests. They may never change.
func TestTextbookBitsNeverChange(t *testing.T) {
	onAnyCores(func(mixed, wide table) {
		p := newPerceptron(t, 37, perceptron.WithShuffle(true), perceptron.WithRandomWeights(), perceptron.WithAveraging(true),
			perceptron.WithLearningRate(0.1), perceptron.WithSeed(7), perceptron.WithEpochs(6))
		for range 2 {
			must(p.Train(mixed.x, mixed.y))(t)
		}
		assert.Equal(t, "926f9e1fe1c3c7b2", hash(append(p.Weights(), p.Bias())))
		opts := options{perceptron.WithScaling(false), perceptron.WithAveraging(false), perceptron.WithMargin(2), perceptron.WithEpochs(7)}
		assert.Equal(t, "c93053262fe032d7", digest(t, trainedClassifier(t, wide.x, wide.y, opts...)))
		assert.Equal(t, "8047288a46b693a4", digest(t, trainedClassifier(t, mapped(mixed.x, asHashed), mixed.y, append(opts, perceptron.WithBalancedClasses())...)))
	})
}

// These may change only to fix a fault or to gain accuracy, and CHANGELOG.md must then say so.
func TestSameBitsOnEveryCPU(t *testing.T) {
	onAnyCores(func(mixed, wide table) {
		p := newPerceptron(t, 37, perceptron.WithShuffle(true), perceptron.WithRandomWeights(), perceptron.WithScaling(true),
			perceptron.WithAveraging(true), perceptron.WithLearningRate(0.1), perceptron.WithSeed(7))
		h := must(p.Train(mixed.x[:100], mixed.y[:100], perceptron.WithEpochs(2)))(t)
		later := must(p.Train(mixed.x, mixed.y, perceptron.WithEpochs(3)))(t)
		assert.Equal(t, "7e1d20d0a3b3b47a", hash(slices.Concat(h.Loss, later.Loss, p.Weights(), []float64{p.Bias()})))
		assert.Equal(t, "022ef58f62cd2af8", digest(t, trainedClassifier(t, wide.x, wide.y)))
		assert.Equal(t, "39fba74b0b743fd2", digest(t, trainedClassifier(t, mapped(mixed.x, asFloat32), mixed.y, perceptron.WithScaling(false), perceptron.WithBalancedClasses())))
		assert.Equal(t, "d562c7d8d325b04f", digest(t, trainedClassifier(t, mapped(wide.x, asHashed), wide.y, perceptron.WithValidation(0.1), perceptron.WithMaxEpochs(4))))
		assert.Equal(t, "f8b53f6135eeae15", digest(t, trainedClassifier(t, mapped(mixed.x, asNamed), mixed.y, perceptron.WithLearningRate(0.3))))
		assert.Equal(t, "d05bc3356d423751", digest(t, newPupil(t, asDense).train(mixed).stream(mixed).Classifier))
		assert.Equal(t, "4ce880ad61329564", digest(t, newPupil(t, asSparse).stream(mixed).train(mixed).Classifier))
		merged := newPupil(t, asDense)
		for range 2 {
			require.NoError(t, merged.Merge(trainShards(merged, dealt(mixed, 3))...))
		}
		assert.Equal(t, "95ec8cfefb7296b2", digest(t, merged.Classifier))
		x, y := sentences(1, 200)
		assert.Equal(t, "d398b85a0da1d127", hash([]string{saved(t, trainedTagger(t, x, y, perceptron.WithLearningRate(0.3)))}))
		curved := newPupil(t, asDense, perceptron.WithKernel(), perceptron.WithMaxRows(150), perceptron.WithEpochs(2)).train(table{mixed.x[:400], mixed.y[:400]})
		assert.Equal(t, "d49c943f6486588a", hash(must(curved.Scores(mixed.x[500]))(t)))
	})
}
