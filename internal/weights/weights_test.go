package weights

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/simd"
)

// A plain is a store as a map, by neuron and slot.
type plain map[[2]int]Cell

func (p plain) add(c *Change, planes Planes) {
	for _, s := range c.Steps {
		move := func(slot int, change, lag float64) {
			cell := p[[2]int{s.Neuron, slot}]
			p[[2]int{s.Neuron, slot}] = Cell{cell.Value + change, cell.Lag + lag*float64(planes-ValueOnly)}
		}
		for i, v := range c.Direction.Values {
			move(int(c.Direction.Slots[i]), float64(s.Size*v), float64(s.Size*c.Age*v))
		}
		bias := float64(s.Size * c.BiasInput)
		move(Bias, bias, float64(bias*c.Age))
	}
}

func (p plain) score(v View, neuron int, x *simd.Entries) (sum float64) {
	for i, slot := range x.Slots {
		sum += float64(p[[2]int{neuron, int(slot)}].In(v) * x.Values[i])
	}
	return sum + p[[2]int{neuron, Bias}].In(v)
}

func checkScores(t *testing.T, want plain, s Store, v View, x *simd.Entries) {
	exact, rough := Scores(nil, s.Shape().Neurons), Scores(nil, s.Shape().Neurons)
	require.True(t, s.Exact(v, x, exact))
	doubt := s.Estimate(v, x, 0, rough)
	for k := range exact {
		require.Equal(t, want.score(v, k, x), exact[k])
		require.InDelta(t, exact[k], rough[k], doubt)
	}
}

// exercise makes random changes to a store and to a plain one.
func exercise(t *testing.T, random *rand.Rand, s Store, grow func(Shape) Shape, slots func(Shape) []uint32) {
	s = s.Grow(grow(Shape{1, 1 + random.IntN(20)}))
	s.Commit()
	want, committed, committedStore := plain{}, plain{}, s
	for range 80 {
		x := &simd.Entries{Slots: slots(s.Shape())}
		for range x.Slots {
			x.Values = append(x.Values, random.NormFloat64())
		}
		switch random.IntN(13) {
		case 0:
			s.Commit()
			committed, committedStore = maps.Clone(want), s
		case 1:
			s, want = committedStore, maps.Clone(committed)
			s.Undo()
			continue
		case 2:
			s = s.Grow(grow(s.Shape()))
		case 3:
			s = s.Clone()
		case 4:
			at := [2]int{random.IntN(s.Shape().Neurons), random.IntN(min(s.Shape().Features, 40)+1) + Bias}
			want[at] = Cell{random.NormFloat64(), float64(s.Planes() - ValueOnly)}
			s.Set(at[0], at[1], want[at])
			s.Refit()
		case 5:
			s.Commit() // as scaling the lags cannot be undone
			s.ScaleLags(0.25)
			for at, c := range want {
				want[at] = Cell{c.Value, c.Lag / 4}
			}
			committed, committedStore = maps.Clone(want), s
		case 6:
			old := s
			s = old.Build(old.Shape(), len(want), func(set Setter) { Each(old, set) })
		default:
			c := &Change{Direction: x, BiasInput: 0.3, Age: float64(random.IntN(50))}
			for _, neuron := range random.Perm(s.Shape().Neurons)[:1+random.IntN(min(s.Shape().Neurons, 12))] {
				c.Steps = append(c.Steps, Step{neuron, random.NormFloat64()})
			}
			s.Add(c)
			want.add(c, s.Planes())
		}
		checkScores(t, want, s, View(float64(s.Planes()-ValueOnly)*float64(random.IntN(3))/70), x)
	}
	used := map[int]bool{}
	for at, c := range want {
		used[at[1]] = used[at[1]] || c != Cell{}
	}
	for slot := range min(s.Shape().Features, 50) {
		require.Equal(t, used[slot], s.Used(slot))
	}
	Each(s, func(neuron, slot int, c Cell) {
		require.Equal(t, want[[2]int{neuron, slot}], c)
		require.Equal(t, c, s.Cell(neuron, slot))
		delete(want, [2]int{neuron, slot})
	})
	require.Empty(t, want)
}

func TestStoresEqualAMap(t *testing.T) {
	for seed := range uint64(40) {
		random, planes := rand.New(rand.NewPCG(seed, 0)), Planes(1+seed%2)
		exercise(t, random, NewDense(planes),
			func(s Shape) Shape { return Shape{s.Neurons + random.IntN(4), s.Features} },
			func(s Shape) (slots []uint32) {
				for slot := range s.Features {
					slots = append(slots, uint32(slot))
				}
				return slots
			})
		few := func(s Shape) (slots []uint32) {
			for range random.IntN(6) {
				slots = append(slots, random.Uint32N(uint32(min(s.Features, 40))))
			}
			return slots
		}
		exercise(t, random, NewSparse(planes), func(s Shape) Shape { return Shape{s.Neurons + random.IntN(4), s.Features + random.IntN(30)} }, few)
		if seed < 12 {
			large := func(s Shape) Shape {
				return Shape{max(s.Neurons, 64<<(seed%3)) + random.IntN(9), max(s.Features, 70_000>>(seed%3)) + random.IntN(3)}
			}
			require.IsType(t, &listStore{}, NewSparse(planes).Grow(large(Shape{})))
			exercise(t, random, NewSparse(planes), large, few)
		}
	}
}
