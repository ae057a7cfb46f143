// Package expression checks the route expressions of Kong's Rust router.
package expression

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/reconform/reconform/kong-mock/internal/regexsyntax"
)

// Check returns the fields that the expression reads, or the router's complaint about it.
// Stream routes know fewer fields than HTTP ones.
func Check(source string, stream bool) (fields []string, message string) {
	p := parser{source: source, stream: stream}
	if p.expression(0) && p.skipSpace() < len(source) {
		p.expected("EOI, and_op, or or_op")
	}
	return p.fields, cmp.Or(p.syntaxError, p.literalError, p.typeError)
}

// The router would overflow its stack at some depth; the mock refuses instead.
const maxDepth = 1000

type parser struct {
	source string
	pos    int
	stream bool
	fields []string
	// The router parses, then converts literals, then checks types, and stops at the first fault.
	syntaxError, literalError, typeError string
}

func (p *parser) skipSpace() int {
	for p.pos < len(p.source) && strings.IndexByte(" \t\r\n", p.source[p.pos]) >= 0 {
		p.pos++
	}
	return p.pos
}

// accept consumes the first of the tokens that comes next, and returns it.
func (p *parser) accept(tokens ...string) string {
	p.skipSpace()
	for _, token := range tokens {
		if strings.HasPrefix(p.source[p.pos:], token) {
			p.pos += len(token)
			return token
		}
	}
	return ""
}

func (p *parser) expected(what string) bool {
	p.syntaxError = p.located(p.skipSpace(), p.pos, "expected "+what)
	return false
}

func (p *parser) badLiteral(start int, message string) {
	if p.literalError == "" {
		p.literalError = p.located(start, p.pos, message)
	}
}

// located draws the line with a mark under a position or a span.
func (p *parser) located(start, end int, message string) string {
	lineStart := strings.LastIndexByte(p.source[:start], '\n') + 1
	text, _, _ := strings.Cut(p.source[lineStart:], "\n")
	line, column := strings.Count(p.source[:start], "\n")+1, utf8.RuneCountInString(p.source[lineStart:start])
	mark := "^---"
	if width := utf8.RuneCountInString(p.source[start:end]); width == 1 {
		mark = "^"
	} else if width > 1 {
		mark = "^" + strings.Repeat("-", width-2) + "^"
	}
	return fmt.Sprintf(" --> %d:%d\n  |\n%d | %s\n  | %s%s\n  |\n  = %s", line, column+1, line, text, strings.Repeat(" ", column), mark, message)
}

func (p *parser) expression(depth int) bool {
	for more := true; more; more = p.accept("&&", "||") != "" {
		if !p.term(depth) {
			return false
		}
	}
	return true
}

func (p *parser) term(depth int) bool {
	start := p.skipSpace()
	if p.accept("!"); p.accept("(") == "" {
		p.pos = start
		return p.predicate()
	}
	if depth > maxDepth {
		return p.expected("less nesting")
	}
	return p.expression(depth+1) && (p.accept(")") != "" || p.expected("and_op or or_op"))
}

func (p *parser) identifier() string {
	start := p.skipSpace()
	for ; p.pos < len(p.source); p.pos++ {
		c := p.source[p.pos]
		letter, other := 'a' <= c|32 && c|32 <= 'z', '0' <= c && c <= '9' || c == '_' || c == '.'
		if !letter && (!other || p.pos == start) {
			break
		}
	}
	return p.source[start:p.pos]
}

func (p *parser) predicate() bool {
	start := p.pos
	field, lowered, calls := p.identifier(), false, 0
	for ; field != "" && p.accept("(") != ""; field = p.identifier() {
		if field != "lower" && field != "any" {
			p.badLiteral(start, "unknown transformation function: "+field)
		}
		lowered = lowered || field == "lower"
		calls++
	}
	if field == "" {
		return p.expected("term")
	}
	for range calls {
		if p.accept(")") == "" {
			return p.expected("binary_operator")
		}
	}
	operator := p.accept("==", "!=", "~", "^=", "=^", ">=", ">", "<=", "<", "in", "not in", "contains")
	if operator == "" {
		return p.expected("binary_operator")
	}
	start = p.skipSpace()
	operand, text := p.literal()
	switch {
	case operand == unknown:
		p.pos = start
		return p.expected("rhs")
	case operator == "~" && operand != stringKind:
		p.badLiteral(start, "regex operator can only be used with String operands")
	case operator == "~":
		if err := regexsyntax.CheckRust(text); err != nil {
			p.badLiteral(start, fmt.Sprintf("regex parse error:\n    %s\n    %s%s\nerror: %s",
				text, strings.Repeat(" ", err.Start), strings.Repeat("^", err.End-err.Start), err.Message))
		}
	}
	p.fields = append(p.fields, field)
	p.typeError = cmp.Or(p.typeError, checkTypes(fieldKind(field, p.stream), lowered, operator, operand))
	return true
}
