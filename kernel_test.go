package perceptron_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

func curved(t *testing.T, opts ...perceptron.Option) pupil[[]float64] {
	return newPupil(t, asDense, append(opts, perceptron.WithKernel())...)
}

func TestAKernelLearnsEveryGate(t *testing.T) {
	for gate := range 16 {
		d := table{gateInputs, mapped([]int{0, 1, 2, 3}, func(i int) float64 { return float64(gate >> i & 1) })}
		for seed := range uint64(5) {
			require.Zero(t, curved(t, perceptron.WithSeed(seed)).train(d).wrong(d))
			require.Zero(t, newPupil(t, asRecord, perceptron.WithKernel(), perceptron.WithSeed(seed)).train(d).wrong(d))
		}
	}
}

func xorOfTwo(v []float64, _ float64) bool { return v[0]*v[1] > 0 }

func TestAKernelLearnsCurves(t *testing.T) {
	// along puts a row near the point of a class's curve that a third value picks.
	along := func(point func(class, u float64) (x, y float64)) func([]float64, float64) bool {
		return func(v []float64, noise float64) bool {
			u := math.Abs(noise) * 1000
			x, y := point(math.Copysign(1, noise), u-math.Floor(u))
			v[0], v[1] = x+0.05*v[0], y+0.05*v[1]
			return noise > 0
		}
	}
	for _, shape := range []struct {
		name    string
		columns int
		limit   float64
		label   func([]float64, float64) bool
	}{
		{"circles", 2, 1, along(func(c, u float64) (x, y float64) { return (3 + c) / 4 * math.Cos(7*u), (3 + c) / 4 * math.Sin(7*u) })},
		{"moons", 2, 1, along(func(c, u float64) (x, y float64) { return c * (math.Cos(3*u) - 0.5), c * (math.Sin(3*u) - 0.25) })},
		{"spirals", 2, 3, along(func(c, u float64) (x, y float64) {
			return c * (0.2 + 2*u) * math.Cos(10*u), c * (0.2 + 2*u) * math.Sin(10*u)
		})},
		{"XOR beside noise", 5, 5, xorOfTwo},
	} {
		atMost(t, shape.limit, curved(t).train(generate(1, 1000, shape.columns, shape.label)).wrong(generate(2, 1000, shape.columns, shape.label)), shape.name)
	}
}

func TestAKernelTakesAwkwardRows(t *testing.T) {
	data, test := generate(1, 600, 3, xorOfTwo), generate(2, 1000, 3, xorOfTwo)
	clean := curved(t).train(data).wrong(test)
	atMost(t, 1, curved(t).train(data.with(0, -999999)).wrong(test)-clean, "a sentinel")
	atMost(t, 1, curved(t).train(table{data.x[:3], data.y[:3]}).train(data).wrong(test)-clean, "three rows first")
	atMost(t, 0.2, curved(t).train(data.scaled(1e300)).wrong(test.scaled(1e300))-clean, "a huge unit")

	few := curved(t, perceptron.WithMaxRows(60)).train(data)
	assert.Contains(t, few.String(), "60 kept rows")
	atMost(t, 8, few.wrong(test)-clean, "few kept rows")
	require.NoError(t, few.Prune(30))
	assert.Contains(t, few.String(), "30 kept rows")
	require.NoError(t, few.Correct(test.x[0], 7))
	assert.Equal(t, 7.0, must(reloaded(t, few.Classifier).Predict(test.x[0]))(t))
}

// circle has a round boundary about the given point of its first column, and the given share of wrong labels.
func circle(seed uint64, rows int, centre, noise float64) table {
	random := seeded(seed)
	return generate(seed, rows, 2, func(v []float64, _ float64) bool {
		inside := v[0]*v[0]+v[1]*v[1] < 1.4
		v[0] += centre
		return inside != (random.Float64() < noise)
	})
}

