package perceptron_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func reloaded[M any](t testing.TB, model *M) *M {
	t.Helper()
	loaded := new(M)
	require.NoError(t, json.Unmarshal(must(json.Marshal(*model))(t), loaded))
	return loaded
}

func labelsComeBack[L perceptron.Label](t *testing.T, labels ...L) {
	names := []string{"", "caf\xc3", "\ufffd", "<\u2028\x00\"null\\"}
	c := trainedClassifier(t, mapped(names[:len(labels)], func(name string) []string { return []string{name} }), labels)
	loaded := reloaded(t, c)
	assert.Equal(t, c.Classes(), loaded.Classes())
	for i, label := range labels {
		assert.Equal(t, label, must(loaded.Predict(names[i:i+1]))(t))
		assert.Equal(t, must(c.Scores(names[i:i+1]))(t), must(loaded.Scores(names[i:i+1]))(t))
	}
}

// A colour's own JSON form loses its value.
type colour uint8

func (colour) MarshalJSON() ([]byte, error) { return []byte(`"red"`), nil }

func TestNamesAndLabelsComeBackExactly(t *testing.T) {
	labelsComeBack(t, "", "\xff", "\xfe", "\ufffd")
	labelsComeBack[int64](t, 1<<53, 1<<53+1, math.MinInt64)
	labelsComeBack[uint64](t, math.MaxUint64, math.MaxUint64-1)
	labelsComeBack[float32](t, math.MaxFloat32, -3)
	labelsComeBack(t, 1e300, 0)
	labelsComeBack(t, true, false)
	labelsComeBack[colour](t, 3, 200)
}

func TestOptionsAreSaved(t *testing.T) {
	x, y := gaussian(1, 60, 4, 2)
	p := newPerceptron(t, 4, perceptron.WithActivation(perceptron.Step), perceptron.WithThreshold(0.25), perceptron.WithSeed(math.MaxUint64),
		perceptron.WithShuffle(true), perceptron.WithMargin(0), perceptron.WithLearningRate(0.3), perceptron.WithEpochs(3),
		perceptron.WithBalancedClasses(), perceptron.WithSnapshots(perceptron.PerUpdate), perceptron.WithRandomWeights())
	assert.Equal(t, must(reloaded(t, p).Train(x, y))(t), must(p.Train(x, y))(t))

	c := must(perceptron.NewClassifier[[]string, float64](perceptron.WithValidation(0.3), perceptron.WithMaxEpochs(4), perceptron.WithMaxFeatures(2)))(t)
	loaded := reloaded(t, c)
	assert.Equal(t, must(loaded.Train(mapped(x, asNamed), y))(t), must(c.Train(mapped(x, asNamed), y))(t))
	assert.Equal(t, saved(t, c), saved(t, loaded))
}

func TestOwnActivationNeedsAReceiverWithOne(t *testing.T) {
	p := newPerceptron(t, 1, perceptron.WithActivationFunc(math.Atan), perceptron.WithWeights([]float64{2}, 0))
	file := []byte(saved(t, p))
	refused(t, new(perceptron.Perceptron).UnmarshalJSON(file), perceptron.ErrFormat, "WithActivationFunc")
	receiver := newPerceptron(t, 5, perceptron.WithActivationFunc(math.Atan))
	require.NoError(t, receiver.UnmarshalJSON(file))
	assert.Equal(t, math.Atan(2), must(receiver.Predict([]float64{1}))(t))
}

func TestFileSizeFollowsTheNonZeroWeights(t *testing.T) {
	c := trainedClassifier(t, [][]string{{"a"}, {"b"}}, []int{0, 1}, perceptron.WithMargin(0))
	size := len(saved(t, c))
	x, _ := gaussian(1, 1, 10_000, 2)
	must(c.Update(append(asNamed(x[0]), "b"), 1))(t) // right already, so no step
	assert.Less(t, len(saved(t, c)), size+100)
}

