package perceptron_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

type record = perceptron.Record

// asRecord has every kind of column, some of them missing where the row is 0.
func asRecord(row []float64) record {
	x := record{"width": len(row), "tags": asNamed(row[:min(len(row), 3)])}
	for j, v := range row[:min(len(row), 14)] {
		switch name := fmt.Sprint("c", j); {
		case j%3 == 2:
			x[name] = v > 0
		case v != 0:
			x[name] = v
		}
	}
	return x
}

// passengers are saved if they are young or female. Their age is missing if they are crew.
func passengers(n int) (x []record, saved []bool) {
	random := seeded(1)
	for i := range n {
		age, sex := 1+random.IntN(70), oneOf(random, "male", "female")
		x = append(x, record{"name": fmt.Sprint("Passenger ", i), "age": age, "sex": sex, "deck": oneOf(random, "A", "B", "7"), "bags": []string{"trunk"}})
		saved = append(saved, sex == "female" || age < 20)
		if i%10 == 0 {
			x[i]["age"], saved[i] = nil, false
		}
	}
	return x, saved
}

func TestRecordsAreLearnedAndNamed(t *testing.T) {
	x, y := passengers(600)
	c := trainedClassifier(t, x[:400], y[:400])
	assert.Greater(t, accuracy(t, c, x[400:], y[400:]), 0.95)
	features, _, err := c.Weights(true)
	require.NoError(t, err)
	names := mapped(features, func(f perceptron.Feature) string { return f.Name })
	assert.Equal(t, "sex=female", names[0])
	assert.Equal(t, "age missing", names[len(names)-1])
	assert.Subset(t, names, []string{"age", "deck=7", "bags=trunk"})

	must(c.Update(x[500], y[500]))(t)
	must(c.Train(x[400:], y[400:]))(t)
	assert.NotContains(t, saved(t, c), "assenger")
}

func TestAColumnOfIDsIsLearnedOnceItRepeats(t *testing.T) {
	x, y := passengers(30)
	c := trainedClassifier(t, x, y)
	assert.NotContains(t, saved(t, c), "assenger")
	must(c.Train(slices.Repeat(x, 3), slices.Repeat(y, 3)))(t)
	assert.Contains(t, saved(t, c), `"name":"name","kind":"category"`)
}

func TestEverySpellingOfARecordScoresTheSame(t *testing.T) {
	type years uint8
	x, y := passengers(200)
	c, age := trainedClassifier(t, x, y), 30
	with := func(key string, v any) []float64 {
		r := maps.Clone(x[1])
		r[key] = v
		scores := must(c.Scores(r))(t)
		if f, ok := v.(float64); !ok || !math.IsNaN(f) {
			assert.Equal(t, scores, must(reloaded(t, c).Scores(decoded[record](t, must(json.Marshal(r))(t))))(t), "%s: %#v", key, v)
		}
		return scores
	}
	var distinct [][]float64
	for _, same := range []struct {
		key    string
		values []any
	}{
		{"age", []any{30.0, 30, int8(30), uint64(30), float32(30), years(30), json.Number("3e1"), " 30.0 ", &age}},
		{"age", []any{0.1, float32(0.1), ".1"}},
		{"age", []any{nil, math.NaN(), "", "NA", " n/a", "?", (*int)(nil)}},
		{"deck", []any{"7", 7, 7.0, json.Number("7.0"), " 7"}},
		{"deck", []any{"unknown", true, 8}},
		{"bags", []any{[]string{"trunk", "trunk"}, []any{"trunk", "new", "trunk"}}},
		{"bags", []any{nil, []string{}, []string(nil)}},
	} {
		want := with(same.key, same.values[0])
		for _, v := range same.values {
			assert.Equal(t, want, with(same.key, v), "%s: %#v", same.key, v)
		}
		assert.NotContains(t, distinct, want)
		distinct = append(distinct, want)
	}
	assert.Equal(t, with("sex", "female"), with("sex", " FEMALE\t"))
	assert.Equal(t, must(c.Scores(x[1]))(t), with("unknown", record{"nested": 1}))
}

func TestColumnsMayComeLater(t *testing.T) {
	c := trainedClassifier(t, []record{{"a": 1, "b": "NA"}, {"a": 2, "b": nil}}, []bool{true, false})
	d := plane(1, 3000)
	for i, row := range d.x {
		must(c.Update(record{"a": row[1], "b": 1e6 + 1e3*row[0]}, d.y[i] == 1))(t)
	}
	assert.True(t, must(c.Predict(record{"a": 0, "b": 1e6 + 300}))(t))
	assert.False(t, must(c.Predict(record{"a": 0, "b": 1e6 - 300}))(t))
}

