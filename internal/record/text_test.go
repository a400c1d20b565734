package record

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestText(t *testing.T) {
	require.Equal(t, "οδοσ é z", Fold(" Οδος É Z\u00a0"))
	require.True(t, MarksMissing(" N/a") && MarksMissing("") && !MarksMissing("None"))
	for text, want := range map[string]bool{"-1.5e3": true, "+.5": true, "1e999": false, "0x10": false, "NaN": false, "1_0": false, "": false} {
		_, ok := Number(text)
		require.Equal(t, want, ok, text)
	}
}
