package feature

// SpreadOut returns n of the numbers below total, in long strides that follow no pattern in the rows.
func SpreadOut(total, n int) []int {
	stride := GoldenStride(total)
	picked := make([]int, n)
	for i := range picked {
		picked[i] = int(int64(i) * int64(stride) % int64(total))
	}
	return picked
}

// GoldenStride returns a stride that comes to each of n places once, and to all parts of them early.
func GoldenStride(n int) int {
	stride := int(0.618 * float64(n))
	for gcd(stride, n) != 1 {
		stride++
	}
	return stride
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Pick returns a number below total for each turn, by Fibonacci hashing. Turns in a row get theirs evenly, and in no short cycle.
func Pick(turn uint32, total int) int { return int(uint64(turn*2654435769) * uint64(total) >> 32) }

// UpTo returns the numbers from 0 up to n.
func UpTo(n int) []uint32 {
	list := make([]uint32, n)
	for i := range list {
		list[i] = uint32(i)
	}
	return list
}
