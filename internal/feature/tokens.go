package feature

import (
	"slices"

	"github.com/perceptron/perceptron/internal/modelfile"
)

// Tokens encodes the tokens of sequences, which are rows of names. It also gives
// slots to links, which have no names: each is a feature whose weight for a label
// scores that label in one place of a path.
type Tokens struct {
	Named
	links []uint32 // the slots of FirstLink, LastLink and then AfterLink of each label
}

// The links.
const (
	FirstLink = iota // at the first token
	LastLink         // at the last
	AfterLink        // plus a label: at the token after one that has it
)

// NewTokens returns an encoder that knows no names and no labels.
func NewTokens(limit Limit) *Tokens { return &Tokens{Named: *NewNamed(limit)} }

// Links returns the slots of the links. The slice is the encoder's own.
func (t *Tokens) Links() []uint32 { return t.links }

// AdmitLabels gives slots to the links of so many labels.
func (t *Tokens) AdmitLabels(n int) {
	for n > 0 && len(t.links) < AfterLink+n {
		t.links = append(t.links, t.table.addNameless())
	}
	t.nameless = len(t.links)
}

// Save implements [Encoder]. The links come first, and are all kept.
func (t *Tokens) Save(f *modelfile.Features, wanted func(int) bool) []uint32 {
	f.Links = len(t.links)
	return append(slices.Clone(t.links), t.Named.Save(f, func(slot int) bool { return !t.table.isNameless(slot) && wanted(slot) })...)
}

// Load implements [Encoder].
func (t *Tokens) Load(f *modelfile.Features, cost int) func(int) int {
	t.AdmitLabels(f.Links - AfterLink)
	return t.Named.Load(f, cost)
}

// Clone implements [Encoder].
func (t *Tokens) Clone() Encoder { return &Tokens{*t.clone(), slices.Clone(t.links)} }

// Undo implements [Encoder].
func (t *Tokens) Undo() {
	t.Named.Undo()
	t.links = slices.DeleteFunc(t.links, func(slot uint32) bool { return int(slot) >= t.Len() })
	t.nameless = len(t.links)
}
