module github.com/perceptron/perceptron/internal/simd/_asm

go 1.25.0

require (
	golang.org/x/mod v0.37.0 // indirect
	golang.org/x/sync v0.21.0 // indirect
	golang.org/x/sys v0.46.0 // indirect
	golang.org/x/tools v0.46.0 // indirect
)

require (
	github.com/mmcloughlin/avo v0.6.0
	github.com/perceptron/perceptron v0.0.0
)

replace github.com/perceptron/perceptron => ../../..
