package perceptron_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// The battery takes every kind of model through a random sequence of every call, and
// checks after each one what must hold for all of them. battery_calls_test.go has the
// calls, and battery_models_test.go gives all the models one interface.

// batteryKinds has a line for each kind of model.
var batteryKinds = []modelKind{
	neuronKind(perceptron.Step, refined...),
	neuronKind(perceptron.Sign, refined...),
	neuronKind(perceptron.Sigmoid),
	neuronKind(perceptron.Tanh),
	neuronKind(perceptron.ReLU),
	neuronKind(perceptron.Identity),
	classifierKind("float64", asDense),
	classifierKind("float64 with Sigmoid", asDense, sigmoid),
	classifierKind("float64, balanced", asDense, balanced),
	classifierKind("float64 with a kernel", asDense, withKernel),
	classifierKind("float32", asFloat32),
	classifierKind("float32 with a kernel", asFloat32, withKernel, perceptron.WithMaxRows(300)),
	classifierKind("sparse", asSparse),
	classifierKind("hashed with Sigmoid", asHashed, sigmoid),
	classifierKind("named", asBands),
	classifierKind("named with Sigmoid, balanced", asBands, sigmoid, balanced),
	classifierKind("records", asTableRow),
	classifierKind("records with Sigmoid", asTableRow, sigmoid),
	classifierKind("records with a kernel", asTableRow, withKernel),
	taggerKind("Tagger"),
}

// refined makes a Perceptron with Step or Sign fit for noisy rows, on which the textbook
// rule may end anywhere. TestRandomCalls takes that one through its calls.
var refined = options{perceptron.WithScaling(true), perceptron.WithAveraging(true), perceptron.WithShuffle(true)}

// batteryStarts lists the calls that bring a new model to each state that it is tried from.
var batteryStarts = []struct {
	name  string
	calls []batteryCall
}{
	{"fresh", nil},
	{"given", []batteryCall{giveWeights, prune}},
	{"pruned", []batteryCall{train, prune}},
	{"merged", []batteryCall{mergeRounds}},
	{"loaded", []batteryCall{train, reload}},
}

func TestEveryModelThroughEveryCall(t *testing.T) {
	for k, kind := range batteryKinds {
		for s, start := range batteryStarts {
			// Over its starts, each kind meets each number of classes.
			classes := min([]int{2, 4, 1, 12, 2}[(k+s)%5], kind.mostClasses)
			t.Run(fmt.Sprintf("%s/%s/%d classes", kind.name, start.name, classes), func(t *testing.T) {
				t.Parallel()
				r := newBatteryRun(t, kind, classes, uint64(100*k+s))
				for _, call := range start.calls {
					r.try(call)
				}
				for _, i := range r.random.Perm(len(batteryCalls)) {
					r.try(batteryCalls[i])
				}
			})
		}
	}
}

// A world makes noisy rows of uneven classes, in columns of mixed units.
type world struct {
	random  *rand.Rand
	centres [][]float64
}

const worldColumns = 6

func newWorld(random *rand.Rand, classes int) world {
	w := world{random: random}
	for class := range classes {
		centre := make([]float64, worldColumns)
		centre[class%worldColumns] = 4.5 * float64(1-class/worldColumns*2)
		w.centres = append(w.centres, centre)
	}
	return w
}

// class draws a class. The first is at least twice as common as the last.
func (w world) class() int {
	return min(w.random.IntN(len(w.centres)), w.random.IntN(2*len(w.centres)))
}

func (w world) cleanRows(n int) (d table) {
	for range n {
		class := w.class()
		row := make([]float64, worldColumns)
		for j, centre := range w.centres[class] {
			row[j] = float64((centre + normal(w.random) + 0.37) * worldUnit(j))
		}
		d.x, d.y = append(d.x, row), append(d.y, float64(class))
	}
	return d
}

func worldUnit(column int) float64 { return []float64{1.1, 0.013, 730}[column%3] }

// rows draws one label in twelve afresh.
func (w world) rows(n int) table {
	d := w.cleanRows(n)
	for i := range d.y {
		if w.random.IntN(12) == 0 {
			d.y[i] = float64(w.class())
		}
	}
	return d
}

