package perceptron_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

// A damage replaces the first match of a pattern in a saved model. Loading must then name the cause.
type damage struct{ pattern, with, cause string }

func checkDamages[M any, P interface {
	*M
	json.Marshaler
	json.Unmarshaler
}](t *testing.T, file string, damages ...damage) {
	t.Helper()
	m := P(new(M))
	require.NoError(t, m.UnmarshalJSON([]byte(file)))
	before := saved(t, m)
	for _, d := range damages {
		at := regexp.MustCompile(d.pattern).FindStringIndex(file)
		require.NotNil(t, at, d.pattern)
		refused(t, m.UnmarshalJSON([]byte(file[:at[0]]+d.with+file[at[1]:])), perceptron.ErrFormat, d.cause)
	}
	require.Equal(t, before, saved(t, m))
}

func fixtureModel(t *testing.T, name string) string {
	return string(decoded[struct{ Model json.RawMessage }](t, must(os.ReadFile("testdata/"+name))(t)).Model)
}

type (
	denseModel  = perceptron.Classifier[[]float64, float64]
	recordModel = perceptron.Classifier[record, float64]
)

func TestDamagedDenseFiles(t *testing.T) {
	checkDamages[denseModel](t, fixtureModel(t, "v3/gaps.json"),
		damage{`"columns":\d+`, `"columns":0`, "want 1 or more"},
		damage{`"lag":\{"bias":[^,]*,"weights":\[`, `"lag":{"bias":0,"weights":[1,`, "different lengths"},
		damage{`"steps":\d+`, `"steps":2000000000000000000`, "too large"},
		damage{`"steps":`, `"breadth":-1,"steps":`, "negative"},
		damage{`"scaling":true`, `"scaling":false`, "a scale that suits"},
		damage{`"seed":0`, `"seed":0,"epochs":1,"max_epochs":1`, "both"},
		damage{`"steps":`, `"scale":{},"steps":`, "format version 1"},
		damage{`"gaps":\[\{"at":0`, `"gaps":[{"at":9`, "not at a quantity"},
		damage{`"gaps":\[`, `"gaps":[{"at":1,"value":1,"fill":0},`, "out of order"},
		damage{`"fill":[^,}]*`, `"fill":1e300`, "out of range"},
		damage{`"class_rows":\[`, `"class_rows":[1,`, "a count for each class"},
		damage{`"log_odds":-`, `"log_odds":`, "held_back"},
		damage{`"narrow_lead":`, `"narrow_lead":-`, "negative"},
		damage{`"count":\d+`, `"count":2000000000000000000`, "lineage"},
		damage{`,"stamps":\[[^]]*]`, ``, "lineage"},
		damage{`"steps":\d+`, `"steps":"many"`, "training.steps has a JSON string"},
		damage{`"neurons":`, `"spans":[[]],"neurons":`, "spans"},
		damage{`"sharpness":`, `"sharpness":-`, "calibration"},
		damage{`"sharpness":[^,]*`, `"sharpness":1e-320`, "calibration"},
		damage{`"shifts":\[`, `"shifts":[1,`, "calibration"},
		damage{`"sharpness":`, `"blank_predicts":true,"sharpness":`, "calibration"},
	)
	checkDamages[denseModel](t, fixtureModel(t, "v3/opening.json"), damage{`"ends":\[`, `"ends":[1,`, "opening"})
	checkDamages[denseModel](t, fixtureModel(t, "v2/given.json"),
		damage{`"weights":\[[^]]*]`, `"weights":[1,0,0,0],"running":{"bias":0.15,"weights":[1,0,0,0]},"lag":{"bias":0,"weights":[1,0,0,0]}`, "no steps"},
		damage{`"classes":\[0,1]`, `"classes":[0]`, "one class"},
		damage{`"classes":\[0,1],`, ``, "no classes"},
		damage{`"neurons"`, `"gaps":[{"at":0,"value":1,"fill":0}],"neurons"`, "no scale"},
	)
	checkDamages[perceptron.Classifier[[]float64, string]](t, fixtureModel(t, "v1/classifier-float64.json"),
		damage{`"low":\[`, `"low":[0,`, "must describe"},
		damage{`"low":\[[^,]*`, `"low":[1e9`, "cannot describe"},
	)
	checkDamages[perceptron.Classifier[[]float32, bool]](t, fixtureModel(t, "v1/classifier-float32.json"), damage{`false,true`, `0,true`, "not of type bool"})
}

func TestDamagedSparseFiles(t *testing.T) {
	checkDamages[perceptron.Classifier[perceptron.Sparse, float64]](t, fixtureModel(t, "v2/sparse.json"),
		damage{`"size":\{[^}]*},`, ``, `"size" is missing`},
		damage{`"count":\[`, `"count":[1,`, "one length"},
		damage{`"magnitude":\[`, `"magnitude":[-`, "cannot describe"},
	)
}

func TestDamagedRecordFiles(t *testing.T) {
	checkDamages[recordModel](t, fixtureModel(t, "v2/record.json"),
		damage{`"name":"c1"`, `"name":"C0"`, "repeated"},
		damage{`"kind":"bag"`, `"kind":"sack"`, "unknown kind"},
		damage{`"false","true"`, `"true","false"`, "out of order"},
		damage{`"width":1`, `"width":-1`, "cannot describe any values"},
		damage{`"fields":\[`, `"fields":[` + strings.Repeat(`{"name":"","kind":"ignored"},`, 10_000), "over 10000 fields"},
	)
}

func TestDamagedKernelFiles(t *testing.T) {
	checkDamages[denseModel](t, fixtureModel(t, "v3/kernel.json"),
		damage{`"rows":"[^"]*"`, `"rows":"AA=="`, "do not fit"},
		damage{`"max_rows":\d+`, `"max_rows":1`, `"max_rows" is 1`},
		damage{`"class":\d+`, `"class":9`, "lookout"},
		damage{`"gathering"`, `"fits":"AA==","gathering"`, "lookout"},
	)
	file := regexp.MustCompile(`"max_rows":\d+`).ReplaceAllString(fixtureModel(t, "v3/kernel.json"), `"max_rows":1000000`)
	checkDamages[denseModel](t, file, damage{`"rows":"[^"]*"`, `"rows":"` + strings.Repeat("AAAAAAAA", 30_000) + `"`, "far more rows"})
}

func TestDamagedTaggerFiles(t *testing.T) {
	checkDamages[perceptron.Tagger[string]](t, fixtureModel(t, "v2/tagger.json"), damage{`"neurons":`, `"spans":0,"neurons":`, "format version 3"})
	checkDamages[perceptron.Tagger[string]](t, fixtureModel(t, "v3/tagger.json"),
		damage{`"spans":\[`, `"spans":[{},`, "spans"},
		damage{`"spans":`, `"stray_inside":true,"spans":`, "stray_inside"},
		damage{`"spans":\[[^]]*]`, `"links":1`, `"links" is 1`},
	)
}
