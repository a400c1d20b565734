// Command picture makes the README's picture of the figures from examples/gates.
//
//	cd internal/browser && npm install --no-package-lock && go run ./picture
package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/perceptron/perceptron/internal/browser"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "picture")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "gates.html")
	if err := exec.Command("go", "run", "-C", "../..", "./examples/gates", "-html", path).Run(); err != nil {
		return err
	}
	html, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	plotly, err := browser.Plotly()
	if err != nil {
		return err
	}
	b, err := browser.Start()
	if err != nil {
		return err
	}
	defer b.Close()
	return os.WriteFile("../../docs/gates.png", b.Open(html, plotly, 1700).Picture(), 0o644)
}