// asBands names the band that each value of a world's row lies in.
func asBands(row []float64) (names []string) {
	for j, v := range row {
		names = append(names, fmt.Sprint(j, " in ", math.Round(v/worldUnit(j)/1.5)))
	}
	return names
}

// asTableRow gives a world's row a category and a bag beside its quantities.
func asTableRow(row []float64) record {
	x := record{}
	for j, v := range row {
		x[fmt.Sprint("c", j)] = v
	}
	if len(row) > 0 {
		x["sign"], x["bands"] = row[0] > 0, asBands(row[:1])
	}
	return x
}

// A batteryRun is one model on its way through the calls.
type batteryRun struct {
	world
	t           *testing.T
	kind        modelKind
	model, twin specimen // the twin takes the same calls, and is cloned or reloaded after each
	reference   specimen // of the same kind, after one Train
	test        table

	values  map[float64]bool // of every row that the model has been given
	hasRows bool             // so many that its file may hold none of those
	taught  bool             // it should be about as accurate as the reference
	slack   float64          // in points of error, that calls since the last Train may have cost
}

func newBatteryRun(t *testing.T, kind modelKind, classes int, seed uint64) *batteryRun {
	r := &batteryRun{world: newWorld(seeded(seed), classes), t: t, kind: kind, values: map[float64]bool{}}
	r.model, r.twin, r.reference, r.test = kind.build(t), kind.build(t), kind.build(t), r.cleanRows(300)
	require.NoError(t, r.reference.train(r.rows(r.enough())))
	require.Less(t, r.wrong(r.reference), 12.0)
	return r
}

// enough returns how many rows it takes to learn the world.
func (r *batteryRun) enough() int { return 400 + 50*len(r.centres) }

// given returns rows that the model is about to learn.
func (r *batteryRun) given(n int) table {
	d := r.rows(n)
	for _, row := range d.x {
		for j, v := range row {
			r.values[math.Abs(v)], r.values[math.Abs(float64(float32(v)))] = true, true
			// A float32 whose last bits happen to be 0 is what rounding would leave of many.
			if math.Float32bits(float32(row[j]))&0xff == 0 {
				delete(r.values, math.Abs(float64(float32(v))))
			}
		}
	}
	return d
}

func (r *batteryRun) wrong(m specimen) float64 {
	return 100 * (1 - must(perceptron.Evaluate(r.test.y, must(m.predict(r.test.x))(r.t)))(r.t).Accuracy)
}

// try makes a call on the model and on its twin, and checks what follows.
func (r *batteryRun) try(call batteryCall) {
	t, before := r.t, saved(r.t, r.model)
	c := call(r)
	if c.apply == nil {
		return
	}
	t.Log(c.name)
	err := c.apply(&r.model)
	c.outlook.check(t, err)
	require.Equal(t, fmt.Sprint(err), fmt.Sprint(c.apply(&r.twin)))
	after := saved(t, r.model)
	require.Equal(t, after, saved(t, r.twin), "a copy goes on to the same bits")
	r.twin = oneOf(r.random, specimen.clone, specimen.reload)(r.twin)
	if err != nil {
		require.Equal(t, before, after, "an error changes nothing")
		return
	}
	if c.succeeded != nil {
		c.succeeded()
	}
	if r.hasRows && !r.kind.keepsRows {
		r.checkHoldsNoRow(after)
	}
	if r.taught {
		together(func(id int) { r.model.checkReaders(r.test.x[id]) })
		r.model.checkReaders(slices.Replace(slices.Clone(r.test.x[0]), 0, 1, -9999))
		assert.LessOrEqual(t, r.wrong(r.model), r.wrong(r.reference)+6+r.slack, "percent wrong after %s", c.name)
	}
}

var decimals = regexp.MustCompile(`\d+\.\d+(e-?\d+)?`)

func (r *batteryRun) checkHoldsNoRow(file string) {
	for _, text := range decimals.FindAllString(file, -1) {
		require.False(r.t, r.values[must(strconv.ParseFloat(text, 64))(r.t)], "the saved model holds %s, which is of one row", text)
	}
}
