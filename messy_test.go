package perceptron_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

var bothActivations = []perceptron.Activation{perceptron.Step, perceptron.Sigmoid}

// A table is rows and their labels.
type table struct {
	x [][]float64
	y []float64
}

// generate returns rows that start as so many normal values. label may change a row.
func generate(seed uint64, rows, columns int, label func(row []float64, noise float64) bool) (d table) {
	random := seeded(seed)
	for range rows {
		row := mapped(make([]float64, columns), func(float64) float64 { return normal(random) })
		class := 0.0
		if label(row, normal(random)) {
			class = 1
		}
		d.x, d.y = append(d.x, row), append(d.y, class)
	}
	return d
}

// plane is five normal columns, of which a clean model gets 4.4% wrong.
func plane(seed uint64, rows int) table {
	return generate(seed, rows, 5, func(v []float64, noise float64) bool { return 2*v[0]+v[1]+0.3*noise > 0 })
}

// with returns a copy of the table in which a row has the given first value, and the label that follows.
func (d table) with(row int, value float64) table {
	c := table{slices.Clone(d.x), slices.Clone(d.y)}
	c.x[row], c.y[row] = slices.Replace(slices.Clone(d.x[row]), 0, 1, value), max(0, math.Copysign(1, value))
	return c
}

func (d table) scaled(factor float64) table {
	return table{mapped(d.x, func(row []float64) []float64 { return append([]float64{row[0] * factor}, row[1:]...) }), d.y}
}

// A pupil is a classifier that takes tables in one form of input.
type pupil[X perceptron.Input] struct {
	*perceptron.Classifier[X, float64]
	t    *testing.T
	form func([]float64) X
}

func newPupil[X perceptron.Input](t *testing.T, form func([]float64) X, opts ...perceptron.Option) pupil[X] {
	return pupil[X]{must(perceptron.NewClassifier[X, float64](opts...))(t), t, form}
}

func (p pupil[X]) train(d table, opts ...perceptron.TrainOption) pupil[X] {
	must(p.Train(mapped(d.x, p.form), d.y, opts...))(p.t)
	return p
}

func (p pupil[X]) stream(d table) pupil[X] {
	for i, row := range d.x {
		if _, err := p.Update(p.form(row), d.y[i]); err != nil {
			p.t.Fatal(err)
		}
	}
	return p
}

// wrong returns the error in percent.
func (p pupil[X]) wrong(d table) float64 {
	return 100 * (1 - accuracy(p.t, p.Classifier, mapped(d.x, p.form), d.y))
}

// atMost checks a figure, and logs it.
func atMost(t *testing.T, limit, got float64, what ...any) {
	t.Helper()
	t.Logf("%s: %.3f, limit %.3f", strings.TrimSpace(fmt.Sprintln(what...)), got, limit)
	assert.LessOrEqual(t, got, limit, fmt.Sprintln(what...))
}

// eachForm runs a check on dense and sparse rows, with both activations.
func eachForm(t *testing.T, dense func(func() pupil[[]float64]), sparse func(func() pupil[perceptron.Sparse])) {
	for _, a := range bothActivations {
		t.Run(fmt.Sprint("dense ", a), func(t *testing.T) {
			dense(func() pupil[[]float64] {
				return newPupil(t, asDense, perceptron.WithActivation(a))
			})
		})
		t.Run(fmt.Sprint("sparse ", a), func(t *testing.T) {
			sparse(func() pupil[perceptron.Sparse] {
				return newPupil(t, asSparse, perceptron.WithActivation(a))
			})
		})
	}
}

func checkWildValues[X perceptron.Input](fresh func() pupil[X]) {
	data, test := plane(1, 10_000), plane(2, 10_000)
	trained := fresh().train(data)
	t, clean, cleanStream := trained.t, trained.wrong(test), fresh().stream(data).wrong(test)
	atMost(t, 4.9, clean, "clean")
	for _, value := range []float64{20, 999, -999999} {
		p, wild := pupil[X]{trained.Clone(), t, trained.form}, data.with(0, value)
		atMost(t, 0.5, p.stream(table{wild.x[:1], wild.y[:1]}).wrong(test)-clean, "one Update", value)
		atMost(t, 1, fresh().train(wild).wrong(test)-clean, "in a Train", value)
		atMost(t, 2, fresh().stream(wild).wrong(test)-cleanStream, "first of a stream", value)
		atMost(t, 2, fresh().stream(data.with(4, value)).wrong(test)-cleanStream, "fifth of a stream", value)
	}
}

func TestOneWildValueDoesNoHarm(t *testing.T) { eachForm(t, checkWildValues, checkWildValues) }

