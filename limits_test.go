//go:build !race

// The race detector allocates on its own account, and makes sync.Pool forgetful.

package perceptron_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func checkNoAllocation[M any, X perceptron.Input, P model[M, X, float64]](t *testing.T, m P, x []X, y []float64) {
	t.Helper()
	var err error
	pass := func() {
		for i := 0; i < len(x) && err == nil; i++ {
			_, err = m.Update(x[i], y[i])
			if err == nil {
				_, err = m.Predict(x[i])
			}
		}
	}
	pass()
	assert.Less(t, testing.AllocsPerRun(10, pass), 1.0, "%T", m)
	assert.NoError(t, err)
}

func TestPredictAndUpdateAllocateNothing(t *testing.T) {
	x, y := gaussian(1, 100, 30, 2)
	p := newPerceptron(t, 30)
	checkNoAllocation(t, p, x, y)
	checkNoAllocation(t, newPerceptron(t, 30, perceptron.WithActivation(perceptron.Sigmoid)), x, y)
	x, y = gaussian(1, 100, 30, 6)
	named := must(perceptron.NewClassifier[[]string, float64]())(t)
	checkNoAllocation(t, named, mapped(x, asNamed), y)
	checkNoAllocation(t, must(perceptron.NewClassifier[[]float64, float64](perceptron.WithActivation(perceptron.Sigmoid)))(t), x, y)
	checkNoAllocation(t, must(perceptron.NewClassifier[[]float32, float64]())(t), mapped(x, asFloat32), y)
	checkNoAllocation(t, must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t), mapped(x, asSparse), y)
	checkNoAllocation(t, must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t), mapped(x, asHashed), y)
	checkNoAllocation(t, must(perceptron.NewClassifier[record, float64]())(t), mapped(x, asRecord), y)

	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var row [30]float64
		_, _ = p.Predict(row[:])
		_, _ = p.Update(row[:], 1)
		_, _ = named.Predict([]string{"a"})
		_, _ = named.Update([]string{"a"}, 1)
	}), "a row may stay on the caller's stack")
}

