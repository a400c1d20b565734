package weights

// gridSuitsTraining reports whether to learn sparse rows in a blockStore, which is
// the faster, and not in a listStore: it does if the neurons are few or the whole is small.
func gridSuitsTraining(s Shape) bool { return s.Neurons <= 32 || s.Neurons*s.Features <= 1<<22 }

// buildForSparseRows returns a store whose memory is in proportion to its
// features and to the given number of cells that are not zero, give or take a few megabytes.
func buildForSparseRows(s Shape, planes Planes, cells int, fill func(set Setter)) Store {
	if int64(grouped(s.Neurons))*int64(s.Features) <= 1<<19+6*int64(cells)+4*int64(s.Features) {
		return buildSparse(s, planes, s.Neurons, fill)
	}
	return buildLists(s, planes, fill)
}
