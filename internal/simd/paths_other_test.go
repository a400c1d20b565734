//go:build purego || !amd64

package simd

import "testing"

func eachPath(t *testing.T, test func(*testing.T)) { test(t) }
