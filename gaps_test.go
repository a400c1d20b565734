package perceptron_test

import (
	"encoding/json"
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
			atMost(t, max(2, 4*share), percentWrong(t, updatedWith(t, fresh(), gappy), test)-clean, "from the start of a stream:", share)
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
	// The first column is noise, but all or nearly all of one class have a gap there.
	for _, impurity := range []float64{0, 0.03} {
		rows := func(seed uint64) table {
			return generate(seed, 3000, 2, func(v []float64, noise float64) bool {
				v[0] = 2000 + 5*v[0]
				return noise > 0.5
			}).withGaps(seed, 0, 99999, impurity, 1-impurity)
		}
		eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
			atMost(t, 2+150*impurity, percentWrong(t, trainedOn(t, fresh(), rows(1)), rows(2)), "Train", impurity)
			atMost(t, 4+250*impurity, percentWrong(t, updatedWith(t, fresh(), rows(1)), rows(2)), "Update", impurity)
		})
	}
}

func TestAClassThatOnlyAGapMarksIsLearnedFromAStream(t *testing.T) {
	rows := func(seed uint64) table {
		d := gauge(seed, 8000).withGaps(seed, 0, -9999, 0.1)
		for i, row := range d.x {
			if row[0] == -9999 {
				d.y[i] = 2
			}
		}
		return d
	}
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		atMost(t, 5, percentWrong(t, updatedWith(t, fresh(), rows(1)), rows(2)))
	})
}

func TestTheCommonClassDoesNotPullAFillItsWay(t *testing.T) {
	for _, opts := range []options{nil, {balanced}, {balanced, sigmoid}} {
		p, d := newPupil(t, asDense, opts...).train(uneven(1, 5000, 0.02)), uneven(2, 10_000, 0.02).withGaps(1, 0, -9999, 0.2)
		for i := 0; i < len(d.x); i += 100 {
			file := decoded[struct{ Gaps []struct{ Lean float64 } }](t, []byte(saved(t, p.stream(table{d.x[i:][:100], d.y[i:][:100]}))))
			require.InDelta(t, 0, file.Gaps[0].Lean, 1)
		}
	}
}

func TestAGapIsFoundInAStreamOfSmallTrains(t *testing.T) {
	for _, batch := range []int{2, 10, 24, 60} {
		p := newPupil(t, asDense).inBatches(gauge(1, 2000).withGaps(1, 0, -9999, 0.3), batch)
		atMost(t, 6, p.wrong(gauge(2, 2000)), batch)
	}
}

func TestAGapIsForgottenAfterAChangeOfUnit(t *testing.T) {
	p := newPupil(t, asDense).train(gauge(1, 2000).withGaps(1, 0, 22_000, 0.1))
	require.Contains(t, saved(t, p), `"gaps":[{"at":0,"value":22000,`)
	p.stream(gauge(2, 10_000).scaled(1000))
	assert.NotContains(t, saved(t, p), `"gaps"`)
	atMost(t, 4, p.wrong(gauge(3, 2000).scaled(1000)))
}

func TestAChangeOfUnitIsFollowedInAColumnOfFewValues(t *testing.T) {
	rated := func(seed uint64, rows int) table {
		return generate(seed, rows, 2, func(v []float64, noise float64) bool {
			v[0] = 1.5 + math.Copysign(0.5, noise)
			return noise > 0
		})
	}
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		m, test := trainedOn(t, fresh(), rated(1, 500)), rated(3, 500).scaled(1000)
		atMost(t, 1, percentWrong(t, updatedWith(t, m.clone(), rated(2, 6000).scaled(1000)), test), "Update")
		atMost(t, 1, percentWrong(t, trainedOn(t, m, rated(2, 1500).scaled(1000)), test), "Train")
	})
}

func TestAFarValueThatIsAQuantityStaysOne(t *testing.T) {
	d := plane(1, 4000)
	for i, row := range d.x {
		row[0] = []float64{1, 2, 3, 4, 5, 1, 2, 3, 100}[i%9]
		d.y[i] = 2*row[0] + row[1]
	}
	trained := newPerceptron(t, 5, perceptron.WithActivation(perceptron.Identity))
	updated := trained.Clone()
	must(trained.Train(d.x, d.y))(t)
	require.NoError(t, updateEach(d.x, d.y, updated.Update))
	for _, p := range []*perceptron.Perceptron{trained, updated} {
		assert.InEpsilonSlice(t, []float64{6, 200}, must(p.PredictBatch([][]float64{{3, 0, 0, 0, 0}, {100, 0, 0, 0, 0}}))(t), 0.05)
	}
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
	for _, row := range []int{0, 3, 99} {
		sparse, records, dense := slices.Clone(sparse), slices.Clone(records), slices.Clone(dense)
		sparse[row], records[row], dense[row] = asSparse([]float64{1, 0, secret}), record{"c0": 20, "rare": secret}, []float64{20, 0, secret}
		checkKeepsSecret(t, sparse, d.y, "2.71828")
		checkKeepsSecret(t, records, d.y, "2.71828")
		checkKeepsSecret(t, dense, d.y, "2.71828")
	}
}

func TestNoRowOfWholeNumbersIsSaved(t *testing.T) {
	d := plane(1, 300)
	for _, row := range d.x {
		for j := range row {
			row[j] = math.Round(100 + 20*row[j])
		}
	}
	for _, p := range []pupil[[]float64]{newPupil(t, asDense).train(d), newPupil(t, asDense).stream(d)} {
		file := saved(t, p)
		for _, row := range d.x {
			require.NotContains(t, file, string(must(json.Marshal(row))(t)))
		}
	}
}

