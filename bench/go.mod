module github.com/perceptron/perceptron/bench

go 1.24.0

require github.com/perceptron/perceptron v0.0.0

require golang.org/x/sys v0.41.0 // indirect

replace github.com/perceptron/perceptron => ..
