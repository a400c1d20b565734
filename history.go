package perceptron

import (
	"slices"

	"github.com/perceptron/perceptron/internal/learn"
	"github.com/perceptron/perceptron/internal/model"
)

// A History is the course of one Train call.
type History struct {
	// Loss has a value for each epoch, gathered as the epoch runs: the number of
	// mistakes with Step and Sign, and otherwise the mean squared error.
	Loss []float64
	// Updates has, for each epoch, the number of rows that took a step.
	Updates []int
	// Snapshots holds a Perceptron's weights as WithSnapshots asks. The first
	// is the start of the call, and the last is its end.
	Snapshots []Snapshot
	// Thinned says that snapshots were dropped, evenly, to stay within about 64 MiB.
	Thinned bool
	// Converged says, with Step and Sign, that the final weights are right on
	// every training row, and otherwise that the loss levelled off.
	Converged bool
	// Smooth says that the activation was smooth, so that Loss is a mean squared error.
	Smooth bool
}

// A Snapshot is the weights at one moment of training, as [Perceptron.Weights]
// and [Perceptron.Bias] would have given them. It owns its slice.
type Snapshot struct {
	Epoch  int // from 1; 0 for the start
	Sample int // the row just seen; -1 at the start and at the end of an epoch

	// Score, Output and Error are the neuron's response to that row, before its
	// step. Error is the target less the output.
	Score, Output, Error float64

	Weights []float64
	Bias    float64
}

// A SnapshotMode says when to take a [Snapshot], besides at the start.
type SnapshotMode int

const (
	// PerEpoch takes a snapshot after each epoch.
	PerEpoch SnapshotMode = iota
	// PerUpdate takes a snapshot after each row that takes a step.
	PerUpdate
	// PerSample takes a snapshot after each row.
	PerSample
	// NoSnapshots takes none at all.
	NoSnapshots
)

var snapshotModes = [...]string{"PerEpoch", "PerUpdate", "PerSample", "NoSnapshots"}

func (m SnapshotMode) valid() bool { return m >= 0 && int(m) < len(snapshotModes) }

// Progress describes an epoch that has just ended.
type Progress struct {
	Epoch, Updates int // the epoch's number, from 1, and its rows that took a step
	// Loss is as in History. ValidationError is the fraction of held-out rows
	// that the model gets wrong, or 0 without WithValidation.
	Loss, ValidationError float64
}

// A recorder writes a History as a call runs.
type recorder struct {
	History
	neuron          *model.Neuron // nil unless snapshots are wanted
	mode            SnapshotMode
	targets         []float64
	numbers         []uint32 // that the caller knows the rows by, unless nil
	capacity        int      // snapshots that fit in memory
	moments, stride int      // of the moments so far, one in every stride has a snapshot
}

// follow makes the recorder take snapshots of a neuron that learns the given targets.
func (r *recorder) follow(n *model.Neuron, mode SnapshotMode, targets []float64, numbers []uint32) {
	const budget, overhead = 64 << 20, 88
	if mode != NoSnapshots {
		*r = recorder{neuron: n, mode: mode, targets: targets, numbers: numbers, capacity: max(2, budget/(overhead+8*n.Inputs())), stride: 1}
		r.add(Snapshot{Sample: -1})
	}
}

// watcher returns the recorder if it needs to see rows.
func (r *recorder) watcher() learn.Watcher {
	if r.mode == PerEpoch {
		return nil
	}
	return r
}

func (r *recorder) WantsEveryRow() bool { return r.mode == PerSample }

func (r *recorder) Saw(row int, score, output float64) {
	s := Snapshot{Epoch: len(r.Loss) + 1, Sample: row, Score: score, Output: output, Error: r.targets[row] - output}
	if r.numbers != nil {
		s.Sample = int(r.numbers[row])
	}
	r.moment(s)
}

func (r *recorder) endEpoch(p Progress) {
	r.Loss, r.Updates = append(r.Loss, p.Loss), append(r.Updates, p.Updates)
	if r.neuron != nil && r.mode == PerEpoch {
		r.moment(Snapshot{Epoch: p.Epoch, Sample: -1})
	}
}

// moment offers a snapshot. Whenever memory is full, every second one goes.
func (r *recorder) moment(s Snapshot) {
	r.moments++
	if r.moments%r.stride != 0 {
		return
	}
	if len(r.Snapshots) == r.capacity {
		kept := (r.capacity + 1) / 2
		for i := range kept {
			r.Snapshots[i] = r.Snapshots[2*i]
		}
		r.Snapshots = slices.Delete(r.Snapshots, kept, r.capacity)
		r.stride, r.Thinned = 2*r.stride, true
	}
	if r.moments%r.stride == 0 {
		r.add(s)
	}
}

func (r *recorder) add(s Snapshot) {
	weights, bias := r.neuron.Vector()
	s.Weights, s.Bias = slices.Clone(weights), bias
	r.Snapshots = append(r.Snapshots, s)
}

// finish drops the snapshots of an epoch that was undone, and ends with the final weights.
func (r *recorder) finish(converged, smooth bool) History {
	epochs := len(r.Loss)
	if epochs == 0 {
		return History{}
	}
	r.Converged, r.Smooth = converged, smooth
	if len(r.Snapshots) > 0 {
		r.Snapshots = slices.DeleteFunc(r.Snapshots, func(s Snapshot) bool { return s.Epoch > epochs })
		last := r.Snapshots[len(r.Snapshots)-1]
		weights, bias := r.neuron.Vector()
		if r.Thinned && last.Epoch < epochs || last.Bias != bias || !slices.Equal(last.Weights, weights) {
			r.add(Snapshot{Epoch: epochs, Sample: -1})
		}
	}
	return r.History
}
