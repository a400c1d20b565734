package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTrueSharpnessAndShiftAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	draw := func(shift float64) (s ScoredRows) {
		for range 5000 {
			score, class := 500*random.NormFloat64(), uint16(0)
			if random.Float64() < 1/(1+math.Exp(-2*0.003*(score+shift))) {
				class = 1
			}
			s.Scores, s.Classes = append(s.Scores, []float64{-score, score}), append(s.Classes, class)
		}
		return s
	}
	require.InEpsilon(t, 0.003, draw(0).Sharpness(), 0.06)
	sharpness, shifts := draw(200).SharpnessAndShifts()
	require.InEpsilon(t, 0.003, sharpness, 0.06)
	require.InDeltaSlice(t, []float64{-0.6, 0.6}, shifts, 0.06)

	faultless := ScoredRows{[][]float64{{-1, 1}, {1, -1}}, []uint16{1, 0}}
	require.Less(t, faultless.Sharpness(), 1.0)

	wild := draw(0)
	wild.Scores[0], wild.Classes[0] = []float64{-1e12, 1e12}, 0
	require.InEpsilon(t, 0.003, wild.Sharpness(), 0.06)
}
