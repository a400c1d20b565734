package fault

import (
	"bytes"
	"errors"
	"fmt"
)

// NotText returns what data is instead, if it does not start as UTF-8 text does.
func NotText(data []byte) error {
	starts := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	switch {
	case starts("\x1f\x8b"):
		return errors.New("the data is compressed with gzip; read it through gzip.NewReader")
	case starts("BZh") && len(data) >= 10 && string(data[4:10]) == "1AY&SY":
		return errors.New("the data is compressed with bzip2; read it through bzip2.NewReader")
	case starts("\xfd7zXZ"):
		return errors.New("the data is compressed with xz; unpack it first")
	case starts("\x28\xb5\x2f\xfd"):
		return errors.New("the data is compressed with Zstandard; unpack it first")
	case starts("PK\x03\x04"), starts("\xd0\xcf\x11\xe0"):
		return errors.New("the data is a workbook or a compressed zip archive; unpack it, or save it as UTF-8 text")
	case starts("\xff\xfe"), starts("\xfe\xff"), bytes.IndexByte(data, 0) >= 0:
		return errors.New("the data is UTF-16 or binary; save it as UTF-8 text")
	}
	return nil
}

// List quotes the first few dozen names, for a message.
func List(names []string) string {
	const most = 40
	list := fmt.Sprintf("%.40q", names[:min(len(names), most)])
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
