module github.com/perceptron/perceptron

go 1.24.0

require (
	github.com/stretchr/testify v1.11.1 // indirect
	golang.org/x/sys v0.41.0 // indirect
)
