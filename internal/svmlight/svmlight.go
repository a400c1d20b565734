// Package svmlight reads the text format of SVMlight and LIBSVM: on each line a
// label, and then index:value pairs.
package svmlight

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/perceptron/perceptron/internal/fault"
	"github.com/perceptron/perceptron/internal/parallel"
)

// longestLine is the limit on the length of a line and its ending, in bytes.
const longestLine = 64 << 20

const (
	blockSize = 64 << 10 // of text for one goroutine to parse
	batchSize = 2 << 20  // of text to share among them
)

// Blocks yields the rows of r, block by block, and then any error. If eager, it
// reads well ahead so as to parse on several cores. Otherwise it yields each
// line as soon as r has given it.
func Blocks(r io.Reader, eager bool) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		if r == nil {
			yield(nil, fmt.Errorf("%w: the reader is nil", fault.ErrFormat))
			return
		}
		scanner, line := wholeLines(r, eager), 1
		for scanner.Scan() {
			blocks := parseAll(scanner.Bytes())
			for i := range blocks {
				b := &blocks[i]
				line += b.lines
				if !yield(b, nil) {
					return
				}
				if b.fault != nil {
					yield(nil, fmt.Errorf("%w: line %d: %w", fault.ErrFormat, line, b.fault))
					return
				}
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, fmt.Errorf("%w: line %d is past the limit of %d MiB (%w)", fault.ErrTooLarge, line, longestLine>>20, fault.ErrFormat))
		} else if err != nil {
			yield(nil, fmt.Errorf("perceptron: reading line %d: %w", line, err))
		}
	}
}

// wholeLines returns a scanner whose tokens are runs of whole lines.
func wholeLines(r io.Reader, eager bool) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 0, blockSize/4), longestLine)
	searched, wanted := 0, 0
	scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if len(data) == 0 || len(data) < wanted && !atEnd {
			return 0, nil, nil
		}
		end := len(data) // at a true end; after a failed read the last line may be cut short
		if !atEnd || scanner.Err() != nil {
			// A carriage return in the last byte may be half of a pair.
			fresh := data[searched:]
			last := bytes.LastIndexByte(fresh, '\n')
			if last < 0 {
				last = bytes.LastIndexByte(fresh[:len(fresh)-1], '\r')
			}
			if last < 0 {
				searched = len(data) - 1
				return 0, nil, nil
			}
			end = searched + last + 1
		}
		searched = 0
		if eager {
			wanted = min(max(wanted, blockSize)*4, batchSize)
		}
		return end, data[:end], nil
	})
	return scanner
}

func parseAll(text []byte) []Block {
	var pieces [][]byte
	for len(text) > 0 {
		end := len(text)
		if end > blockSize {
			if i := bytes.IndexByte(text[blockSize:], '\n'); i >= 0 {
				end = blockSize + i + 1
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return slices.Concat(parallel.Map(parallel.Over(len(pieces), blockSize), func(lo, hi int) []Block {
		blocks := make([]Block, hi-lo)
		for i, piece := range pieces[lo:hi] {
			blocks[i].parse(piece)
		}
		return blocks
	})...)
}
