//go:build purego || !arm64

package kernel

func distancesTo(sums *[TileRows]uint64, tile, row []byte, groups int) {
	distancesGo(sums, tile, row, groups)
}
