package saved

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/fault"
)

func TestASectionComesBackThroughJSON(t *testing.T) {
	data, err := json.Marshal([]*Section{List([]int{3, 1}), List([]int{})})
	require.NoError(t, err)
	require.Equal(t, `[[3,1],null]`, string(data))
	var sections []*Section
	require.NoError(t, json.Unmarshal(data, &sections))
	clear(data) // A section must have its own copy.
	for i, want := range [][]int{{3, 1}, nil} {
		got, err := Read[[]int](sections[i])
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	_, err = Read[string](sections[0])
	require.ErrorIs(t, err, fault.ErrFormat)
	_, err = json.Marshal(Write(math.NaN()))
	require.ErrorContains(t, err, "NaN")
}

func TestOnlyNothingAndAnEmptyListAreEmpty(t *testing.T) {
	for text, want := range map[string]bool{"null": true, "[]": true, "[ \r\n\t]": true, "[0]": false, "{}": false, `""`: false} {
		var s *Section
		require.NoError(t, json.Unmarshal([]byte(text), &s))
		require.Equal(t, want, s.IsEmpty(), text)
	}
}
