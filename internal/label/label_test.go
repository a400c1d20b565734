package label

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNumbersFollowArrivalAndSurviveUndo(t *testing.T) {
	var s Set[string]
	classes, err := s.NumberAll(t.Context(), []string{"pear", "fig", "pear"})
	require.NoError(t, err)
	require.Equal(t, []uint16{1, 0, 1}, classes, "those of one call are sorted")
	s.Commit()

	number, err := s.Number(0, "apple")
	require.NoError(t, err)
	require.Equal(t, uint16(2), number)
	require.Equal(t, []uint16{2, 0, 1}, s.Sorted())
	require.True(t, s.Before(2, 0))

	file, err := s.Save()
	require.NoError(t, err)
	var loaded Set[string]
	require.NoError(t, loaded.Load(file))
	require.Equal(t, s.Labels(), loaded.Labels())

	s.Undo()
	require.Equal(t, []string{"fig", "pear"}, s.Labels())
	_, known := s.Find("apple")
	require.False(t, known)
}
