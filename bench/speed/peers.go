package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/bench/internal/data"
)

// An export is a folder of rows for the peers to read.
type export string

func newExport[X perceptron.Input](x []X, y []float64) export {
	e := export(data.Must(os.MkdirTemp("", "perceptron")))
	e.write("labels", raw(y))
	switch x := any(x).(type) {
	case [][]float64:
		e.write("values", raw(slices.Concat(x...)))
	case [][]string:
		e.write("names", data.Must(json.Marshal(x)))
	case []perceptron.Sparse:
		var all perceptron.Sparse
		for _, row := range x {
			all.Indices, all.Values = append(all.Indices, row.Indices...), append(all.Values, row.Values...)
		}
		e.write("indices", raw(all.Indices))
		e.write("values", raw(all.Values))
	}
	return e
}

func raw[T uint32 | float64](values []T) []byte {
	return data.Must(binary.Append(nil, binary.NativeEndian, values))
}

func (e export) write(name string, content []byte) (path string) {
	path = filepath.Join(string(e), name)
	return data.Must(path, os.WriteFile(path, content, 0o600))
}

func (e export) remove() { data.Must(e, os.RemoveAll(string(e))) }

func (e export) scikit(task ...string) result {
	return run(exec.Command(*python, append([]string{*script, string(e)}, task...)...))
}

// mlpack returns the better of its runs on one thread and on all.
func (e export) mlpack(epochs int) (best result) {
	for _, threads := range []int{1, runtime.GOMAXPROCS(0)} {
		cmd := exec.Command(*mlpack, string(e), strconv.Itoa(epochs))
		cmd.Env = append(os.Environ(), fmt.Sprint("OMP_NUM_THREADS=", threads), fmt.Sprint("OPENBLAS_NUM_THREADS=", threads))
		best = faster(best, run(cmd))
	}
	return best
}

// faster returns the faster of two results; a zero result is one that was not run.
func faster(a, b result) result {
	if a.seconds == 0 || b.seconds != 0 && b.seconds < a.seconds {
		return b
	}
	return a
}

func run(cmd *exec.Cmd) result {
	figures := runForTwo(cmd)
	return result{figures[0], figures[1]}
}

// runForTwo returns the two numbers that a peer prints.
func runForTwo(cmd *exec.Cmd) (figures [2]float64) {
	cmd.Stderr = os.Stderr
	data.Must(fmt.Sscan(string(data.Must(cmd.Output())), &figures[0], &figures[1]))
	return figures
}
