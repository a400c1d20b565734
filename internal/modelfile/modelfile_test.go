package modelfile

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

// The root package's tests edit whole files, and fuzz them.

func TestOptionsKeepTheirOrder(t *testing.T) {
	const text = `{"z":1,"a":[true],"Z":"last"}`
	var o Options
	require.NoError(t, json.Unmarshal([]byte(text), &o))
	require.Equal(t, `"last"`, string(o.Get("z")))
	require.Nil(t, o.Get("b"))
	again, err := json.Marshal(o)
	require.NoError(t, err)
	require.Equal(t, text, string(again))
	require.ErrorContains(t, json.Unmarshal([]byte(`[]`), &o), "must be an object")
}

func TestNumbersRefuseWhatIsNotOne(t *testing.T) {
	var n Numbers
	require.NoError(t, json.Unmarshal([]byte(`[ 1, -2.5e3 ]`), &n))
	require.Equal(t, Numbers{1, -2500}, n)
	for _, bad := range []string{`[1,null]`, `[1e999]`, `["1"]`, `[[1]]`, `7`} {
		require.Error(t, json.Unmarshal([]byte(bad), &n), bad)
	}
}
