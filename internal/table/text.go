package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/perceptron/perceptron/internal/fault"
)

// longestLine is the limit on the length of a line, in bytes.
const longestLine = 4 << 20

// readText returns all of r, with no byte order mark, and with lines that end in a line feed.
func readText(r io.Reader) ([]byte, error) {
	if r == nil {
		return nil, fmt.Errorf("%w: the reader is nil", fault.ErrFormat)
	}
	var text bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			text.Grow(int(min(info.Size(), 64<<20)) + bytes.MinRead)
		}
	}
	for lineStart, atEnd := 0, false; !atEnd; {
		known := text.Len()
		n, err := text.ReadFrom(io.LimitReader(r, 1<<16))
		data := text.Bytes()
		if err != nil {
			return nil, fmt.Errorf("perceptron: reading line %d: %w", lineAt(data, len(data)), err)
		}
		if cause := fault.NotText(data); known == 0 && cause != nil {
			return nil, invalid(1, "%w", cause)
		}
		lineEnd := len(data)
		if first := bytes.IndexAny(data[known:], "\r\n"); first >= 0 {
			lineEnd = known + first
		}
		if lineEnd-lineStart > longestLine {
			return nil, fmt.Errorf("%w: line %d is past the limit of %d MiB (%w)", fault.ErrTooLarge, lineAt(data, lineStart), longestLine>>20, fault.ErrFormat)
		}
		if lineEnd < len(data) {
			lineStart = known + bytes.LastIndexAny(data[known:], "\r\n") + 1
		}
		atEnd = n < 1<<16
	}
	data := bytes.TrimPrefix(text.Bytes(), []byte("\ufeff"))
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if !utf8.Valid(data) {
		line := 1
		for text := range bytes.Lines(data) {
			if !utf8.Valid(text) {
				break
			}
			line++
		}
		return nil, invalid(line, "the text is not UTF-8; save the file as UTF-8")
	}
	return data, nil
}

func lineAt(data []byte, at int) int { return 1 + bytes.Count(data[:at], []byte("\n")) }

func newReader(data []byte, separator byte) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(closeUpQuotes(data)))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(separator), -1, true
	return reader
}

// closeUpQuotes drops the spaces around quoted cells, which encoding/csv would refuse.
func closeUpQuotes(data []byte) []byte {
	if !bytes.Contains(data, []byte(` "`)) && !bytes.Contains(data, []byte(`" `)) {
		return data
	}
	closed, outside := make([]byte, 0, len(data)), true
	for {
		piece, rest, more := bytes.Cut(data, []byte(`"`))
		// Between two quotes, spaces alone are a fault that must stay in sight.
		if trimmed := bytes.Trim(piece, " "); outside && (len(trimmed) > 0 || len(closed) == 0 || !more) {
			piece = trimmed
		}
		closed = append(closed, piece...)
		if !more {
			return closed
		}
		closed, data, outside = append(closed, '"'), rest, !outside
	}
}
