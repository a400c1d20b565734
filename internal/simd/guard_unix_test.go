//go:build unix

package simd

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// guarded returns a copy of v that ends where a page that cannot be touched begins.
func guarded[T any](t *testing.T, v []T) []T {
	page, size := os.Getpagesize(), len(v)*int(unsafe.Sizeof(v[0]))
	end := (size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, end+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	require.NoError(t, unix.Mprotect(memory[end:], unix.PROT_NONE))
	safe := unsafe.Slice((*T)(unsafe.Pointer(&memory[end-size])), len(v))
	copy(safe, v)
	return safe
}
