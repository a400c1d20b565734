package model

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/feature"
)

func after(l *Lineage, random *rand.Rand, cause Cause, changes int) *Lineage {
	l = l.Clone()
	for range changes {
		l.Add(cause, feature.Digest(random.Uint64()))
	}
	return l
}

func TestALineageKnowsItsDescendants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		cause, other := Cause(random.IntN(3)), Cause(random.IntN(3))
		base := after(new(Lineage), random, cause, 1+random.IntN(1<<random.IntN(10)))
		changes := random.IntN(1 << random.IntN(10))
		shard := after(base, random, other, changes)
		require.True(t, shard.DescendsFrom(base))
		require.True(t, shard.DescendsFrom(new(Lineage)))
		require.False(t, after(new(Lineage), random, cause, 2000).DescendsFrom(base), "a stranger")

		// The model goes on by itself. Among very many changes of one cause, a few can be missed.
		own := 1
		if cause == other && changes > 8 {
			own = changes / 2
		}
		require.False(t, shard.DescendsFrom(after(base, random, cause, own)), "%d and %d changes", own, changes)
	}
}

func TestAnUnknownPastIsInherited(t *testing.T) {
	old, random := &Lineage{Unknown: true}, rand.New(rand.NewPCG(1, 0))
	require.True(t, after(old, random, ByTrain, 1).DescendsFrom(old))
	require.True(t, old.DescendsFrom(new(Lineage)))
	require.False(t, after(new(Lineage), random, ByTrain, 1).DescendsFrom(old))
}
