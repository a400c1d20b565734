package saved

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNumbersRefuseWhatIsNotOne(t *testing.T) {
	var n Numbers
	require.NoError(t, json.Unmarshal([]byte(`[ 1, -2.5e3 ]`), &n))
	require.Equal(t, Numbers{1, -2500}, n)
	for _, bad := range []string{`[1,null]`, `[1e999]`, `["1"]`, `[[1]]`, `7`} {
		require.Error(t, json.Unmarshal([]byte(bad), &n), bad)
	}
}
