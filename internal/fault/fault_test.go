package fault

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRenumberChangesOnlyRows(t *testing.T) {
	err, numbers := Errorf("%w: row %d, column %d", ErrShape, Row(1), 1), []uint32{4, 9}
	require.EqualError(t, Renumber(err, numbers), "perceptron: wrong shape: row 9, column 1")
	require.ErrorIs(t, Renumber(err, numbers), ErrShape)
	require.EqualError(t, Renumber(err, nil), "perceptron: wrong shape: row 1, column 1")
	wrapped := fmt.Errorf("in a callback: %w", err)
	require.Same(t, wrapped, Renumber(wrapped, numbers))
}

func TestAWatchLooksOnlyAfterEnoughWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w := NewWatch(ctx)
	require.NoError(t, w.After(1<<20))
	cancel()
	err, rows := w.After(0), 1
	for ; err == nil && rows < 1<<20; rows++ {
		err = w.After(0)
	}
	require.ErrorIs(t, err, context.Canceled, "even empty rows count")
	require.Greater(t, rows, 100)
}

func TestNotTextSaysWhatTheDataIs(t *testing.T) {
	for data, want := range map[string]string{
		"\x1f\x8b\x08\x00": "gzip", "BZh91AY&SY": "bzip2", "\xfd7zXZ\x00": "xz", "\x28\xb5\x2f\xfd": "Zstandard", "PK\x03\x04": "workbook", "\xff\xfea": "UTF-16", "a\x00": "binary",
	} {
		require.ErrorContains(t, NotText([]byte(data)), want)
	}
	for _, text := range []string{"", "BZh", "BZh,price,size", "PK,name", "\ufeffé"} {
		require.NoError(t, NotText([]byte(text)), text)
	}
}
