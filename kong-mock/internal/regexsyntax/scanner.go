// Package regexsyntax tells whether PCRE2 and Rust's regex crate would compile a pattern.
// Kong gives route paths to both, and each accepts patterns that Go's regexp does not.
package regexsyntax

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Both engines refuse groups nested deeper than this.
const maxNesting = 250

// Error is an engine's complaint about the bytes of a pattern from Start to End.
type Error struct {
	Message    string
	Start, End int
}

type scanner struct {
	text string
	pos  int
}

func (s *scanner) done() bool   { return s.pos >= len(s.text) }
func (s *scanner) rest() string { return s.text[s.pos:] }

// accept consumes the first of the prefixes that comes next.
func (s *scanner) accept(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s.rest(), prefix) {
			s.pos += len(prefix)
			return true
		}
	}
	return false
}

// run consumes up to limit bytes of the set.
func (s *scanner) run(set string, limit int) string {
	start := s.pos
	for !s.done() && s.pos-start < limit && strings.IndexByte(set, s.text[s.pos]) >= 0 {
		s.pos++
	}
	return s.text[start:s.pos]
}

// until consumes through the closer, and returns what came before it.
func (s *scanner) until(closer string) (string, bool) {
	before, _, found := strings.Cut(s.rest(), closer)
	s.pos = min(s.pos+len(before)+len(closer), len(s.text))
	return before, found
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	wordBytes = letters + digits + "_"
	unlimited = 1 << 30
)

// number reads digits, and saturates where they overflow.
func number(text string, base int) int {
	n, _ := strconv.ParseUint(text, base, 40)
	return int(n)
}

func isPOSIXClass(name string) bool {
	switch strings.TrimPrefix(name, "^") {
	case "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word", "xdigit":
		return true
	}
	return false
}

// isProperty reports whether name, loosely matched, is a Unicode category, script or
// property. Only Rust knows the categories' long names.
func isProperty(name string, longNames bool) bool {
	isLong, known := properties()[loosely(name[strings.LastIndexAny(name, "=:")+1:])]
	return known && (longNames || !isLong)
}

func loosely(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == ' ' || r == '-' }), ""))
}

// properties maps each name to whether it is the long name of a category.
var properties = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range unicode.CategoryAliases {
		names[loosely(name)] = true
	}
	for _, table := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for name := range table {
			names[loosely(name)] = false
		}
	}
	for name := range strings.FieldsSeq("any ascii alpha alphabetic lower lowercase upper uppercase space emoji math") {
		names[name] = false
	}
	return names
})
