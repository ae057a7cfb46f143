package value

import (
	"math"
	"strconv"
)

// AppendJSON encodes v as Kong does: numbers with 16 digits, gaps in a list as null, and
// bytes as they came. Like Kong, it crashes on a number that is not finite.
func AppendJSON(b []byte, v Value) []byte {
	switch v := v.(type) {
	case String:
		return appendString(b, string(v))
	case Bool:
		return strconv.AppendBool(b, bool(v))
	case Number:
		f := float64(v)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			Crash()
		}
		if f == math.Trunc(f) && math.Abs(f) < 1e15 {
			return strconv.AppendInt(b, int64(f), 10)
		}
		return strconv.AppendFloat(b, f, 'g', 16, 64)
	case *Table:
		return appendTable(b, v)
	}
	return append(b, "null"...)
}

func appendTable(b []byte, t *Table) []byte {
	if (t.Array || len(t.List) > 0) && !t.HasNames() {
		b = append(b, '[')
		for _, item := range t.List {
			b = append(AppendJSON(b, item), ',')
		}
		return closeTable(b, ']')
	}
	b = append(b, '{')
	for i, item := range t.List {
		if item != nil {
			b = appendMember(b, strconv.Itoa(i+1), item)
		}
	}
	for _, e := range t.Entries {
		if e.Value != nil {
			b = appendMember(b, e.Key, e.Value)
		}
	}
	return closeTable(b, '}')
}

func appendMember(b []byte, key string, v Value) []byte {
	return append(AppendJSON(append(appendString(b, key), ':'), v), ',')
}

func closeTable(b []byte, closer byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, closer)
}

func appendString(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		b = append(b, s[start:i]...)
		start = i + 1
		switch c {
		case '"', '\\':
			b = append(b, '\\', c)
		case '\n':
			b = append(b, `\n`...)
		default:
			b = append(b, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(b, s[start:]...), '"')
}
