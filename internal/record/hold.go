package record

import (
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
)

// A map is slow to copy and to go through. So a call on one record holds its values
// by column, and copies into a map only the keys that are not columns.

type heldValue struct {
	value   any
	present bool
}

// Hold makes a copy of x the one record of rows that its encoder has made. It is
// not a method of theirs, as a call through an interface would move x off its caller's stack.
func Hold(in feature.Rows, x record) {
	r, known := in.(*rows), 0
	for j := range r.schema.columns {
		v, present := x[r.schema.columns[j].name]
		r.held = append(r.held, heldValue{v, present})
		if present {
			known++
		}
	}
	if known == len(x) {
		return
	}
	if r.x[0] == nil {
		r.x[0] = make(record)
	}
	for key, v := range x {
		if !r.isColumn(key) {
			r.x[0][key] = v
		}
	}
}

// Release lets go of the record that [Hold] was given.
func Release(in feature.Rows) {
	r := in.(*rows)
	clear(r.x[0])
	r.held = slices.Delete(r.held, 0, len(r.held))
}

func (r *rows) AddTo(d feature.Digest, i int) feature.Digest {
	var sum feature.Digest // which does not depend on the order of the keys
	for j, v := range r.held {
		sum += digestOf(r.schema.columns[j].name, v.value)
	}
	for key, v := range r.x[i] {
		sum += digestOf(key, v)
	}
	return d.With(uint64(sum))
}

// QuickDigest adds one admitted record to a digest: by its encoded values if it has a few quantities, which is quicker.
func QuickDigest(d feature.Digest, in feature.Rows) feature.Digest {
	if r := in.(*rows); len(r.schema.quantities) > 2 {
		return d.WithValues(r.encoded[0].Values)
	}
	return in.AddTo(d, 0)
}

func digestOf(key string, v any) (d feature.Digest) {
	s, number, text := read(v)
	if s != noValue {
		d = d.WithTexts(key, text).WithValue(number)
	}
	if s == aList {
		eachName(v, func(name string) { d = d.WithTexts(name) })
	}
	return d
}