func checkHeavyTail[X perceptron.Input](fresh func() pupil[X]) {
	lognormal := func(v []float64, _ float64) bool {
		v[0] = float64(float32(math.Exp(2 * v[0])))
		return v[0] > 1
	}
	data, test, t := generate(1, 10_000, 5, lognormal), generate(2, 5000, 5, lognormal), fresh().t
	allowance := 0.0
	if strings.HasSuffix(t.Name(), "Sigmoid") {
		allowance = 3 // its falling rate is slow to sharpen a boundary that has no noise
	}
	atMost(t, 3+allowance, fresh().train(data).wrong(test), "Train")
	atMost(t, 6+allowance, fresh().stream(data).wrong(test), "Update")
}

func TestAHeavyTailedColumnIsLearned(t *testing.T) { eachForm(t, checkHeavyTail, checkHeavyTail) }

func checkChangeOfUnit[X perceptron.Input](fresh func() pupil[X]) {
	for _, factor := range []float64{1000, 0.001} {
		p := fresh().train(plane(1, 10_000)).stream(plane(2, 20_000).scaled(factor))
		atMost(p.t, 10, p.wrong(plane(3, 5000).scaled(factor)), factor)
	}
}

func TestAChangeOfUnitIsFollowed(t *testing.T) { eachForm(t, checkChangeOfUnit, checkChangeOfUnit) }

func checkRisingColumn[X perceptron.Input](fresh func() pupil[X]) {
	d := plane(1, 22_000)
	for i, row := range d.x {
		row[4] = 1.7e12 + 1000*float64(i)
	}
	past, future, t := table{d.x[:20_000], d.y[:20_000]}, table{d.x[20_000:], d.y[20_000:]}, fresh().t
	atMost(t, 6, fresh().train(past).wrong(future), "Train")
	atMost(t, 6, fresh().stream(past).wrong(future), "Update")
}

func TestARisingTimestampDoesNoHarm(t *testing.T) { eachForm(t, checkRisingColumn, checkRisingColumn) }

func TestSparseRowsOfMixedUnitsLearnAsDenseOnes(t *testing.T) {
	person := func(v []float64, noise float64) bool {
		class := v[0]+v[1]+v[2]+v[3]+0.3*noise > 0
		age, income, flag, year, stamp := 40+12*v[0], 5e4+15e3*v[1], max(0, math.Copysign(1, v[2])), 2000+5*v[3], 1.7e12+1e9*v[4]
		copy(v, []float64{age, income, flag, year, stamp})
		return class
	}
	data, test := generate(1, 2000, 5, person), generate(2, 5000, 5, person)
	for _, a := range bothActivations {
		activation := perceptron.WithActivation(a)
		dense := newPupil(t, asDense, activation).train(data).wrong(test)
		atMost(t, 1.5, newPupil(t, asHashed, activation).train(data).wrong(test)-dense, a, "Train")
		atMost(t, 3, newPupil(t, asHashed, activation).stream(data).wrong(test)-dense, a, "Update")
	}

	x, y, err := perceptron.ReadSVMLight(strings.NewReader("1 1:1\n-1 1:-1\n1 1:1\n-1 1:-1\n1 1:1 2:100\n"))
	require.NoError(t, err)
	assert.Equal(t, y, must(trainedClassifier(t, x, y).PredictBatch(x))(t))
}

func TestRareFeaturesKeepTheSizesOfTheirValues(t *testing.T) {
	random := seeded(1)
	var x []perceptron.Sparse
	var y []bool
	for range 8000 {
		row, score := perceptron.Sparse{}, 0.0
		for range 20 {
			index, value := random.Uint32N(1+random.Uint32N(3000)), 0.1+random.Float64()
			row.Indices, row.Values, score = append(row.Indices, index), append(row.Values, value), score+value*(float64(index%2)-0.5)
		}
		x, y = append(x, row), append(y, score > 0)
	}
	unscaled := accuracy(t, trainedClassifier(t, x[:5000], y[:5000], perceptron.WithScaling(false)), x[5000:], y[5000:])
	atMost(t, 0.005, unscaled-accuracy(t, trainedClassifier(t, x[:5000], y[:5000]), x[5000:], y[5000:]), "accuracy lost")
}

func TestAFewRowsAreLearnedOnEverySeed(t *testing.T) {
	for seed := range uint64(30) {
		for _, a := range bothActivations {
			opts := options{perceptron.WithSeed(seed), perceptron.WithActivation(a)}
			for _, y := range [][]float64{{0, 0, 0, 1}, {0, 1, 1, 1}, {1, 1, 1, 0}, {1, 0, 0, 0}} {
				gate := table{gateInputs, y}
				require.Zero(t, newPupil(t, asDense, opts...).train(gate).wrong(gate))
				require.Zero(t, newPupil(t, asSparse, opts...).train(gate).wrong(gate))
				require.Zero(t, newPupil(t, asNamed, opts...).train(gate).wrong(gate))
			}
			line := table{[][]float64{{1}, {2}, {3}}, []float64{0, 1, 2}}
			require.Zero(t, newPupil(t, asDense, opts...).train(line).wrong(line))
			require.Zero(t, newPupil(t, asSparse, opts...).train(line).wrong(line))
		}
	}
}

