package svmlight

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/simd"
)

// A Block is the rows of a run of whole lines, end to end.
type Block struct {
	Labels  []float64
	indices []uint32
	values  []float64
	ends    []int // ends[i+1] is where row i ends

	lines int   // that were read without fault
	fault error // in the line after those
}

// Row returns the entries of row i. Appending to them cannot touch the next row.
func (b *Block) Row(i int) (indices []uint32, values []float64) {
	lo, hi := b.ends[i], b.ends[i+1]
	return b.indices[lo:hi:hi], b.values[lo:hi:hi]
}

// parse reads lines into the block, up to the first that has a fault.
func (b *Block) parse(text []byte) {
	entries := bytes.Count(text, []byte(":"))
	b.indices, b.values, b.ends = make([]uint32, 0, entries), make([]float64, 0, entries), []int{0}
	for line := range bytes.Lines(text) {
		// A carriage return ends a line too, unless a line feed follows.
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		for more := true; more; b.lines++ {
			var first []byte
			first, line, more = bytes.Cut(line, []byte("\r"))
			b.fault = b.parseLine(first)
			if b.fault != nil {
				b.fault = cmp.Or(fault.NotText(first), b.fault)
				return
			}
		}
	}
}

func (b *Block) parseLine(line []byte) error {
	line, _, _ = bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("#"))
	start := skipSpace(line, 0)
	if start == len(line) {
		return nil
	}
	label, at, ok := number(line, start)
	if !ok {
		return badLabel(line[start:at])
	}
	indices, values := b.indices, b.values
	for at = skipSpace(line, at); at < len(line); at = skipSpace(line, at) {
		start = at
		if line[at] == '+' {
			at++
		}
		digits := at
		var index uint64
		for ; at < len(line) && line[at]-'0' <= 9 && index <= math.MaxUint32; at++ {
			index = index*10 + uint64(line[at]-'0')
		}
		if at == digits || at == len(line) || line[at] != ':' || index > math.MaxUint32 {
			at = tokenEnd(line, at)
			if !isSkipped(line[start:at]) {
				return badIndex(line[start:at])
			}
			continue
		}
		var value float64
		value, at, ok = number(line, at+1)
		if !ok {
			return badValue(line[start:at])
		}
		indices, values = append(indices, uint32(index)), append(values, value)
	}
	b.indices, b.values = indices, values
	b.Labels, b.ends = append(b.Labels, label), append(b.ends, len(values))
	return nil
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }

func skipSpace(line []byte, at int) int {
	for at < len(line) && isSpace(line[at]) {
		at++
	}
	return at
}

func tokenEnd(line []byte, at int) int {
	for at < len(line) && !isSpace(line[at]) {
		at++
	}
	return at
}

// isSkipped reports whether a token is a query or slack id, which only SVMlight itself has a use for.
func isSkipped(token []byte) bool {
	name, id, _ := bytes.Cut(token, []byte(":"))
	return (string(name) == "qid" || string(name) == "sid") && len(id) > 0 && !bytes.ContainsRune(id, ':')
}

// number reads the token at start as a finite number, and returns where it ends.
//
// A plain decimal of up to 15 digits is one exact integer over another, so a
// single division rounds it correctly (Clinger, 1990). strconv does the rest.
func number(line []byte, start int) (value float64, end int, ok bool) {
	at, sign := start, 1.0
	if at < len(line) && line[at] == '-' {
		at, sign = at+1, -1
	}
	var whole int64
	digits, point := 0, -1
	for ; at < len(line) && digits <= 15; at++ {
		if d := line[at] - '0'; d <= 9 {
			whole, digits = whole*10+int64(d), digits+1
		} else if line[at] == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	end = tokenEnd(line, at)
	if end == at && 0 < digits && digits <= 15 {
		value = sign * float64(whole)
		if point >= 0 {
			value /= math.Pow10(digits - point)
		}
		return value, end, true
	}
	value, err := strconv.ParseFloat(string(line[start:end]), 64)
	return value, end, err == nil && simd.IsFinite(value)
}

func badLabel(token []byte) error {
	switch {
	case bytes.ContainsRune(token, ':'):
		return fmt.Errorf("the label is missing: the line starts with %.40q", token)
	case bytes.ContainsRune(token, ','):
		return fmt.Errorf("label %.40q has a comma: neither several labels on a line nor a decimal comma is supported", token)
	}
	return fmt.Errorf("label %.40q is not a finite number", token)
}

func badIndex(token []byte) error {
	index, _, paired := bytes.Cut(token, []byte(":"))
	_, err := strconv.ParseUint(strings.TrimPrefix(string(index), "+"), 10, 32)
	switch {
	case !paired:
		return fmt.Errorf("%.40q is not index:value: a value is missing, or the line has several labels", token)
	case string(index) == "cost":
		return fmt.Errorf("%.40q is a sample weight, which a row cannot hold: take it out, and pass the weights to WithSampleWeights", token)
	case string(index) == "qid", string(index) == "sid":
		return fmt.Errorf("%.40q has no id, or runs into the next entry", token)
	case bytes.HasPrefix(index, []byte("-")):
		return fmt.Errorf("index %.40q is negative", index)
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("index %.40q is too large: the greatest is %d", index, uint32(math.MaxUint32))
	}
	return fmt.Errorf("the index of %.40q is not a whole number", token)
}

func badValue(token []byte) error {
	switch {
	case bytes.HasSuffix(token, []byte(":")):
		return fmt.Errorf("the value of %.40q is missing", token)
	case bytes.ContainsRune(token, ','):
		return fmt.Errorf("the value of %.40q has a comma: write decimals with a point, and part entries with spaces", token)
	}
	return fmt.Errorf("the value of %.40q is not a finite number", token)
}