func TestAConstantQuantityOfManyDigitsGetsNoWeight(t *testing.T) {
	p := newPupil(t, func(row []float64) record { return record{"a": row[0], "pressure": 1013.25} }).stream(gauge(1, 200))
	weights, _, count := allWeights(t, p.Classifier)
	assert.Equal(t, 2, count, "%v", weights)
}

func checkKeepsSecret[X perceptron.Input](t *testing.T, x []X, y []float64, secret string) {
	assert.NotContains(t, saved(t, trainedClassifier(t, x, y, perceptron.WithEpochs(1))), secret)
	c := must(perceptron.NewClassifier[X, float64]())(t)
	require.NoError(t, updateEach(x, y, c.Update))
	assert.NotContains(t, saved(t, c), secret)
}

// withColumn has a first column that matters most, whose values are drawn from a normal number, and two more.
func withColumn(seed uint64, rows int, column func(z float64) (value, effect float64)) table {
	return generate(seed, rows, 3, func(v []float64, noise float64) bool {
		var effect float64
		v[0], effect = column(v[0])
		return 2*effect+v[1]-v[2]+0.4*noise > 0
	})
}

func flag(z float64) (value, effect float64) { return max(0, math.Copysign(1, z)), math.Copysign(1, z) }

func TestAGapIsFoundInAnyKindOfColumn(t *testing.T) {
	for name, c := range map[string]struct {
		column     func(float64) (float64, float64)
		gap, share float64
	}{
		"a flag":                   {flag, -9999, 0.15},
		"a flag, with another gap": {flag, 1e6, 0.15},
		"amounts":                  {func(z float64) (float64, float64) { return math.Round(5000 + 1500*z), z }, -9999, 0.2},
		"mostly gaps":              {func(z float64) (float64, float64) { return math.Round(3 + z), math.Round(z) }, -9999, 0.6},
	} {
		eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
			for seed := range uint64(4) {
				clean, test := withColumn(seed, 3000, c.column), withColumn(9, 2000, c.column)
				holed, usual := clean.withGaps(seed, 0, c.gap, c.share), percentWrong(t, trainedOn(t, fresh(), clean), test)
				atMost(t, 2+2*c.share, percentWrong(t, trainedOn(t, fresh(), holed), test)-usual, name, "Train")
				atMost(t, 3+3*c.share, percentWrong(t, updatedWith(t, fresh(), holed), test)-usual, name, "Update")
			}
		})
	}
}

func TestAFlagMayChangeItsUnit(t *testing.T) {
	later, test := withColumn(2, 6000, flag).scaled(1000), withColumn(3, 2000, flag).scaled(1000)
	eachScaledForm(t, func(t *testing.T, fresh func() specimen) {
		m := trainedOn(t, fresh(), withColumn(1, 2000, flag))
		atMost(t, 7, percentWrong(t, updatedWith(t, m.clone(), later), test), "Update")
		atMost(t, 7, percentWrong(t, trainedOn(t, m, later), test), "Train")
	})
}

func TestTheFillOfAColumnOfNoiseStaysNear(t *testing.T) {
	// The gap's rows have a target of -5, and the others one of about their second value.
	for _, value := range []float64{-9999, 1e30} {
		d := plane(1, 20_000).withGaps(1, 0, value, 0.1)
		p := newPerceptron(t, 5, perceptron.WithActivation(perceptron.Identity))
		for i, row := range d.x {
			y := row[1] + 0.3*d.x[(i+1)%len(d.x)][2]
			if row[0] == value {
				y = row[1] - 5
			}
			if i > 2000 {
				require.InDelta(t, y, must(p.Predict(row))(t), 5)
			}
			must(p.Update(row, y))(t)
		}
	}
}

func TestAHugeGapInTheFirstRowsCanBeSaved(t *testing.T) {
	for _, value := range []float64{1e300, math.MaxFloat64} {
		p := newPupil(t, asDense).train(gauge(1, 60).withGaps(1, 0, value, 0.25)).stream(gauge(2, 1).withGaps(1, 0, value, 1))
		assert.Equal(t, saved(t, p), saved(t, reloaded(t, p.Classifier)))
	}
}

func TestALoadedModelChangesUnitsInTheSameOrder(t *testing.T) {
	for seed := range uint64(20) {
		d := generate(seed, 700, 3, func(v []float64, noise float64) bool { return v[0]+v[1]+v[2]+noise > 0 })
		x := make([]perceptron.Sparse, len(d.x))
		for i, row := range d.x {
			unit := []float64{1.37, 1370}[i/500]
			x[i] = perceptron.Sparse{Indices: []uint32{9 << 20, 5 << 20, 3 << 20}, Values: mapped(row, func(v float64) float64 { return (2.5 + math.Copysign(0.5, v)) * unit })}
		}
		c := must(perceptron.NewClassifier[perceptron.Sparse, float64]())(t)
		require.NoError(t, updateEach(x[:500], d.y[:500], c.Update))
		loaded := reloaded(t, c)
		require.NoError(t, updateEach(x[500:], d.y[500:], c.Update))
		require.NoError(t, updateEach(x[500:], d.y[500:], loaded.Update))
		require.Equal(t, saved(t, c), saved(t, loaded))
	}
}