func TestSigmoidRecoversALogisticModel(t *testing.T) {
	random := seeded(9)
	d := generate(1, 50_000, 3, func(v []float64, _ float64) bool { return random.Float64() < 1/(1+math.Exp(4.5-2*v[0])) })
	p := newPerceptron(t, 3, perceptron.WithActivation(perceptron.Sigmoid))
	must(p.Train(d.x, d.y))(t)
	c := trainedClassifier(t, d.x, d.y, perceptron.WithActivation(perceptron.Sigmoid))
	var positives, ofNeuron, ofClassifier float64
	for i, row := range d.x {
		positives += d.y[i]
		ofNeuron += must(p.Predict(row))(t)
		ofClassifier += must(c.Probabilities(row))(t)[1]
	}
	features, _, err := c.Weights(1)
	require.NoError(t, err)
	atMost(t, 0.03, math.Abs(ofNeuron/positives-1), "Perceptron's sum")
	atMost(t, 0.03, math.Abs(ofClassifier/positives-1), "Classifier's sum")
	atMost(t, 0.04, math.Abs(p.Weights()[0]/2-1), "Perceptron's slope")
	atMost(t, 0.04, math.Abs(features[0].Weight-1), "Classifier's slope, which is half the log-odds'")
}

// leastSquares returns what the best linear fit leaves of y, by Gram-Schmidt.
func leastSquares(x [][]float64, y []float64) []float64 {
	columns := [][]float64{slices.Repeat([]float64{1}, len(y))}
	for j := range x[0] {
		columns = append(columns, mapped(x, func(row []float64) float64 { return row[j] }))
	}
	columns = append(columns, slices.Clone(y))
	for j, basis := range columns {
		for _, later := range columns[j+1:] {
			share := leftToRight(later, basis) / leftToRight(basis, basis)
			for i := range later {
				later[i] -= share * basis[i]
			}
		}
	}
	return columns[len(columns)-1]
}

func TestIdentityMatchesLeastSquaresOnSkewedRows(t *testing.T) {
	for seed := range uint64(10) {
		random := seeded(seed)
		x := mapped(generate(seed+50, 200, 6, func([]float64, float64) bool { return true }).x, func(row []float64) []float64 { return mapped(row, math.Exp) })
		y := mapped(x, func(row []float64) float64 {
			return leftToRight([]float64{3, 1, 2, 0.5, 0, 1}, row) * (1 + 0.3*normal(random))
		})
		p := newPerceptron(t, 6, perceptron.WithActivation(perceptron.Identity))
		must(p.Train(x, y))(t)
		missed := must(p.PredictBatch(x))(t)
		for i := range missed {
			missed[i] -= y[i]
		}
		least, total := leastSquares(x, y), leastSquares(make([][]float64, len(y)), y)
		atMost(t, 0.015, (leftToRight(missed, missed)-leftToRight(least, least))/leftToRight(total, total), "R² lost")
	}
}

func TestAnOldModelStillLearns(t *testing.T) {
	// Each class lies 8 deviations from the next.
	clusters := func(seed uint64, rows int, labels ...float64) table {
		d := plane(seed, rows)
		for i, row := range d.x {
			row[i%len(labels)] += 8 / math.Sqrt2
			d.y[i] = labels[i%len(labels)]
		}
		return d
	}
	for _, a := range bothActivations {
		old := newPupil(t, asDense, perceptron.WithActivation(a)).train(clusters(1, 200_000, 0, 1, 2))
		for _, labels := range [][]float64{{0, 2, 1}, {0, 1, 7}, {0, 1, 2, 3}} {
			p := pupil[[]float64]{old.Clone(), t, asDense}
			atMost(t, 2, p.stream(clusters(2, 20_000, labels...)).wrong(clusters(3, 3000, labels...)), a, "Update", labels)
		}
		atMost(t, 1, old.train(clusters(2, 3000, 0, 1, 2, 3)).wrong(clusters(3, 3000, 0, 1, 2, 3)), a, "Train")
	}
}

func TestAnAverageSurvivesMillionsOfUpdates(t *testing.T) {
	data, test := plane(1, 10_000), plane(2, 5000)
	p := newPupil(t, asDense)
	for range 52 { // past the first rescaling of the lags
		p.stream(data)
	}
	atMost(t, 5, p.wrong(test), "error")
	assert.Equal(t, saved(t, p), saved(t, reloaded(t, p.Classifier)))
}
