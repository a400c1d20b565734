package simd

// Entries is a row: each value, and unless the row is dense, the slot where its weights lie.
type Entries struct {
	Slots  []uint32
	Values []float64
}

// Slot returns the slot of the value at i.
func (x *Entries) Slot(i int) int {
	if x.Slots == nil {
		return i
	}
	return int(x.Slots[i])
}

// IsDense reports whether each value is in the slot of its own place. A row of no values is not dense.
func (x *Entries) IsDense() bool { return x.Slots == nil && len(x.Values) > 0 }

// Blocks is neurons laid out for sparse rows. Each block of Stride values holds
// the neurons side by side: first their biases, then their weights for each
// slot. The memory runs on for [Width] values past the last block.
type Blocks struct {
	Data   []float64
	Stride int
	// Unless Lag is 0, a weight is Data[i] - Share·Data[i+Lag].
	Lag   int
	Share float64
}

// Score sets each neuron's score for x, exactly and from left to right. A true
// result means that all are finite. The memory of scores runs on for [Width] values.
func (b *Blocks) Score(scores []float64, x *Entries) (finite bool) {
	if len(scores) == 1 { // a vector would read eight times as much
		return gatherGo(scores, b, x)
	}
	return gather(scores, b, x)
}

// Scatter adds step times each value of x to w[slot*stride], exactly and in order.
func Scatter(w []float64, stride int, x *Entries, step float64) {
	values := x.Values[:len(x.Slots)]
	for i, slot := range x.Slots {
		w[int(slot)*stride] += float64(step * values[i])
	}
}

// ScatterTwice is [Scatter], and in the same visit that of lagStep to the numbers toLag further on.
func ScatterTwice(w []float64, stride, toLag int, x *Entries, step, lagStep float64) {
	values := x.Values[:len(x.Slots)]
	for i, slot := range x.Slots {
		at, v := int(slot)*stride, values[i]
		w[at] += float64(step * v)
		w[at+toLag] += float64(lagStep * v)
	}
}
