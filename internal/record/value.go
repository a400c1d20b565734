package record

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/simd"
)

// A valueType is what a Go value in a record stands for.
type valueType uint8

const (
	noValue valueType = iota
	aNumber           // which may be infinite
	aText
	aList // of strings
	unreadable
)

// read returns the type of a value, and its number or its text. It reads a value
// as it would read what encoding/json makes of it.
func read(v any) (s valueType, number float64, text string) {
	switch v := v.(type) {
	case nil:
		return noValue, 0, ""
	case float64:
		return readNumber(v)
	case string:
		return readText(v)
	case int:
		return aNumber, float64(v), ""
	}
	return readAnyType(reflect.ValueOf(v))
}

func readNumber(number float64) (valueType, float64, string) {
	if math.IsNaN(number) {
		return noValue, 0, ""
	}
	return aNumber, number, ""
}

func readText(text string) (valueType, float64, string) {
	if strings.TrimSpace(text) == "" {
		return noValue, 0, ""
	}
	return aText, 0, text
}

func readAnyType(v reflect.Value) (valueType, float64, string) {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
		return noValue, 0, ""
	case v.CanInt():
		return aNumber, float64(v.Int()), ""
	case v.CanUint():
		return aNumber, float64(v.Uint()), ""
	case v.Kind() == reflect.Float32: // whose 0.1 is the 0.1 of JSON
		var room [32]byte
		number, _ := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], v.Float(), 'g', -1, 32)), 64)
		return readNumber(number)
	case v.CanFloat():
		return readNumber(v.Float())
	case v.Type() == reflect.TypeFor[json.Number]():
		if number, ok := Number(v.String()); ok {
			return aNumber, number, ""
		}
	case v.Kind() == reflect.String:
		return readText(v.String())
	case v.Kind() == reflect.Bool:
		return aText, 0, strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return noValue, 0, ""
	case v.Kind() == reflect.Slice && eachString(v, func(string) {}):
		return aList, 0, ""
	}
	return unreadable, 0, ""
}

// eachName visits the strings of a value that is a list.
func eachName(v any, visit func(name string)) {
	eachString(reflect.Indirect(reflect.ValueOf(v)), visit)
}

func eachString(list reflect.Value, visit func(string)) (allStrings bool) {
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

// readQuantity reads a string in a column of numbers.
func readQuantity(text string) (valueType, float64) {
	if number, ok := Number(text); ok {
		return aNumber, number
	}
	if MarksMissing(text) {
		return noValue, 0
	}
	return aText, 0
}

// appendCategory appends the text that a number or a text is known by among categories.
func appendCategory(key []byte, s valueType, number float64, text string) []byte {
	if s == aNumber {
		return strconv.AppendFloat(key, simd.PlainZero(number), 'f', -1, 64)
	}
	return appendFolded(key, text)
}
