// Package fieldpath names the places inside an object, and walks its values.
package fieldpath

import (
	"strconv"
	"strings"
)

// Path leads to a value, as in spec.ports[0].name or metadata.labels["app.kubernetes.io/name"].
// An item of a list is named by its index, by a label such as [Ready], or as [] for any item. The empty Path is the whole object.
type Path string

// Segment is one step of a Path.
type Segment struct {
	// Name is the key of a map, or the index or label of an item.
	Name   string
	IsItem bool
}

// Of is the path through the given keys.
func Of(keys ...string) (p Path) {
	for _, key := range keys {
		p = p.Key(key)
	}
	return p
}

// Join is the reverse of Segments.
func Join(segments ...Segment) (p Path) {
	for _, s := range segments {
		if s.IsItem {
			p = p.Item(s.Name)
		} else {
			p = p.Key(s.Name)
		}
	}
	return p
}

// Key leads on to a key of a map.
func (p Path) Key(key string) Path {
	switch {
	case key == "" || strings.ContainsAny(key, ".[] \"\n"):
		return p + Path("["+strconv.Quote(key)+"]")
	case p == "":
		return Path(key)
	}
	return p + "." + Path(key)
}

// Index leads on to an item of a list.
func (p Path) Index(i int) Path { return p.Item(strconv.Itoa(i)) }

// labelEscapes keeps a label from being read as the end of its segment, or as a quoted key.
var labelEscapes = strings.NewReplacer("]", ")", "[", "(", `"`, "'")

// Item leads on to the item of a list that has a label. The empty label stands for any item.
func (p Path) Item(label string) Path { return p + Path("["+labelEscapes.Replace(label)+"]") }

func (p Path) String() string { return string(p) }

// Segments takes the path apart.
func (p Path) Segments() (segments []Segment) {
	for rest := string(p); rest != ""; rest = strings.TrimPrefix(rest, ".") {
		var next Segment
		next, rest = cut(rest)
		segments = append(segments, next)
	}
	return segments
}

func cut(text string) (first Segment, rest string) {
	inner, isBracketed := strings.CutPrefix(text, "[")
	if !isBracketed {
		end := strings.IndexAny(text, ".[")
		if end < 0 {
			end = len(text)
		}
		return Segment{Name: text[:end]}, text[end:]
	}
	if quoted, err := strconv.QuotedPrefix(inner); err == nil && inner[0] == '"' {
		key, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		return Segment{Name: key}, strings.TrimPrefix(inner[len(quoted):], "]")
	}
	label, rest, _ := strings.Cut(inner, "]")
	return Segment{Name: label, IsItem: true}, rest
}

// Keys lists the keys on the path, and leaves the items out.
func (p Path) Keys() (keys []string) {
	for _, s := range p.Segments() {
		if !s.IsItem {
			keys = append(keys, s.Name)
		}
	}
	return keys
}

// Last is the last key, or is empty.
func (p Path) Last() string {
	keys := p.Keys()
	if len(keys) == 0 {
		return ""
	}
	return keys[len(keys)-1]
}

// Under reports whether the path is at or below any of the patterns. Items are passed over on both sides.
// In a pattern, the key * stands for any one key, and ** for any number of them.
func (p Path) Under(patterns ...Path) bool {
	keys := p.Keys()
	for _, pattern := range patterns {
		if beginsWith(keys, pattern.Keys()) {
			return true
		}
	}
	return false
}

func beginsWith(keys, pattern []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(keys) == 0:
		return false
	case pattern[0] == "**":
		return beginsWith(keys, pattern[1:]) || beginsWith(keys[1:], pattern)
	}
	return (pattern[0] == "*" || pattern[0] == keys[0]) && beginsWith(keys[1:], pattern[1:])
}
