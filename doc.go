// Package perceptron is the perceptron: the textbook one, exactly, and a
// classifier that does well on real data with no tuning.
//
// A [Perceptron] is one neuron. [Perceptron.Train] returns the [History] of its
// loss and weights, which [PlotBoundary] and its kin turn into figures. A
// [Classifier] takes any labels and dense, sparse or named features, or the records
// of [ReadCSV], and [Evaluate] says how well it did. [WithKernel] lets it learn
// curves, and [Classifier.Merge] joins models from many machines. A [Tagger] labels
// sequences. All learn online through Update, and save and load through [encoding/json].
//
// # The rule
//
// For each row x, and each neuron:
//
//	score  = ((w[0]*x[0] + w[1]*x[1]) + ...) + bias
//	output = activation(score - threshold)
//	step   = rate * (target - output)
//	w[i]  += step * x[i];  bias += step
//
// With [Step] this is Rosenblatt's perceptron, with [Sigmoid] logistic
// regression, and with [Identity] Adaline. With several classes the output is 1
// for the best score and 0 for the rest, or with Sigmoid their softmax.
// [WithMargin], [WithScaling] and [WithAveraging] refine the rule.
//
// # The same bits everywhere
//
// With [Step] or [Sign], the same data, options and seed give the same weights,
// history and predictions on every CPU and with any number of cores, so a test
// may compare them with ==. Without scaling and averaging, a Perceptron's are
// those of the four lines above, with each product rounded before it is added.
// With a smooth activation, a run repeats exactly on one machine and agrees to
// rounding on others.
//
// # Errors and goroutines
//
// Bad input gives an error that names the cause and wraps one of the Err
// variables, and leaves the model unchanged. A model never holds NaN or an
// infinity. The package never prints, never changes or keeps a caller's slice,
// and leaves no goroutine behind.
//
// Any number of goroutines may read a model at once. Training needs it alone; a
// [sync.RWMutex] is enough.
package perceptron