func TestBadFilesLeaveTheReceiverUnchanged(t *testing.T) {
	c := trainedClassifier(t, [][]string{{"a"}, {"b"}, {"c", "b"}}, []int8{1, 2, 3}, perceptron.WithMargin(0))
	good := saved(t, c)
	for _, edit := range [][3]string{
		{`"version":3`, `"version":4,"classes":7`, "format version 4"},
		{`"version":3,`, ``, "not a saved model"},
		{`"Classifier"`, `"Perceptron"`, `"Perceptron" model`},
		{`"named"`, `"sparse"`, `"sparse" input`},
		{`"int8"`, `"string"`, `"string" labels`},
		{`"Step"`, `"Leap"`, `no activation "Leap"`},
		{`"Step"`, `"Step","threshold":1`, "WithThreshold"},
		{`[1,2,3]`, `[1,2,300]`, "300 is not of type int8"},
		{`[1,2,3]`, `[1,2,2]`, "listed twice"},
		{`[1,2,3]`, `[1,2]`, "3 neurons, want 1"},
		{`["a","b","c"]`, `["a","a","c"]`, "repeated"},
		{`["a","b","c"]`, `["a","b",null]`, "UTF-8 string"},
		{`["a","b","c"]`, `["a"]`, "neuron 0"},
		{`"names"`, `"columns":3,"names"`, "not those of named input"},
		{`"weights":[`, `"at":[1],"weights":[`, "wrong number of weights"},
		{`"weights":[`, `"at":[0,1,3],"weights":[`, "out of range"},
		{`{"bias":`, `{"bais":`, "no bias"},
		{`"weights":[`, `"wieghts":[`, "no weights"},
		{`"weights":[`, `"weights":[null,`, "item 0 of a list is null"},
		{`"lag":{"bias":`, `"lag":{"bias":1e9,"was":`, "make it"},
		{`"averaging":true`, `"averaging":false`, "if averaging is on"},
		{`"bias_padding":true`, `"bias_padding":false`, "padding is off"},
		{`"margin":0`, `"margin":-1`, "WithMargin"},
		{`"margin":0`, `"max_features":2`, `"max_features" is 2`},
		{`"steps":`, `"steps":0,"was":`, "after 0 steps"},
		{`"squares":`, `"squares":-`, `"size"`},
		{`"training"`, `"gone"`, "missing"},
		{`"shuffle":true,`, ``, `"shuffle" is missing`},
		{`"seed":0`, `"seed":null`, "null"},
		{`"steps":`, `"steps":null,"steps":`, "null"},
	} {
		require.Contains(t, good, edit[0])
		refused(t, c.UnmarshalJSON([]byte(strings.Replace(good, edit[0], edit[1], 1))), perceptron.ErrFormat, edit[2])
	}
	for end := range len(good) {
		refused(t, c.UnmarshalJSON([]byte(good[:end])), perceptron.ErrFormat)
	}
	assert.Equal(t, good, saved(t, c))

	p := newPerceptron(t, 2, perceptron.WithScaling(true))
	must(p.Train(gateInputs, andTargets))(t)
	good = saved(t, p)
	for _, edit := range [][3]string{
		{`"columns":2`, `"columns":200000000`, "wrong number of weights"},
		{`"threshold":0,`, ``, "threshold"},
		{`"mean":[`, `"mean":[1,`, "2 columns"},
		{`"variance":[`, `"variance":[-`, "cannot describe"},
		{`"width":[1`, `"width":[1e300`, "cannot describe"},
		{`"pace":[`, `"pace":[null,`, "is null"},
		{`"steps":`, `"clock":{"time":0,"factor":1},"steps":`, `"clock"`},
		{good, `null`, "not a saved model"},
	} {
		require.Contains(t, good, edit[0])
		refused(t, p.UnmarshalJSON([]byte(strings.Replace(good, edit[0], edit[1], 1))), perceptron.ErrFormat, edit[2])
	}
	assert.Equal(t, good, saved(t, p))
}

func TestACallbackCannotLoadOverItsModel(t *testing.T) {
	p := newPerceptron(t, 2)
	untrained := []byte(saved(t, p))
	must(p.Train(gateInputs, andTargets, perceptron.WithProgress(func(perceptron.Progress) error {
		require.ErrorContains(t, p.UnmarshalJSON(untrained), "already being trained")
		return nil
	})))(t)
	require.Equal(t, andTargets, must(p.PredictBatch(gateInputs))(t))
}
