package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The limits on a decoded document.
const (
	// MaxDepth is that of Kong's JSON decoder.
	MaxDepth = 1000
	// MaxTables bounds the lists and objects, and MaxValues all values, aliases expanded.
	MaxTables = 500_000
	MaxValues = 2_000_000
)

// ErrTooLarge reports a document past MaxTables or MaxValues.
var ErrTooLarge = fmt.Errorf("the document has more than %d values or %d lists and objects", MaxValues, MaxTables)

var (
	errSyntax  = errors.New("invalid JSON")
	errTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)
)

// budget counts a document against the limits.
type budget struct{ tables, values int }

func (b *budget) spend(table bool, depth int) error {
	b.values++
	if table {
		b.tables++
		if depth >= MaxDepth {
			return errTooDeep
		}
	}
	if b.values > MaxValues || b.tables > MaxTables {
		return ErrTooLarge
	}
	return nil
}

// DecodeJSON reads JSON as Kong's decoder does, which differs from encoding/json: bytes
// that are not UTF-8 and raw control characters pass, as do numbers such as +1, 01, 0x1f
// and NaN, while a lone surrogate fails. Strings in the result point into text.
func DecodeJSON(text string) (Value, error) { return (&jsonDecoder{text: text}).document() }

// DecodeJSONKeepingArrays is DecodeJSON for text that must encode as it came, with [] as [].
func DecodeJSONKeepingArrays(text string) (Value, error) {
	return (&jsonDecoder{text: text, keepArrays: true}).document()
}

func (d *jsonDecoder) document() (Value, error) {
	v, err := d.value(0)
	if err != nil {
		return nil, err
	}
	if d.peek() != 0 {
		return nil, errSyntax
	}
	return v, nil
}

type jsonDecoder struct {
	budget
	text       string
	pos        int
	keepArrays bool
}

// peek skips white space and returns the next byte, or 0 at the end.
func (d *jsonDecoder) peek() byte {
	for ; d.pos < len(d.text); d.pos++ {
		if c := d.text[d.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *jsonDecoder) accept(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.pos++
	return true
}

func (d *jsonDecoder) value(depth int) (Value, error) {
	c := d.peek()
	if err := d.spend(c == '{' || c == '[', depth); err != nil {
		return nil, err
	}
	switch c {
	case '{':
		return d.table('}', depth)
	case '[':
		return d.table(']', depth)
	case '"':
		s, err := d.string()
		return String(s), err
	}
	start := d.pos
	for d.pos < len(d.text) && strings.IndexByte(",]} \n\t\r", d.text[d.pos]) < 0 {
		d.pos++
	}
	switch word := d.text[start:d.pos]; word {
	case "true", "false":
		return Bool(word == "true"), nil
	case "null":
		return Null{}, nil
	default:
		if n, ok := ParseNumber(word); ok && c != '.' {
			return n, nil
		}
		return nil, errSyntax
	}
}

func (d *jsonDecoder) table(closer byte, depth int) (Value, error) {
	d.pos++
	t := &Table{Array: d.keepArrays && closer == ']'}
	if d.accept(closer) {
		return t, nil
	}
	if closer == '}' {
		t.Entries = make([]Entry, 0, 4)
	}
	for {
		var key string
		if closer == '}' {
			var err error
			if key, err = d.string(); err != nil || !d.accept(':') {
				return nil, errSyntax
			}
		}
		v, err := d.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if closer == '}' {
			t.Set(key, v)
		} else {
			t.List = append(t.List, v)
		}
		if d.accept(closer) {
			return t, nil
		}
		if !d.accept(',') {
			return nil, errSyntax
		}
	}
}

func (d *jsonDecoder) string() (string, error) {
	if !d.accept('"') {
		return "", errSyntax
	}
	var unescaped []byte
	for start := d.pos; d.pos < len(d.text); {
		switch d.text[d.pos] {
		case 0:
			return "", errSyntax
		case '"':
			tail := d.text[start:d.pos]
			d.pos++
			if unescaped == nil {
				return tail, nil
			}
			return string(unescaped) + tail, nil
		case '\\':
			unescaped = append(unescaped, d.text[start:d.pos]...)
			r, ok := d.escape()
			if !ok {
				return "", errSyntax
			}
			unescaped = utf8.AppendRune(unescaped, r)
			start = d.pos
		default:
			d.pos++
		}
	}
	return "", errSyntax
}

func (d *jsonDecoder) escape() (rune, bool) {
	if d.pos+1 < len(d.text) {
		if i := strings.IndexByte(`"\/bfnrt`, d.text[d.pos+1]); i >= 0 {
			d.pos += 2
			return rune("\"\\/\b\f\n\r\t"[i]), true
		}
	}
	r, ok := d.codeUnit()
	if !ok || !utf16.IsSurrogate(r) {
		return r, ok
	}
	low, _ := d.codeUnit()
	r = utf16.DecodeRune(r, low)
	return r, r != utf8.RuneError
}

func (d *jsonDecoder) codeUnit() (rune, bool) {
	rest := d.text[d.pos:]
	if len(rest) < 6 || rest[:2] != `\u` {
		return 0, false
	}
	d.pos += 6
	n, err := strconv.ParseUint(rest[2:6], 16, 16)
	return rune(n), err == nil
}

// ParseNumber reads a number as C's strtod does, hexadecimal included.
func ParseNumber(s string) (Number, bool) {
	if strings.Contains(s, "_") {
		return 0, false
	}
	if strings.ContainsAny(s, "xX") && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	return Number(f), err == nil || errors.Is(err, strconv.ErrRange)
}
