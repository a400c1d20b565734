package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
)

// Examples is the rows of one call, and what to learn from each.
type Examples struct {
	Rows feature.Rows
	// What is to be learned is a class or a quantity, as the method says. A lone threshold neuron's class
	// is 1 if it should fire. With quantities, any classes only say which rows to balance and to hold out evenly.
	Classes    []uint16
	Quantities []float64
	Count      int // of examples that have neither, as they are not single rows

	Weights []float64 // above 0; or nil, for all 1

	ownsWeights bool
	meanVisit   float64 // the mean weight of a visit, once tempered
}

// Balance multiplies the weights of each class's rows by the mean size of a
// class over its own size.
func (e *Examples) Balance() {
	counts, present := make([]int, int(slices.Max(e.Classes))+1), 0
	for _, class := range e.Classes {
		if counts[class] == 0 {
			present++
		}
		counts[class]++
	}
	weights := make([]float64, len(e.Classes))
	for i, class := range e.Classes {
		weights[i] = float64(len(e.Classes)) / (float64(present) * float64(counts[class]))
		weights[i] = min(weights[i]*e.Weight(i), math.MaxFloat64)
	}
	e.Weights, e.ownsWeights = weights, true
}

// Temper readies uneven weights for a rate or a margin that comes from the data,
// which one huge step would upset. It returns the visits that an epoch should
// make in place of the listed rows.
//
// A row of more than twice the mean weight is visited several times, each with
// its part of the weight. And as a few rows are poor evidence, whatever their
// weight, none counts for more than 8 times the heaviest of the rest.
func (e *Examples) Temper(rows []uint32) (visits []uint32) {
	const few, ratio = 8, 8
	heaviest := make([]float64, 1+min(few, len(e.Weights)/32)) // rising
	for _, w := range e.Weights {
		if w > heaviest[0] {
			heaviest[0] = w
			slices.Sort(heaviest)
		}
	}
	most := min(ratio*heaviest[0], heaviest[len(heaviest)-1])
	if !e.ownsWeights {
		e.Weights, e.ownsWeights = slices.Clone(e.Weights), true
	}
	unit := 1.0
	if most > 0x1p100 || most < 0x1p-100 { // only their ratios matter, and sums must not overflow
		unit = most
	}
	for i, w := range e.Weights {
		e.Weights[i] = min(w, most) / unit
	}

	total := 0.0
	for _, row := range rows {
		total += e.Weights[row]
	}
	perVisit := max(2*total/float64(len(rows)), math.SmallestNonzeroFloat64)
	times := func(row uint32) int { return max(1, int(math.Ceil(e.Weights[row]/perVisit))) }
	count := 0
	for _, row := range rows {
		count += times(row)
	}
	visits = make([]uint32, 0, count)
	for _, row := range rows {
		n := times(row)
		e.Weights[row] /= float64(n)
		for range n {
			visits = append(visits, row)
		}
	}
	e.meanVisit = max(total/float64(count), 0x1p-500)
	return visits
}

// Weight returns the sample weight of an example.
func (e *Examples) Weight(row int) float64 {
	if e.Weights == nil {
		return 1
	}
	return e.Weights[row]
}

// MeanWeight returns the mean weight of a visit.
func (e *Examples) MeanWeight() float64 { return cmp.Or(e.meanVisit, 1) }

// Len returns the number of examples.
func (e *Examples) Len() int { return max(len(e.Classes), len(e.Quantities), e.Count) }

// WeightedMean adds up the parts and the wholes of the listed examples, by
// weight, and divides. It is above 0 if any part is.
func (e *Examples) WeightedMean(list []uint32, of func(place int) (part, whole float64)) float64 {
	heaviest := 0.0
	for _, example := range list {
		heaviest = max(heaviest, e.Weight(int(example)))
	}
	parts, wholes := 0.0, 0.0
	for place, example := range list {
		part, whole := of(place)
		weight := max(e.Weight(int(example))/max(heaviest, math.SmallestNonzeroFloat64), 0x1p-500)
		parts, wholes = parts+float64(weight*part), wholes+float64(weight*whole)
	}
	return parts / cmp.Or(wholes, 1)
}
