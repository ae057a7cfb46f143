package regexsyntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckRust returns the regex crate's first complaint about the pattern's syntax, or nil.
func CheckRust(pattern string) *Error {
	p := rust{scanner: scanner{text: pattern}, names: map[string]bool{}}
	for p.skipSpace(); !p.done() && p.err == nil; p.skipSpace() {
		p.item()
	}
	if len(p.open) > 0 {
		start := p.open[len(p.open)-1].start
		p.pos = start + 1
		p.fail(start, "unclosed group")
	}
	return p.err
}

const incompleteEscape = "incomplete escape sequence, reached end of pattern prematurely"

type rust struct {
	scanner
	err        *Error
	open       []rustGroup
	repeatable bool
	extended   bool
	names      map[string]bool
}

type rustGroup struct {
	start       int
	wasExtended bool
}

func (p *rust) fail(start int, message string) {
	if p.err == nil {
		p.err = &Error{Message: message, Start: start, End: max(p.pos, start+1)}
	}
}

func (p *rust) skipSpace() {
	for p.extended {
		if p.run(" \t\n\v\f\r", unlimited); !p.accept("#") {
			return
		}
		p.until("\n")
	}
}

func (p *rust) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	p.pos += size
	return r
}

func (p *rust) item() {
	start, repeatable := p.pos, p.repeatable
	p.repeatable = true
	switch c := p.next(); c {
	case '(':
		p.group(start)
	case ')':
		if len(p.open) == 0 {
			p.fail(start, "unopened group")
			return
		}
		p.extended, p.open = p.open[len(p.open)-1].wasExtended, p.open[:len(p.open)-1]
	case '|':
		p.repeatable = false
	case '[':
		p.class(start, 0)
	case '\\':
		p.escape(start, false)
	case '*', '+', '?', '{':
		if !repeatable {
			p.fail(start, "repetition operator missing expression")
		}
		if c == '{' {
			p.count(start)
		}
	}
}

func (p *rust) count(start int) {
	decimal := func() int {
		p.run(" \t\n", unlimited)
		text := p.run(digits, unlimited)
		if p.run(" \t\n", unlimited); p.done() {
			p.fail(start, "unclosed counted repetition")
		} else if text == "" {
			p.fail(p.pos, "repetition quantifier expects a valid decimal")
		}
		return number(text, 10)
	}
	low := decimal()
	high := low
	if p.accept(",") && !strings.HasPrefix(p.rest(), "}") {
		high = decimal()
	}
	if !p.accept("}") {
		p.fail(start, "unclosed counted repetition")
	} else if high < low {
		p.fail(start, "invalid repetition count range, the start must be <= the end")
	}
}

func (p *rust) group(start int) {
	g := rustGroup{start, p.extended}
	p.repeatable = false
	switch {
	case p.accept("?=", "?!", "?<=", "?<!"):
		p.fail(start, "look-around, including look-ahead and look-behind, is not supported")
	case p.accept("?P<", "?<"):
		p.name()
	case p.accept("?") && !p.flags(start):
		return
	}
	if p.open = append(p.open, g); len(p.open) > maxNesting {
		p.fail(start, "exceed the maximum number of nested parentheses/brackets (250)")
	}
}

func (p *rust) name() {
	start := p.pos
	for !p.accept(">") && p.err == nil {
		at := p.pos
		if p.done() {
			p.fail(at, "unclosed capture group name")
		} else if c := p.next(); c != '_' && !unicode.IsLetter(c) && (at == start || !strings.ContainsRune(digits+".[]", c)) {
			p.fail(at, "invalid capture group character")
		}
	}
	name := p.text[start:p.pos]
	if name == ">" {
		p.fail(start, "empty capture group name")
	} else if p.names[name] {
		p.fail(start, "duplicate capture group name")
	}
	p.names[name] = true
}

