package modelfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Options is the options that a model was built with: a JSON object whose keys
// keep their order. The root package gives them their meaning.
type Options []Option

// An Option is one key and its value.
type Option struct {
	Key   string
	Value json.RawMessage
}

// Get returns the value of a key, or nil. As in encoding/json, case does not
// matter and the last of a kind wins.
func (o Options) Get(key string) (value json.RawMessage) {
	for _, option := range o {
		if strings.EqualFold(option.Key, key) {
			value = option.Value
		}
	}
	return value
}

// MarshalJSON implements [json.Marshaler].
func (o Options) MarshalJSON() ([]byte, error) {
	pairs := make([]string, len(o))
	for i, option := range o {
		pairs[i] = fmt.Sprintf("%q:%s", option.Key, option.Value)
	}
	return []byte("{" + strings.Join(pairs, ",") + "}"), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *Options) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, err := decoder.Token()
	if err != nil || first != json.Delim('{') {
		return errors.New(`"options" must be an object`)
	}
	*o = Options{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		option := Option{Key: fmt.Sprint(key)}
		if err := decoder.Decode(&option.Value); err != nil {
			return err
		}
		*o = append(*o, option)
	}
	return nil
}