// allocated returns the bytes that a call allocates.
func allocated(call func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestTrainDoesNotCopyTheData(t *testing.T) {
	const rows = 50_000
	x, y := gaussian(2, rows, 40, 3)
	opts := options{perceptron.WithEpochs(2), perceptron.WithBalancedClasses(), perceptron.WithValidation(0.1)}
	assert.Less(t, allocated(func() { trainedClassifier(t, x, y, opts...) }), 48*rows)
	sparse := mapped(x, asSparse)
	assert.Less(t, allocated(func() { trainedClassifier(t, sparse, y, opts...) }), 48*rows)
	hashed := mapped(x, asHashed)
	assert.Less(t, allocated(func() { trainedClassifier(t, hashed, y, opts[0]) }), (48+(48+8+40*12)/4)*rows+1<<19)
}

func TestARefusedCallKeepsNoWeights(t *testing.T) {
	x, y := sparseRows(1000, 100, 100_000, 16)
	c := trainedClassifier(t, x[:100], y[:100])
	x[999].Values[0] = math.NaN()
	before := liveBytes()
	refused(t, errorOf(c.Train(x, y)), perceptron.ErrNotFinite)
	assert.Less(t, liveBytes()-before, 8e6, "the weights had grown to 25 MB when the NaN was found")
	runtime.KeepAlive(c)
	runtime.KeepAlive(x)
}

func TestMemoryFollowsTheWeightsThatAreNotZero(t *testing.T) {
	x, y := topics(3000, 1000, 100_000) // 300 MB and more, if all were stored
	var c *perceptron.Classifier[[]string, int]
	assert.Less(t, allocated(func() { c = trainedClassifier(t, x, y, perceptron.WithEpochs(2)) }), 60<<20)
	file := []byte(saved(t, c))
	assert.Less(t, allocated(func() { require.NoError(t, c.UnmarshalJSON(file)) }), 20*len(file))

	for _, junk := range []string{`"neurons":[{}`, `"classes":[1`, `"fields":[1`, `"options":{"":0`} {
		item := junk[strings.IndexAny(junk, "[{")+1:]
		file := []byte(`{"version":2,` + junk + strings.Repeat(","+item, 100_000) + "]}")
		assert.Less(t, allocated(func() { refused(t, c.UnmarshalJSON(file), perceptron.ErrTooLarge) }), len(file))
	}
}

func TestSizeLimitsAreRefusedBeforeAllocating(t *testing.T) {
	const classes = 1 << 14
	y, names := make([]int, classes+1), make([][]string, classes+1)
	for i := range y {
		y[i], names[i] = i, []string{fmt.Sprint(i), fmt.Sprint(-i)}
	}
	row := make([]float32, classes+1)
	dense := mapped(y, func(int) []float32 { return row })
	c, d := trainedClassifier(t, names[:2], y[:2]), must(perceptron.NewClassifier[[]float32, int]())(t)
	before := saved(t, c)

	list := func(item string, n int) string {
		return strings.Join(mapped(y[:n], func(i int) string { return strings.ReplaceAll(item, "#", fmt.Sprintf("%d", 100_000+i)) }), ",")
	}
	file := `{"version":1,"model":"Classifier","input":"named","label":"int","activation":"Step",` +
		`"options":{"bias_padding":true,"averaging":false,"scaling":false,"shuffle":true,"seed":0},` +
		`"training":{"steps":1,"size":{"rows":1}},"classes":[` + list("#", classes) + `],"names":[` + list(`"#"`, classes+1) +
		`],"neurons":[` + list(`{"bias":0,"weights":[]}`, classes) + `]}`

	assert.Less(t, allocated(func() {
		refused(t, errorOf(perceptron.New(1<<28+1, perceptron.WithRandomWeights())), perceptron.ErrTooLarge, "weights")
		refused(t, errorOf(c.Train(names, y)), perceptron.ErrTooLarge, "16384 classes")
		refused(t, errorOf(c.Train(names[:classes], y[:classes])), perceptron.ErrTooLarge, "weights")
		refused(t, errorOf(d.Train(dense[:classes], y[:classes])), perceptron.ErrTooLarge, "weights")
		refused(t, c.UnmarshalJSON([]byte(file)), perceptron.ErrTooLarge, "weights")
	}), 64<<20)
	assert.Equal(t, before, saved(t, c))
	assert.Empty(t, d.Classes())
}

func TestScatteredRecordsAreRefusedBeforeTheirColumnsAreRead(t *testing.T) {
	x, y := make([]record, 30_000), make([]int, 30_000)
	for i := range x {
		x[i] = record{fmt.Sprint(i % 9000): "v"}
	}
	c := must(perceptron.NewClassifier[record, int]())(t)
	ctx := &watched{Context: t.Context()}
	refused(t, errorOf(c.TrainContext(ctx, x, y)), perceptron.ErrTooLarge, "9000 columns")
	assert.Less(t, ctx.looks.Load(), int64(100), "reading the columns takes seconds, and a hundred thousand looks")
}

// A watched context counts the looks at it, which follow the work that a call does.
type watched struct {
	context.Context
	looks atomic.Int64
}

func (c *watched) Done() <-chan struct{} {
	c.looks.Add(1)
	return c.Context.Done()
}

func checkNewClassesCostLittle[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) {
	x := mapped(plane(1, 100).x, form)
	bytes := mapped([]int{300, 3000}, func(classes int) int {
		c := trainedClassifier(t, x[:2], []int{0, 1}, opts...)
		require.NoError(t, c.Calibrate(x[2:4], []int{0, 1}))
		return allocated(func() {
			for class := range classes {
				if _, err := c.Update(x[class%len(x)], class); err != nil {
					t.Fatal(err)
				}
			}
		})
	})
	atMost(t, 16, float64(bytes[1])/float64(bytes[0]), "times the memory for ten times the classes")
}

func TestAClassOnEveryUpdateAllocatesInProportion(t *testing.T) {
	for _, opts := range []options{nil, {sigmoid}} {
		checkNewClassesCostLittle(t, asDense, opts...)
		checkNewClassesCostLittle(t, asNamed, opts...)
		checkNewClassesCostLittle(t, asRecord, opts...)
	}
}