// flags reads the rest of (?i) or (?i: and reports whether a group opens.
func (p *rust) flags(start int) bool {
	for seen := ""; p.err == nil; {
		at := p.pos
		if p.done() {
			p.fail(at, "expected flag but got end of regex")
		}
		switch c := p.next(); {
		case (c == ':' || c == ')') && strings.HasSuffix(seen, "-"):
			p.fail(at-1, "dangling flag negation operator")
		case c == ')' && seen == "":
			p.fail(start+1, "repetition operator missing expression")
		case c == ':' || c == ')':
			return c == ':'
		case !strings.ContainsRune("imsUuxR-", c):
			p.fail(at, "unrecognized flag")
		case strings.ContainsRune(seen, c):
			p.fail(at, "duplicate flag")
		default:
			if seen += string(c); c == 'x' {
				p.extended = !strings.Contains(seen, "-")
			}
		}
	}
	return false
}

// class reads a bracketed class, which in Rust may hold others.
func (p *rust) class(start, depth int) {
	if depth > maxNesting {
		p.fail(start, "exceed the maximum number of nested parentheses/brackets (250)")
	}
	p.accept("^")
	if p.run("-", unlimited) == "" {
		p.accept("]")
	}
	for p.err == nil && !p.accept("]") {
		at := p.pos
		switch {
		case p.done():
			p.pos = start + 1
			p.fail(start, "unclosed character class")
		case p.accept("&&", "--", "~~"):
		case p.accept("["):
			p.class(at, depth+1)
		default:
			p.classRange()
		}
	}
}

func (p *rust) classRange() {
	member := func() rune {
		at := p.pos
		if c := p.next(); c != '\\' {
			return c
		}
		return p.escape(at, true)
	}
	start := p.pos
	low := member()
	if rest := p.rest(); len(rest) < 2 || rest[0] != '-' || rest[1] == ']' || rest[1] == '-' {
		return
	}
	p.pos++
	if high := member(); low == notLiteral || high == notLiteral {
		p.fail(start, "invalid range boundary, must be a literal")
	} else if high < low {
		p.fail(start, "invalid character class range, the start must be <= the end")
	}
}

func (p *rust) escape(start int, inClass bool) rune {
	if p.done() {
		p.fail(start, incompleteEscape)
	}
	c := p.next()
	if i := strings.IndexRune("aftnrv", c); i >= 0 {
		return rune("\a\f\t\n\r\v"[i])
	}
	switch {
	case strings.ContainsRune(digits, c):
		p.fail(start, "backreferences are not supported")
	case c == 'x' || c == 'u' || c == 'U':
		return p.codePoint(start, map[rune]int{'x': 2, 'u': 4, 'U': 8}[c])
	case c == 'p' || c == 'P':
		p.property(start)
	case strings.ContainsRune("dswDSW", c):
	case strings.ContainsRune("AzbB<>", c):
		if inClass {
			p.fail(start, "invalid escape sequence found in character class")
		} else if c == 'b' {
			p.accept("{start}", "{end}", "{start-half}", "{end-half}")
		}
	case c >= utf8.RuneSelf || strings.ContainsRune(letters, c):
		p.fail(start, "unrecognized escape sequence")
	default:
		return c
	}
	return notLiteral
}

func (p *rust) codePoint(start, width int) rune {
	text := p.run(hexDigits, width)
	ok := len(text) == width
	if text == "" && p.accept("{") {
		text = p.run(hexDigits, unlimited)
		ok = text != "" && p.accept("}")
	}
	code := rune(min(number(text, 16), unicode.MaxRune+1))
	if !ok {
		p.fail(start, "invalid hexadecimal digit")
	} else if !utf8.ValidRune(code) {
		p.fail(start, "hexadecimal literal is not a Unicode scalar value")
	}
	return code
}

func (p *rust) property(start int) {
	name, ok := "", !p.done()
	if p.accept("{") {
		name, ok = p.until("}")
	} else {
		name = string(p.next())
	}
	if !ok {
		p.fail(start, incompleteEscape)
	} else if !isProperty(name, true) {
		p.fail(start, "Unicode property not found")
	}
}
