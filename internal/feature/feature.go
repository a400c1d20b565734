// Package feature turns a caller's input into numbers, and keeps the vocabulary that this needs.
//
// A feature is a column, a sparse index or a name. Its slot is its number, from 0, and says
// where its weights lie. Each kind of input has an [Encoder], which knows the features and
// presents the input of one call as [Rows]. To admit rows is to give slots to their new features.
//
// Slots depend on the order in which features came. So whatever must not, such as a saved
// model or a sum over features, goes by the order in which an encoder lists them.
//
// The encoders of dense, sparse and named rows are here. Packages record and neighbour have others.
package feature

import "github.com/perceptron/perceptron/internal/saved"

// An Encoder is the features that a model has seen.
type Encoder interface {
	// Len returns the number of slots.
	Len() int
	// Limit returns the most features that there may be.
	Limit() Limit
	// Feature returns the column or index in a slot; for a name, -1 and the name.
	Feature(slot int) (index int64, name string)
	// Role returns what kind of values a feature has.
	Role(slot int) Role
	// Usual returns a feature's usual value. That is the given centre unless the encoder knows better.
	Usual(slot int, centre float64) float64

	// List returns the slots of the wanted features, and of any that cannot be left out, in a fixed order.
	List(wanted func(slot int) bool) []uint32
	// Gather returns a new encoder like this one, with the listed features of some others,
	// and for each of those where its slots have gone. The new slots rise in the order of List.
	// Past its limit it keeps the features of the first, and then those that most have.
	Gather(from []Listing, cost Cost) (Encoder, []Moves, error)

	// Save writes the listed features.
	Save(to *Saved, listed []uint32)
	// Load checks what Save wrote and takes it out of from, into an encoder that
	// has no features. It returns the slot for each position.
	Load(from *Saved, rest RestOfFile) (Moves, error)

	// Clone returns a committed copy that shares nothing that changes.
	Clone() Encoder
	Commit()
	Undo()
}

// An EncoderOf is the encoder for input of type X.
type EncoderOf[X any] interface {
	Encoder
	// Rows presents x, which it reads afresh on each call of theirs.
	Rows(x []X) Rows
}

// A Giver is an encoder whose features a caller can list, so as to give them weights.
type Giver interface {
	Encoder
	// Give returns the slot of a feature, which it first adds, whatever the limit.
	// Otherwise it says what is wrong with the index or the name.
	Give(index int, name string) (slot uint32, problem string)
}

// A Cost is how many numbers a model stores for each slot. It says what a slot that is left unused would waste.
type Cost int

// A Role is a kind of feature.
type Role int

// The roles.
const (
	Quantity  Role = iota // may have any value
	Indicator             // is 1 or absent
	Word                  // is an indicator, of one of many names in a bag
)

// Plain is what an encoder embeds if it knows no more of a feature than its slot.
type Plain struct{ Most Limit }

// Limit implements [Encoder].
func (p Plain) Limit() Limit { return p.Most }

// Role implements [Encoder].
func (Plain) Role(int) Role { return Quantity }

// Usual implements [Encoder].
func (Plain) Usual(_ int, centre float64) float64 { return centre }

// Saved is the features of a model in a file. Each encoder writes its own keys.
type Saved struct {
	Columns int            `json:"columns,omitempty"`
	Indices []uint32       `json:"indices,omitempty"`
	Links   int            `json:"links,omitempty"`
	Names   saved.Texts    `json:"names,omitempty"`
	Fields  *saved.Section `json:"fields,omitempty"`
	Kernel  *saved.Section `json:"kernel,omitempty"`
}

// IsEmpty reports whether there are no features, as once an encoder has taken its own.
func (s *Saved) IsEmpty() bool {
	return s.Columns == 0 && s.Links == 0 && len(s.Indices)+len(s.Names) == 0 && s.Fields.IsEmpty() && s.Kernel == nil
}

// RestOfFile is what an encoder may need to know of the file that it loads from.
type RestOfFile struct {
	Cost             Cost
	Classes, Weights int // how many it has
}
