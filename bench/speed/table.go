package main

import (
	"fmt"
	"math"
	"strings"
)

// A table prints times beside their ratios to a peer's, and sums the logarithms of those.
type table struct {
	headings    string
	cells, logs float64
}

func newTable(headings string) table { return table{headings: headings} }

func (t *table) startRow(name string) {
	if t.cells == 0 {
		fmt.Printf("| %s |\n|---|%s\n", t.headings, strings.Repeat("--:|", strings.Count(t.headings, "|")))
	}
	fmt.Printf("| %s |", name)
}

func (t *table) add(ours, peer result) {
	ratio := peer.seconds / ours.seconds
	t.cells, t.logs = t.cells+1, t.logs+math.Log(ratio)
	fmt.Printf(" %s | %.1fx |", ours.time(), ratio)
}

func (t *table) finish() {
	if t.cells > 0 {
		fmt.Printf("\nThe geometric mean is %.1fx.\n\n", math.Exp(t.logs/t.cells))
	}
}
