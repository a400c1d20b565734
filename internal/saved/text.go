package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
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