func TestPruningAKernelIsAsGoodAsCappingIt(t *testing.T) {
	var many table
	many.x, many.y = gaussian(1, 3000, 4, 5)
	for _, d := range [][2]table{{circle(1, 2000, 0, 0.1), circle(2, 1000, 0, 0)}, {{many.x[:2000], many.y[:2000]}, {many.x[2000:], many.y[2000:]}}} {
		whole := curved(t).train(table{d[0].x[:1700], d[0].y[:1700]})
		whole.calibrate(table{d[0].x[1700:], d[0].y[1700:]})
		for _, rows := range []int{300, 100, 30} {
			p := pupil[[]float64]{whole.Clone(), t, asDense}
			require.NoError(t, p.Prune(rows))
			assert.LessOrEqual(t, len(decoded[struct{ Kernel struct{ Rows []byte } }](t, []byte(saved(t, p))).Kernel.Rows), rows*len(d[0].x[0]))
			atMost(t, 2, p.wrong(d[1])-curved(t, perceptron.WithMaxRows(rows)).train(d[0]).wrong(d[1]), rows, "rows")
			assert.InDeltaSlice(t, whole.meanProbabilities(d[1]), p.meanProbabilities(d[1]), 0.06)
		}
	}
}

// inBatches trains on a table so many rows at a time, with Update for one.
func (p pupil[X]) inBatches(d table, rows int) pupil[X] {
	if rows == 1 {
		return p.stream(d)
	}
	for from := 0; from < len(d.x); from += rows {
		p.train(table{d.x[from:min(from+rows, len(d.x))], d.y[from:min(from+rows, len(d.x))]})
	}
	return p
}

func TestAKernelRenewsItsCodes(t *testing.T) {
	for _, batch := range []int{1, 50, 1000} {
		for _, opts := range []options{nil, {perceptron.WithMaxRows(150)}} {
			name := fmt.Sprint("batches of ", batch, ", capped: ", opts != nil)
			for _, first := range []int{1, 3, 20} {
				p := curved(t, opts...).train(circle(1, first, 0, 0)).inBatches(circle(2, 2000, 0, 0), batch)
				atMost(t, 7, p.wrong(circle(3, 500, 0, 0)), name, "after a first Train of", first)
			}
			for change, moved := range map[string]func(seed uint64, rows int) table{
				"a move":         func(seed uint64, rows int) table { return circle(seed, rows, 6, 0) },
				"a larger unit":  func(seed uint64, rows int) table { return circle(seed, rows, 0, 0).scaled(1000) },
				"a smaller unit": func(seed uint64, rows int) table { return circle(seed, rows, 0, 0).scaled(0.001) },
			} {
				p := curved(t, opts...).train(circle(1, 1000, 0, 0)).inBatches(moved(2, 5000), batch)
				atMost(t, 10, p.wrong(moved(3, 500)), name, "after", change)
			}
			early := circle(1, 1000, 0, 0)
			early.x = mapped(early.x, func(row []float64) []float64 { return row[:1] })
			p := newPupil(t, asQuantities, append(opts, withKernel)...).train(early).inBatches(circle(2, 5000, 0, 0), batch)
			atMost(t, 10, p.wrong(circle(3, 500, 0, 0)), name, "after a late column")
		}
	}
}

func TestALargerTrainWeighsAKernelsColumnsAgain(t *testing.T) {
	first := generate(1, 300, 6, func(v []float64, _ float64) bool { return v[5] > 0 })
	data, test := generate(2, 1500, 6, xorOfTwo), generate(3, 1000, 6, xorOfTwo)
	atMost(t, 3, curved(t).train(first).train(data).wrong(test)-curved(t).train(data).wrong(test))
}

func TestAKernelKeepsWhatItKnewWhenAColumnMoves(t *testing.T) {
	p := curved(t).train(circle(1, 1000, 0, 0))
	before := p.wrong(circle(2, 1000, 0, 0))
	atMost(t, 1, p.stream(circle(3, 1000, 0, 0).withGaps(1, 0, -9999, 1)).wrong(circle(2, 1000, 0, 0))-before, "after a run of gaps")
	atMost(t, 5, p.stream(circle(4, 2000, 8, 0)).wrong(circle(2, 1000, 0, 0))-before, "after a move")
}

