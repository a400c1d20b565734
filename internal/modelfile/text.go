package modelfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// Text is a string that survives JSON even if it is not UTF-8. It is then
// written as {"base64": "..."}.
type Text string

type rawText struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(rawText{[]byte(t)})
}

// Texts is a list of Text.
type Texts []Text

// Len returns the length of the list.
func (list Texts) Len() int { return len(list) }

// Text returns an item.
func (list Texts) Text(i int) string { return string(list[i]) }

// MarshalJSON implements [json.Marshaler]. Nearly every list is all UTF-8, and is
// then written several times as fast.
func (list Texts) MarshalJSON() ([]byte, error) {
	type plain string
	if slices.ContainsFunc(list, func(t Text) bool { return !utf8.ValidString(string(t)) }) {
		return json.Marshal([]Text(list))
	}
	return json.Marshal(unsafe.Slice((*plain)(unsafe.SliceData(list)), len(list)))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Text) UnmarshalJSON(data []byte) error {
	quoted := len(data) >= 2 && data[0] == '"' && utf8.Valid(data)
	if quoted && bytes.IndexByte(data, '\\') < 0 { // nearly always, and ten times as fast
		*t = Text(data[1 : len(data)-1])
		return nil
	}
	if quoted {
		return json.Unmarshal(data, (*string)(t))
	}
	var raw rawText
	if json.Unmarshal(data, &raw) != nil || raw.Bytes == nil {
		return errors.New(`a name or label must be a UTF-8 string or {"base64": "..."}`)
	}
	*t = Text(raw.Bytes)
	return nil
}

// EncodeLabel writes a label's underlying value, whatever methods its type has.
func EncodeLabel(label reflect.Value) (json.RawMessage, error) {
	switch {
	case label.CanInt():
		return json.Marshal(label.Int())
	case label.CanUint():
		return json.Marshal(label.Uint())
	case label.CanFloat():
		return json.Marshal(label.Float())
	case label.Kind() == reflect.Bool:
		return json.Marshal(label.Bool())
	default:
		return json.Marshal(Text(label.String()))
	}
}

// DecodeLabel is the inverse of [EncodeLabel].
func DecodeLabel(data json.RawMessage, label reflect.Value) error {
	var err error
	switch text := string(data); {
	case label.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, label.Type().Bits())
		label.SetInt(n)
	case label.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, label.Type().Bits())
		label.SetUint(n)
	case label.CanFloat():
		var f float64
		f, err = strconv.ParseFloat(text, label.Type().Bits())
		label.SetFloat(f)
	case label.Kind() == reflect.Bool:
		label.SetBool(text == "true")
		if text != "true" && text != "false" {
			err = strconv.ErrSyntax
		}
	default:
		var t Text
		err = t.UnmarshalJSON(data)
		label.SetString(string(t))
	}
	if err != nil {
		return Invalid("class %.40s is not of type %v", data, label.Kind())
	}
	return nil
}
