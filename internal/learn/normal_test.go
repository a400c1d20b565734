package learn

import (
	"math/rand/v2"
	"testing"
)

func TestDrawsAreThoseOfTheStandardLibrary(t *testing.T) {
	want, got := rand.New(rand.NewPCG(1, 2)), newZiggurat(rand.New(rand.NewPCG(1, 2)))
	for i := range 300_000 {
		if a, b := float64(float32(want.NormFloat64())), got.draw(); a != b {
			t.Fatalf("draw %d is %v, want %v", i, b, a)
		}
	}
}
