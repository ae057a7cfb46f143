package regexsyntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class reads a bracketed class, which in Rust may hold others.
func (p *rust) class(start, depth int) {
	if depth > maxNesting {
		p.fail(start, "exceed the maximum number of nested parentheses/brackets (250)")
	}
	if p.accept("^") {
		p.itemSize = max(p.itemSize, anySize)
	}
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
		p.itemSize = max(p.itemSize, map[rune]float64{'d': digitSize, 's': anySize, 'w': wordSize}[unicode.ToLower(c)])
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
	if p.itemSize = max(p.itemSize, anySize); name == "L" {
		p.itemSize = max(p.itemSize, letterSize)
	}
	if !ok {
		p.fail(start, incompleteEscape)
	} else if !isProperty(name, true) {
		p.fail(start, "Unicode property not found")
	}
}
