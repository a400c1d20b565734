//go:build purego || !amd64

package kernel

import "testing"

func eachPath(t *testing.T, test func(*testing.T)) { test(t) }
