package modelfile

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/fault"
)

// The root package's tests open files of every version, edit them, and fuzz them.

var tagger = Kind{Model: "Tagger", Input: "named", Label: "string"}

func taggerFile(version int, keys string) []byte {
	return fmt.Appendf(nil, `{"version":%d,"model":"Tagger","input":"named","label":"string",%s"options":{"Seed":7},"training":{"steps":0}}`, version, keys)
}

func TestTheEnvelopeIsChecked(t *testing.T) {
	f, err := Decode(taggerFile(Version, ""), tagger)
	require.NoError(t, err)
	options, err := f.ReadOptions()
	require.NoError(t, err)
	require.Equal(t, "7", string(options["seed"]))

	for cause, data := range map[string][]byte{
		"upgrade the library": taggerFile(Version+1, `"columns":"of a new type",`),
		"no format version":   taggerFile(0, ""),
		"null":                taggerFile(Version, `"classes":[null],`),
		"stray_inside":        taggerFile(Version, `"stray_inside":true,`),
		"the receiver is":     taggerFile(Version, `"input":"sparse",`),
	} {
		_, err := Decode(data, tagger)
		require.ErrorIs(t, err, fault.ErrFormat)
		require.ErrorContains(t, err, cause)
	}
}

func TestVersion2SpansAreMigrated(t *testing.T) {
	f, err := Decode(taggerFile(2, `"classes":["B-x","I-x","O"],`), tagger)
	require.NoError(t, err)
	spans, err := f.Spans.MarshalJSON()
	require.NoError(t, err)
	require.JSONEq(t, `[{"first":3,"last":3},{"never_first":true,"last":3},{}]`, string(spans))
}
