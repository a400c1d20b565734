package cell

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// A Kind is what a Go value in a record stands for.
type Kind uint8

// The kinds of value.
const (
	Missing  Kind = iota
	Quantity      // which may be infinite
	Text
	Names
	Unsupported
)

// Read returns the kind of a value, and its number or its text. It reads a value
// as it would read what encoding/json makes of it.
func Read(v any) (kind Kind, number float64, text string) {
	switch v := v.(type) {
	case nil:
		return Missing, 0, ""
	case float64:
		return quantity(v)
	case string:
		return words(v)
	case int:
		return Quantity, float64(v), ""
	}
	return readAnyType(reflect.ValueOf(v))
}

func quantity(number float64) (Kind, float64, string) {
	if math.IsNaN(number) {
		return Missing, 0, ""
	}
	return Quantity, number, ""
}

func words(text string) (Kind, float64, string) {
	if strings.TrimSpace(text) == "" {
		return Missing, 0, ""
	}
	return Text, 0, text
}

func readAnyType(v reflect.Value) (Kind, float64, string) {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
		return Missing, 0, ""
	case v.CanInt():
		return Quantity, float64(v.Int()), ""
	case v.CanUint():
		return Quantity, float64(v.Uint()), ""
	case v.Kind() == reflect.Float32: // whose 0.1 is the 0.1 of JSON
		var room [32]byte
		number, _ := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], v.Float(), 'g', -1, 32)), 64)
		return quantity(number)
	case v.CanFloat():
		return quantity(v.Float())
	case v.Type() == reflect.TypeFor[json.Number]():
		if number, ok := Number(v.String()); ok {
			return Quantity, number, ""
		}
	case v.Kind() == reflect.String:
		return words(v.String())
	case v.Kind() == reflect.Bool:
		return Text, 0, strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return Missing, 0, ""
	case v.Kind() == reflect.Slice && eachName(v, func(string) {}):
		return Names, 0, ""
	}
	return Unsupported, 0, ""
}

// EachName visits the strings of a value of kind [Names].
func EachName(v any, visit func(name string)) { eachName(reflect.Indirect(reflect.ValueOf(v)), visit) }

func eachName(list reflect.Value, visit func(string)) (allStrings bool) {
	for i := range list.Len() {
		item := list.Index(i)
		if item.Kind() == reflect.Interface {
			item = item.Elem()
		}
		if item.Kind() != reflect.String {
			return false
		}
		visit(item.String())
	}
	return true
}