func TestBadRecordsChangeNothing(t *testing.T) {
	x, y := passengers(50)
	c := trainedClassifier(t, x, y)
	before := saved(t, c)
	for cause, bad := range map[string]record{
		`column "age": the string "4O" is not a number`: {"age": "4O", "new": "x"},
		`the bool "true" is not a number`:               {"age": true},
		`"sex": the []string "…" is a list`:             {"sex": []string{"a"}},
		`"bags": the int "1" is not a list`:             {"bags": 1},
		`the []interface {} "…" is not a number, a`:     {"bags": []any{1}},
		`key "Age", which differs from the column`:      {"Age": 1, "sex": "male"},
		`none of the model's columns, ["age" "bags"`:    {"name": "Ann"},
		`it has []`: nil,
	} {
		refused(t, errorOf(c.Predict(bad)), perceptron.ErrShape, cause)
		refused(t, errorOf(c.Update(bad, true)), perceptron.ErrShape, cause)
		refused(t, errorOf(c.Train([]record{x[0], bad}, y[:2])), perceptron.ErrShape, "row 1", cause)
	}
	refused(t, errorOf(c.Update(record{"age": math.Inf(1)}, true)), perceptron.ErrNotFinite, `"age"`)
	refused(t, errorOf(c.Update(record{"age": 1e300}, true)), perceptron.ErrDiverged, "1e+300")
	refused(t, errorOf(c.Train([]record{{"k": 1}, {"K": 2}}, y[:2])), perceptron.ErrShape, "only in case")
	oneKeyEach := make([]record, 10_001)
	for i := range oneKeyEach {
		oneKeyEach[i] = record{fmt.Sprint(i): 1}
	}
	refused(t, errorOf(c.Train(oneKeyEach, make([]bool, 10_001))), perceptron.ErrTooLarge, "10000 columns")
	refused(t, errorOf(c.Train(oneKeyEach[:5000], make([]bool, 5000))), perceptron.ErrTooLarge, "list of strings")
	assert.Equal(t, before, saved(t, c))

	fresh := must(perceptron.NewClassifier[record, bool]())(t)
	refused(t, errorOf(fresh.Train(mapped(x, func(r record) record { return record{"name": r["name"]} }), y)), perceptron.ErrShape, "almost never repeats")
	x[0]["age"] = "4O"
	refused(t, errorOf(fresh.Train(x, y)), perceptron.ErrShape, "row 0", "4O")
}

func checkShares[X perceptron.Input](t *testing.T, form func([]float64) X) {
	for _, classes := range []int{2, 4} {
		x, y := gaussian(1, 200, 8, classes)
		rows := mapped(x, func(row []float64) X { return form(append(row[:7:7], 500+row[7])) })
		c := trainedClassifier(t, rows, y)
		for k, class := range c.Classes() {
			shares, sum, err := c.Explain(rows[k], class)
			require.NoError(t, err)
			require.NotEmpty(t, shares)
			for i, s := range shares {
				sum += s.Score
				assert.Less(t, math.Abs(s.Score), 200.0, "a share is measured from the usual value")
				assert.True(t, i == 0 || s.Score <= shares[i-1].Score)
			}
			assert.InDelta(t, must(c.Scores(rows[k]))(t)[k], sum, 1e-9)
		}
		_, _, err := c.Explain(rows[0], 9)
		refused(t, err, perceptron.ErrTarget, "no class 9")
	}
}

func TestSharesAddUpToTheScore(t *testing.T) {
	checkShares(t, asDense)
	checkShares(t, asFloat32)
	checkShares(t, asHashed)
	checkShares(t, asRecord)
	checkShares(t, func(row []float64) []string { return append(asNamed(row), "twice", "twice") })
}

func TestCrossValidate(t *testing.T) {
	d := plane(1, 500)
	d.y[7], d.y[8], d.y[9] = 5, 6, 6 // rarer than the folds
	report := must(perceptron.CrossValidate(d.x, d.y, 5))(t)
	assert.Equal(t, 500, report.Rows)
	assert.InDelta(t, 0.94, report.Accuracy, 0.03)
	assert.Equal(t, report, must(perceptron.CrossValidate(d.x, d.y, 5))(t))

	ids := make([][]string, 100) // which a model can only learn by heart
	for i := range ids {
		ids[i] = []string{fmt.Sprint(i)}
	}
	assert.Less(t, must(perceptron.CrossValidate(ids, d.y[100:200], 4))(t).Accuracy, 0.65)

	refused(t, errorOf(perceptron.CrossValidate(d.x, d.y, 1)), perceptron.ErrOption, "got 1")
	refused(t, errorOf(perceptron.CrossValidate(d.x, d.y, 501)), perceptron.ErrOption, "500 rows")
	refused(t, errorOf(perceptron.CrossValidate(d.x, d.y[1:], 5)), perceptron.ErrShape)
	for row := 300; row < 310; row++ {
		refused(t, errorOf(perceptron.CrossValidate(d.with(row, math.Inf(1)).x, d.y, 5)), perceptron.ErrNotFinite, fmt.Sprint("row ", row, ","))
	}
}