func TestAKernelResumesWhileItRenews(t *testing.T) {
	moved := circle(2, 300, 6, 0)
	for _, first := range []int{3, 300} {
		p := newPupil(t, asRecord, withKernel, perceptron.WithMaxRows(100)).train(circle(1, first, 0, 0))
		twin := pupil[record]{p.Clone(), t, asRecord}
		for from := 0; from < 300; from += 20 {
			d := table{mapped(moved.x[from:][:20], func(row []float64) []float64 { return append(row[:2:2], row[1], row[0]) }), moved.y[from:][:20]}
			refused(t, errorOf(p.Train(append(mapped(d.x, asRecord), record{"c0": "word"}), append(d.y[:20:20], 0))), perceptron.ErrShape)
			require.Equal(t, saved(t, p.stream(d)), saved(t, twin.stream(d)))
			twin.Classifier = reloaded(t, twin.Classifier)
		}
	}
}

// Train scores blocks of rows and follows its steps; Update scores each row afresh.
func TestKernelTrainEqualsUpdates(t *testing.T) {
	for _, classes := range []int{2, 5} {
		var d table
		d.x, d.y = gaussian(1, 1100, 11, classes)
		batch := curved(t, perceptron.WithMaxRows(400), perceptron.WithMargin(0.7), perceptron.WithLearningRate(0.3), perceptron.WithEpochs(1),
			perceptron.WithShuffle(false)).train(table{d.x[:600], d.y[:600]})
		online := pupil[[]float64]{batch.Clone(), t, asDense}
		type learned struct {
			Kernel  struct{ Rows []byte }
			Neurons json.RawMessage
		}
		require.Equal(t, decoded[learned](t, []byte(saved(t, online.stream(d)))), decoded[learned](t, []byte(saved(t, batch.train(d)))))
		for i, want := range must(batch.PredictBatch(d.x[:100]))(t) {
			require.Equal(t, want, must(batch.Top(d.x[i], 1))(t)[0].Label)
		}
	}
}

func TestWhatAKernelRefuses(t *testing.T) {
	c := curved(t)
	refused(t, errorOf(c.Update(gateInputs[0], 0)), perceptron.ErrNotTrained, "Train first")
	before := saved(t, c.train(table{gateInputs, xorTargets}))
	_, _, weightsErr := c.Weights(0)
	_, _, explainErr := c.Explain(gateInputs[0], 0)
	for _, err := range []error{
		weightsErr, explainErr, c.SetWeights(nil, nil), errorOf(perceptron.New(2, perceptron.WithKernel())),
		errorOf(perceptron.NewClassifier[[]string, int](perceptron.WithKernel())),
		errorOf(perceptron.NewClassifier[[]float32, int](perceptron.WithMaxRows(5))),
		errorOf(perceptron.NewClassifier[record, int](perceptron.WithKernel(), perceptron.WithActivation(perceptron.Sigmoid))),
	} {
		refused(t, err, perceptron.ErrOption, "WithKernel")
	}
	many := append(slices.Repeat(gateInputs, 20), []float64{0, math.NaN()})
	refused(t, errorOf(c.PredictBatch(many)), perceptron.ErrNotFinite, "row 80")
	refused(t, errorOf(c.Train(many, make([]float64, 81))), perceptron.ErrNotFinite, "row 80")
	for _, edit := range [][2]string{{`"at":1,`, `"at":0,`}, {`"levels":[`, `"levels":[300,`}, {`"reach":`, `"reach":-`}, {`"kernel":true`, `"max_epochs":1`}} {
		require.Contains(t, before, edit[0])
		refused(t, c.UnmarshalJSON([]byte(strings.Replace(before, edit[0], edit[1], 1))), perceptron.ErrFormat, "kernel")
	}
	assert.Equal(t, before, saved(t, c))
}

func TestAKernelTakesARecordThatHasNoKnownFeature(t *testing.T) {
	c := trainedClassifier(t, []record{{"c": "a"}, {"c": "b"}}, []int{0, 1}, withKernel, perceptron.WithMaxFeatures(3))
	unknown := record{"c": "z"}
	want := must(c.Predict(unknown))(t)
	assert.Equal(t, want, must(c.PredictBatch(slices.Repeat([]record{unknown}, 40)))(t)[39])
	for range 40 { // past a renewal of the codes, for which it holds rows
		must(c.Update(unknown, 1))(t)
		must(c.Update(record{"c": "a"}, 0))(t)
		c = reloaded(t, c)
	}
	assert.Equal(t, []int{1, 0}, must(c.PredictBatch([]record{unknown, {"c": "a"}}))(t))
}
