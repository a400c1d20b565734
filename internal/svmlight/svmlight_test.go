package svmlight

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron/internal/fault"
)

type row struct {
	label   float64
	indices []uint32
	values  []float64
}

func readAll(r io.Reader, eager bool) (rows []row, err error) {
	for b, err := range Blocks(r, eager) {
		if err != nil {
			return rows, err
		}
		for i, label := range b.Labels {
			indices, values := b.Row(i)
			rows = append(rows, row{label, indices, values})
		}
	}
	return rows, nil
}

func TestEagerAndLazyBlocksReadWhatStrconvDoes(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 0)), make([]row, 5000)
	var text strings.Builder
	for i := range want {
		digits := strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
		point := random.IntN(len(digits) + 1)
		number := []string{"", "-", "+"}[i%3] + digits[:point] + "." + digits[point:] + []string{"", "", "", "e-7"}[i%4]
		value, err := strconv.ParseFloat(number, 64)
		require.NoError(t, err)
		want[i] = row{float64(i), []uint32{random.Uint32(), 0}, []float64{value, 1}}
		fmt.Fprintf(&text, "%d qid:3 %d:%s\t0:1%s", i, want[i].indices[0], number, []string{"\n", "\r\n", "\r", " # 5:5\n"}[random.IntN(4)])
	}
	text.WriteString("1 2:oops\n1 2:3\n")
	for _, eager := range []bool{true, false} {
		got, err := readAll(iotest.OneByteReader(strings.NewReader(text.String())), eager)
		require.ErrorIs(t, err, fault.ErrFormat)
		require.ErrorContains(t, err, "line 5001:")
		require.Len(t, got, len(want))
		for i := range want {
			require.Equal(t, want[i], got[i])
		}
	}
}

func TestLazyBlocksDoNotReadAhead(t *testing.T) {
	r := strings.NewReader("1 1:1\n2 2:2\n3 3:3\n")
	var unread []int
	for _, err := range Blocks(iotest.OneByteReader(r), false) {
		require.NoError(t, err)
		unread = append(unread, r.Len())
	}
	require.Equal(t, []int{12, 6, 0}, unread)
}
