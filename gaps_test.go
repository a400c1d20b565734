package perceptron_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// gauge has a first column that nearly tells the class, and a second that says a little.
func gauge(seed uint64, rows int) table {
	return generate(seed, rows, 2, func(v []float64, noise float64) bool {
		class := max(0, math.Copysign(1, noise))
		v[0], v[1] = 20+v[0]+4*class, v[1]+0.5*class
		return class == 1
	})
}

// withGaps returns a copy in which a column holds a value in the given share of each class's rows.
func (d table) withGaps(seed uint64, column int, value float64, shares ...float64) table {
	random, c := seeded(seed), table{mapped(d.x, slices.Clone), d.y}
	for i, row := range c.x {
		if random.Float64() < shares[min(int(d.y[i]), len(shares)-1)] {
			row[column] = value
		}
	}
	return c
}

func asQuantities(row []float64) record {
	x := record{}
	for j, v := range row {
		x[fmt.Sprint("c", j)] = v
	}
	return x
}

// eachScaledForm is eachForm, for float32 rows and records too.
func eachScaledForm(t *testing.T, check func(*testing.T, func() specimen)) {
	for _, a := range bothActivations {
		opt := perceptron.WithActivation(a)
		for _, kind := range []modelKind{
			classifierKind("float64", asDense, opt), classifierKind("float32", asFloat32, opt),
			classifierKind("hashed", asHashed, opt), classifierKind("records", asQuantities, opt),
		} {
			t.Run(fmt.Sprint(kind.name, " ", a), func(t *testing.T) { check(t, func() specimen { return kind.build(t) }) })
		}
	}
}

func trainedOn(t *testing.T, m specimen, d table) specimen {
	require.NoError(t, m.train(d))
	return m
}

func updatedWith(t *testing.T, m specimen, d table) specimen {
	require.NoError(t, m.update(d))
	return m
}

func percentWrong(t *testing.T, m specimen, d table) float64 {
	return 100 * (1 - must(perceptron.Evaluate(d.y, must(m.predict(d.x))(t)))(t).Accuracy)
}

func TestAGapCostsCleanRowsNothing(t *testing.T) {
	data, test := gauge(1, 2000), gauge(2, 2000)
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		trained := trainedOn(t, fresh(), data)
		clean := percentWrong(t, trained, test)
		for _, rows := range []int{40, 6000} {
			m := updatedWith(t, trained.clone(), gauge(3, rows).withGaps(1, 0, -9999, 1))
			atMost(t, 1, percentWrong(t, m, test)-clean, "at once after Updates:", rows)
			atMost(t, 1, percentWrong(t, updatedWith(t, m, gauge(4, 1000)), test)-clean, "and clean rows later")
		}
		for i, share := range []float64{0.005, 0.02, 0.1, 0.3, 0.7} {
			gappy := data.withGaps(uint64(i), 0, -9999, share)
			atMost(t, 1.5, percentWrong(t, trainedOn(t, fresh(), gappy), test)-clean, "in a Train:", share)
			gappy.x[i%2][0] = -9999
			atMost(t, 2, percentWrong(t, updatedWith(t, fresh(), gappy), test)-clean, "from the start of a stream:", share)
		}
		two := data.withGaps(1, 0, -9999, 0.1).withGaps(2, 0, -8888, 0.1)
		atMost(t, 1, percentWrong(t, trainedOn(t, fresh(), two), test)-clean, "two in one column")
	})
}

func TestARowWithAGapIsJudgedByTheRest(t *testing.T) {
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		m := trainedOn(t, fresh(), gauge(1, 2000).withGaps(1, 1, -9999, 0.4))
		test := gauge(2, 2000).withGaps(2, 1, -9999, 1)
		atMost(t, 3.5, percentWrong(t, m, test))
		m.checkReaders(test.x[0])
		assert.Equal(t, must(m.predict(test.x))(t), must(m.reload().predict(test.x))(t))
	})
}

func TestAGapThatTellsTheClassGoesOnTellingIt(t *testing.T) {
	// The first column is noise, but nearly all of one class have a gap there.
	rows := func(seed uint64) table {
		return generate(seed, 2000, 2, func(v []float64, noise float64) bool {
			v[0] = 2000 + 5*v[0]
			return noise > 0.5
		}).withGaps(seed, 0, 99999, 0.03, 0.97)
	}
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		atMost(t, 9, percentWrong(t, trainedOn(t, fresh(), rows(1)), rows(2)))
	})
}

func TestAGapIsForgottenAfterAChangeOfUnit(t *testing.T) {
	p := newPupil(t, asDense).train(gauge(1, 2000).withGaps(1, 0, 22_000, 0.1))
	require.Contains(t, saved(t, p), `"gaps":[{"at":0,"value":22000,`)
	p.stream(gauge(2, 10_000).scaled(1000))
	assert.NotContains(t, saved(t, p), `"gaps"`)
	atMost(t, 4, p.wrong(gauge(3, 2000).scaled(1000)))
}

func TestAPerceptronFillsGapsToo(t *testing.T) {
	d := gauge(1, 2000)
	y := mapped(d.x, func(row []float64) float64 { return 3*row[0] + row[1] })
	p := newPerceptron(t, 2, perceptron.WithActivation(perceptron.Identity))
	must(p.Train(d.withGaps(1, 1, -9999, 0.1).x, y))(t)
	assert.InDeltaSlice(t, []float64{3, 1}, p.Weights(), 0.05)
	assert.InDelta(t, 66.25, must(p.Predict([]float64{22, -9999}))(t), 0.2)
}

func TestARareNumberIsNotSaved(t *testing.T) {
	const secret = 2.718281828459
	d := gauge(1, 100)
	sparse := mapped(d.x, func(row []float64) perceptron.Sparse { return asSparse([]float64{1, max(0, math.Copysign(1, row[1]))}) })
	records, dense := mapped(d.x, asQuantities), mapped(d.x, func(row []float64) []float64 { return append(row[:2:2], 0) })
	for _, row := range []int{3, 99} {
		sparse, records, dense := slices.Clone(sparse), slices.Clone(records), slices.Clone(dense)
		sparse[row], records[row], dense[row] = asSparse([]float64{1, 0, secret}), record{"c0": 20, "rare": secret}, []float64{20, 0, secret}
		checkKeepsSecret(t, sparse, d.y, "2.71828")
		checkKeepsSecret(t, records, d.y, "2.71828")
		checkKeepsSecret(t, dense, d.y, "2.71828")
	}
}

func checkKeepsSecret[X perceptron.Input](t *testing.T, x []X, y []float64, secret string) {
	assert.NotContains(t, saved(t, trainedClassifier(t, x, y, perceptron.WithEpochs(1))), secret)
	c := must(perceptron.NewClassifier[X, float64]())(t)
	require.NoError(t, updateEach(x, y, c.Update))
	assert.NotContains(t, saved(t, c), secret)
}
