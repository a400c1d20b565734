//go:build purego || !arm64

package simd

func distancesTo(sums *[TileRows]uint64, tile, row []byte, groups int) {
	distancesGo(sums, tile, row, groups)
}
