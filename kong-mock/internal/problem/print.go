package problem

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/luasyntax"
)

// Compact prints t on one line in Lua's table syntax, as in the message of a rejected push.
func (t *Tree) Compact() string {
	var b strings.Builder
	t.print(&b, "", "", "=")
	return b.String()
}

// Violations summarises t as the message of a "schema violation".
func (t *Tree) Violations() string {
	t.MustSort()
	var parts []string
	if entity := t.Named[EntityKey]; entity != nil {
		for _, i := range entity.Indexes() {
			parts = append(parts, entity.Items[i].Message)
		}
	}
	for _, name := range t.Names() {
		field := t.Named[name]
		field.MustSort()
		if name == EntityKey {
			continue
		}
		if field.IsMessage() {
			parts = append(parts, name+": "+field.Message)
		}
		for _, i := range field.Indexes() {
			parts = append(parts, fmt.Sprintf("%s.%d: %s", name, i, field.Items[i].indented()))
		}
		for _, member := range field.Names() {
			parts = append(parts, name+"."+member+": "+field.Named[member].indented())
		}
	}
	if len(parts) == 1 {
		return "schema violation (" + parts[0] + ")"
	}
	return fmt.Sprintf("%d schema violations (%s)", len(parts), strings.Join(parts, "; "))
}

func (t *Tree) indented() string {
	if t.IsMessage() {
		return t.Message
	}
	var b strings.Builder
	t.print(&b, "\n", "  ", " = ")
	return b.String()
}

// print writes the leading run of items, then the names, then the items after a gap.
func (t *Tree) print(b *strings.Builder, newline, indent, equals string) {
	if t.IsMessage() {
		b.WriteString(quote(t.Message))
		return
	}
	separator := ""
	member := func(key string, p *Tree) {
		b.WriteString(separator + newline + indent + key)
		p.print(b, newline+indent, indent, equals)
		separator = ","
	}
	b.WriteByte('{')
	run := 0
	for t.Items[run+1] != nil {
		run++
		member("", t.Items[run])
	}
	for _, name := range t.Names() {
		member(printKey(name)+equals, t.Named[name])
	}
	for _, i := range t.Indexes() {
		if i > run {
			member("["+strconv.Itoa(i)+"]"+equals, t.Items[i])
		}
	}
	b.WriteString(newline + "}")
}

func printKey(name string) string {
	if luasyntax.IsName(name) {
		return name
	}
	quoted := quote(name)
	if quoted[0] == '[' {
		quoted = " " + quoted + " "
	}
	return "[" + quoted + "]"
}

// quote writes a Lua string literal: in long brackets if s has a line break or a long
// bracket of its own, else in double quotes.
func quote(s string) string {
	if level, found := longBracketLevel(s + "]"); (found || strings.Contains(s, "\n")) && !strings.Contains(s, "\r") {
		equals := strings.Repeat("=", level)
		if strings.HasPrefix(s, "\n") {
			s = "\n" + s
		}
		return "[" + equals + "[" + s + "]" + equals + "]"
	}
	b := []byte{'"'}
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\' || c == '\n':
			b = append(b, '\\', c)
		case c >= ' ' && c != 127:
			b = append(b, c)
		case i+1 < len(s) && '0' <= s[i+1] && s[i+1] <= '9':
			b = fmt.Appendf(b, `\%03d`, c)
		default:
			b = fmt.Appendf(b, `\%d`, c)
		}
	}
	return string(append(b, '"'))
}

// longBracketLevel returns the least level above that of every [==[ and ]==] in s.
func longBracketLevel(s string) (level int, found bool) {
	for i := range len(s) {
		if s[i] != '[' && s[i] != ']' {
			continue
		}
		rest := strings.TrimLeft(s[i+1:], "=")
		if rest != "" && rest[0] == s[i] {
			level, found = max(level, len(s)-i-len(rest)), true
		}
	}
	return level, found
}
