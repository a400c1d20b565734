package record

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/gap"
	"github.com/perceptron/perceptron/internal/saved"
	"github.com/perceptron/perceptron/internal/scale"
	"github.com/perceptron/perceptron/internal/weights"
)

// admitted returns an encoder that has admitted and committed some records.
func admitted(t *testing.T, x ...record) feature.EncoderOf[record] {
	e := NewEncoder[record](0)
	require.NoError(t, e.Rows(x).Admit(t.Context(), 1))
	e.Commit()
	return e
}

// people has a column of each kind. The ages are all 30, so that is their usual value.
func people() (x []record) {
	for i := range 24 {
		x = append(x, record{"age": 30, "city": []string{"Rome", "oslo"}[i%2], "id": fmt.Sprint("p", i), "tags": []string{"b", "a"}, "weight": 70})
	}
	return x
}

// describe reads the first row back as text.
func describe(t *testing.T, e feature.Encoder, rows feature.Rows) (features []string) {
	var r feature.Row
	require.True(t, rows.Read(0, &r))
	for i, slot := range r.Slots {
		_, name := e.Feature(int(slot))
		features = append(features, fmt.Sprint(name, ":", r.Values[i]))
	}
	return features
}

func names(e feature.Encoder) []string {
	return feature.Keys(e.List(feature.All), func(slot int) string { _, name := e.Feature(slot); return name })
}

func TestEachKindOfColumnEncodesAsDocumented(t *testing.T) {
	e := admitted(t, people()...)
	encode := func(x record) []string { return describe(t, e, e.Rows([]record{x})) }
	require.Equal(t, []string{"age:41", "weight:2.5", "city=rome:1", "tags=a:1", "tags=b:1"},
		encode(record{"age": 41, "city": " ROME ", "id": "p3", "tags": []string{"a", "unknown", "b"}, "weight": "2.5"}))
	require.Equal(t, []string{"age:30", "weight:70", "age missing:1", "city missing:1", "tags missing:1", "weight missing:1"}, encode(record{"age": "n/a"}))
	require.ErrorIs(t, e.Rows([]record{{"age": "old"}}).Check(0), fault.ErrShape)
}

func TestTheScaleStandardisesOnlyTheQuantities(t *testing.T) {
	x, s := people(), NewScale(scale.UnitBias)
	for i := range x {
		x[i]["age"] = 1000 + 200*(i%2)
	}
	rows := NewEncoder[record](0).Rows(x)
	require.NoError(t, rows.Admit(t.Context(), 1))
	require.NoError(t, s.Observe(&scale.Survey{
		Context: t.Context(), Rows: gap.Rows{Rows: rows, Gaps: new(gap.List)}, Weights: weights.NewSparse(weights.ValueOnly),
		Shuffle: func() ([]uint32, error) { return feature.UpTo(len(x)), nil },
	}))
	var r feature.Row
	var d scale.Direction
	require.True(t, rows.Read(1, &r))
	s.Direct(&r, &d)
	require.InEpsilon(t, (1200-1100)/(100.0*100), d.Along.Values[0], 0.3)
	require.Equal(t, []float64{0, 1, 1, 1}, d.Along.Values[1:])
}

func TestUndoForgetsNewColumnsAndValues(t *testing.T) {
	e, x := admitted(t, people()...), []record{{"age": 90, "city": "Lima", "height": 2}}
	before := describe(t, e, e.Rows(x))
	require.NoError(t, e.Rows(x).Admit(t.Context(), 1))
	require.Subset(t, describe(t, e, e.Rows(x)), []string{"height:2", "city=lima:1"})
	e.Undo()
	require.Equal(t, before, describe(t, e, e.Rows(x)))
	require.Equal(t, names(admitted(t, people()...)), names(e))
}

func TestLoadTakesWhatSaveWroteAndRefusesDamage(t *testing.T) {
	e, loaded, x := admitted(t, people()...), NewEncoder[record](0), []record{{"city": "Oslo", "tags": "b"}}
	var f feature.Saved
	e.Save(&f, e.List(func(slot int) bool { _, name := e.Feature(slot); return name != "tags=a" }))
	_, err := loaded.Load(&f, feature.RestOfFile{})
	require.NoError(t, err)
	require.True(t, f.IsEmpty())
	require.Equal(t, []string{"age", "age missing", "city missing", "city=oslo", "city=rome", "tags missing", "tags=b", "weight", "weight missing"}, names(loaded))
	require.Equal(t, describe(t, e, e.Rows(x)), describe(t, loaded, loaded.Rows(x)))
	for fields, want := range map[string]string{
		`[{"name":"a","kind":"date"}]`:                          "unknown kind",
		`[{"name":"a","kind":"bag"},{"name":"A","kind":"bag"}]`: "is repeated",
		`[{"name":"a","kind":"bag","values":["y","x"]}]`:        "out of order",
		`[{"name":"a","kind":"quantity","values":["x"]}]`:       "out of place",
		`[{"name":"a","kind":"quantity","width":-1}]`:           "cannot describe",
	} {
		_, err := NewEncoder[record](0).Load(&feature.Saved{Fields: saved.Write(json.RawMessage(fields))}, feature.RestOfFile{})
		require.ErrorIs(t, err, fault.ErrFormat, fields)
		require.ErrorContains(t, err, want)
	}
}

func TestGatherMatchesColumnsByName(t *testing.T) {
	listing := func(calls ...record) feature.Listing {
		e := NewEncoder[record](0)
		for _, x := range calls {
			require.NoError(t, e.Rows([]record{x}).Admit(t.Context(), 1))
		}
		return feature.Listing{Encoder: e, Slots: e.List(feature.All)}
	}
	from := []feature.Listing{listing(), listing(record{"n": 1}, record{"c": "y"}), listing(record{"c": "x"}, record{"c": "y", "n": 3})}
	gathered, moves, err := NewEncoder[record](0).Gather(from, 1)
	require.NoError(t, err)
	require.Equal(t, []string{"n", "n missing", "c missing", "c=x", "c=y"}, names(gathered))
	for i, l := range from {
		for slot := range l.Encoder.Len() {
			require.Equal(t, fmt.Sprint(l.Encoder.Feature(slot)), fmt.Sprint(gathered.Feature(moves[i].Of(slot))))
		}
	}
	_, _, err = NewEncoder[record](0).Gather(append(from, listing(record{"n": "word"})), 1)
	require.ErrorIs(t, err, fault.ErrShape)
}

func TestAHeldRecordReadsAndDigestsAsAPlainOne(t *testing.T) {
	e, digests := admitted(t, people()...), make(map[feature.Digest]bool)
	held := e.Rows(make([]record, 1))
	for _, x := range []record{people()[0], {"age": 5, "new": "key"}, {"age": 5}, {"age": 6}, {"city": nil, "tags": []string{"a"}}} {
		plain := e.Rows([]record{x})
		Hold(held, x)
		require.Equal(t, describe(t, e, plain), describe(t, e, held))
		require.Equal(t, plain.AddTo(7, 0), held.AddTo(7, 0))
		digests[held.AddTo(7, 0)] = true
		Release(held)
	}
	require.Len(t, digests, 5)
}
