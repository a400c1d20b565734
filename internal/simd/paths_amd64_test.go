//go:build !purego

package simd

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// eachPath runs a test on every instruction set that the CPU has.
func eachPath(t *testing.T, test func(*testing.T)) {
	hasAVX2, hasAVX512 := useAVX2, useAVX512
	defer func() { useAVX2, useAVX512 = hasAVX2, hasAVX512 }()
	for i, name := range []string{"Go", "AVX2", "AVX512"} {
		t.Run(name, func(t *testing.T) {
			useAVX2, useAVX512 = i >= 1, i >= 2
			if useAVX2 && !hasAVX2 || useAVX512 && !hasAVX512 {
				t.Skip("not on this CPU")
			}
			test(t)
		})
	}
}

// TestPaths is what .ci/run reads to say which paths this CPU can run.
func TestPaths(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		sum, _ := Dot([]float64{1, 2}, []float64{3, 4})
		require.Equal(t, 11.0, sum)
	})
}

// avo hands out the upper 16 registers when it runs short, and a CPU with AVX2 alone has none.
func TestNoUpperRegisters(t *testing.T) {
	code, err := os.ReadFile("simd_amd64.s")
	require.NoError(t, err)
	require.Contains(t, string(code), "VMULPD")
	require.NotRegexp(t, `\b[XY](1[6-9]|[23]\d)\b`, string(code))
}
