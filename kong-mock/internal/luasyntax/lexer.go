package luasyntax

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The kinds of token that are not their own text.
const (
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
	endToken    = "<eof>"
)

const keywords = " and break do else elseif end false for function if in local nil not or repeat return then true until while "

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return isDigit(c) || c == '_' || 'a' <= c|32 && c|32 <= 'z' || c >= 0x80
}

// IsName reports whether s can stand unquoted as a table key.
func IsName(s string) bool {
	for i := range len(s) {
		if !isNameByte(s[i]) || s[i] >= 0x80 {
			return false
		}
	}
	return s != "" && !isDigit(s[0]) && !strings.Contains(keywords, " "+s+" ")
}

type token struct {
	kind, text string
	line       int
}

type lexer struct {
	source    string
	pos, line int
}

// syntaxError unwinds the parser at the first fault.
type syntaxError struct {
	line    int
	message string
}

func (l *lexer) fail(message, near string) {
	panic(syntaxError{l.line, fmt.Sprintf("%s near '%s'", message, near)})
}

func (l *lexer) peek(offset int) byte {
	if l.pos+offset < len(l.source) {
		return l.source[l.pos+offset]
	}
	return 0
}

// advance consumes a byte, or a line break of two.
func (l *lexer) advance() {
	c := l.peek(0)
	l.pos++
	if c == '\n' || c == '\r' {
		l.line++
		if l.peek(0) == '\n'+'\r'-c {
			l.pos++
		}
	}
}

func (l *lexer) scan() token {
	l.skipBlanks()
	start, c := l.pos, l.peek(0)
	kind := ""
	switch {
	case l.pos >= len(l.source):
		return token{endToken, endToken, l.line}
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		kind = l.number()
	case isNameByte(c):
		for isNameByte(l.peek(0)) {
			l.pos++
		}
		if !strings.Contains(keywords, " "+l.source[start:l.pos]+" ") {
			kind = nameToken
		}
	case c == '"' || c == '\'':
		return token{stringToken, l.quoted(), l.line}
	case c == '[' && l.longBracket("string"):
		kind = stringToken
	case c == '[' && l.peek(1) == '=':
		l.fail("invalid long string delimiter", "["+strings.Repeat("=", l.bracketLevel()))
	case c < ' ' || c == 127:
		l.pos++
		return token{"<control>", fmt.Sprintf("char(%d)", c), l.line}
	default:
		l.pos++
		for _, operator := range []string{"..", "...", "==", "~=", "<=", ">=", "::"} {
			if strings.HasPrefix(l.source[start:], operator) {
				l.pos = start + len(operator)
			}
		}
	}
	if kind == "" {
		kind = l.source[start:l.pos]
	}
	return token{kind, l.source[start:l.pos], l.line}
}

func (l *lexer) skipBlanks() {
	for {
		switch c := l.peek(0); {
		case c == ' ' || '\t' <= c && c <= '\r':
			l.advance()
		case c == '-' && l.peek(1) == '-':
			if l.pos += 2; l.peek(0) != '[' || !l.longBracket("comment") {
				l.skipLine()
			}
		default:
			return
		}
	}
}

func (l *lexer) skipLine() {
	for l.pos < len(l.source) && l.peek(0) != '\n' && l.peek(0) != '\r' {
		l.pos++
	}
}

func (l *lexer) bracketLevel() int {
	level := 0
	for l.peek(1+level) == '=' {
		level++
	}
	return level
}

// longBracket consumes a [==[ ... ]==], if one starts here.
func (l *lexer) longBracket(what string) bool {
	level := l.bracketLevel()
	if l.peek(1+level) != '[' {
		return false
	}
	closer := "]" + strings.Repeat("=", level) + "]"
	for l.pos += level + 2; !strings.HasPrefix(l.source[l.pos:], closer); l.advance() {
		if l.pos >= len(l.source) {
			l.fail("unfinished long "+what, endToken)
		}
	}
	l.pos += len(closer)
	return true
}

var numeral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[+-]?\d+)?|0b[01]+)i?|(\d+|0x[\da-f]+|0b[01]+)(ll|ull|llu))$`)
})

func (l *lexer) number() string {
	start, exponent := l.pos, byte('e')
	if l.peek(0) == '0' && l.peek(1)|32 == 'x' {
		exponent = 'p'
	}
	for c := l.peek(0); isNameByte(c) || c == '.' || (c == '+' || c == '-') && l.peek(-1)|32 == exponent; c = l.peek(0) {
		l.pos++
	}
	if !numeral().MatchString(l.source[start:l.pos]) {
		l.fail("malformed number", l.source[start:l.pos])
	}
	return numberToken
}

var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\\(?:[abfnrtv\\"'\n\r]|z\s*|x[[:xdigit:]]{2}|u\{[[:xdigit:]]+\}|\d{1,3})`)
})

// quoted consumes a string and returns it as messages show it, with simple escapes undone.
func (l *lexer) quoted() string {
	quote := l.peek(0)
	text := []byte{quote}
	for l.pos++; ; {
		switch c := l.peek(0); {
		case l.pos >= len(l.source) || c == '\\' && l.pos+1 == len(l.source):
			l.fail("unfinished string", endToken)
		case c == '\n' || c == '\r':
			l.fail("unfinished string", string(text))
		case c == '\\':
			sequence := escape().FindString(l.source[l.pos:])
			if sequence == "" || len(sequence) == 4 && isDigit(sequence[1]) && sequence[1:] > "255" {
				l.fail("invalid escape sequence", string(text))
			}
			if i := strings.IndexByte("abfnrtv\\\"'\n", sequence[1]); i >= 0 {
				text = append(text, "\a\b\f\n\r\t\v\\\"'\n"[i])
			}
			for end := l.pos + len(sequence); l.pos < end; {
				l.advance()
			}
		default:
			text = append(text, c)
			if l.pos++; c == quote {
				return string(text)
			}
		}
	}
}
