//go:build !unix

package simd

import (
	"slices"
	"testing"
)

func guarded[T any](_ *testing.T, v []T) []T { return slices.Clone(v) }
