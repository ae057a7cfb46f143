package regexsyntax

import "strings"

func (p *pcre) class() {
	if _, ok := p.posixName(); ok {
		p.fail("POSIX named classes are supported only within a class")
	}
	p.pos++
	p.accept("^")
	for first := true; p.err == nil && (first || !p.accept("]")); first = false {
		if p.done() {
			p.fail("missing terminating ] for character class")
			return
		}
		if p.accept(`\Q`) {
			p.until(`\E`)
			continue
		}
		low := p.classMember()
		if rest := p.rest(); len(rest) < 2 || rest[0] != '-' || rest[1] == ']' {
			continue
		}
		p.pos++
		if high := p.classMember(); low == notLiteral || high == notLiteral {
			p.fail("invalid range in character class")
		} else if high < low {
			p.fail("range out of order in character class")
		}
	}
}

// posixName returns the inside of a [:name:], [.name.] or [=name=] that comes next.
func (p *pcre) posixName() (string, bool) {
	rest := p.rest()
	if len(rest) < 4 || rest[0] != '[' || !strings.Contains(":.=", rest[1:2]) {
		return "", false
	}
	for i := 2; i+1 < len(rest) && rest[i] != ']' && rest[i:i+2] != rest[:2]; i++ {
		if rest[i] == rest[1] && rest[i+1] == ']' {
			return rest[2:i], true
		}
	}
	return "", false
}

func (p *pcre) classMember() int {
	name, ok := p.posixName()
	if !ok {
		return p.character(true)
	}
	if p.text[p.pos+1] != ':' {
		p.fail("POSIX collating elements are not supported")
	} else if !isPOSIXClass(name) {
		p.fail("unknown POSIX class name")
	}
	p.pos += len(name) + 4
	return notLiteral
}

// character consumes a literal or an escape, and returns its code.
func (p *pcre) character(inClass bool) int {
	escaped := p.accept(`\`)
	if p.done() {
		p.fail(`\ at end of pattern`)
		return notLiteral
	}
	c := p.text[p.pos]
	p.pos++
	if !escaped || !strings.Contains(letters+digits, string(c)) {
		return int(c)
	}
	if i := strings.IndexByte("abefnrt", c); i >= 0 {
		return int("\a\b\x1b\f\n\r\t"[i])
	}
	switch {
	case c <= '9':
		p.pos--
		return p.numbered(inClass)
	case c == 'x' && !strings.HasPrefix(p.rest(), "{"):
		return number(p.run(hexDigits, 2), 16)
	case c == 'x':
		return p.braced(hexDigits, 16)
	case c == 'o':
		return p.braced(digits[:8], 8)
	case c == 'c' && (p.done() || p.text[p.pos] < ' ' || p.text[p.pos] > '~'):
		p.fail(`\c must be followed by a printable ASCII character`)
	case c == 'c':
		p.pos++
		return int(strings.ToUpper(p.text[p.pos-1 : p.pos])[0] ^ 64)
	case c == 'p' || c == 'P':
		p.property()
	case strings.IndexByte("dDsSwWhHvVE", c) >= 0:
	case inClass && c == 'g':
		return 'g'
	case inClass && strings.IndexByte("ABCGKNRXZkz", c) >= 0:
		p.fail("escape sequence is invalid in character class")
	case c == 'g' || c == 'k':
		p.reference(c == 'g')
	case strings.IndexByte("FLlUu", c) >= 0:
		p.fail(`PCRE2 does not support \F, \L, \l, \N{name}, \U, or \u`)
	case strings.IndexByte("CNRX", c) < 0:
		p.fail(`unrecognized character follows \`)
	}
	return notLiteral
}

// numbered reads a back-reference or, failing that, an octal code.
func (p *pcre) numbered(inClass bool) int {
	start, first := p.pos, p.text[p.pos]
	if n := number(p.run(digits, unlimited), 10); !inClass && first != '0' && (n < 10 || first >= '8' || n <= p.groups) {
		p.highestReference = max(p.highestReference, n)
		return notLiteral
	}
	if p.pos = start; first >= '8' {
		p.pos++
		return int(first)
	}
	code := number(p.run(digits[:8], 3), 8)
	if code > 255 {
		p.fail(`octal value is greater than \377 in 8-bit non-UTF-8 mode`)
	}
	return code
}

func (p *pcre) braced(set string, base int) int {
	opened := p.accept("{")
	text := p.run(set, unlimited)
	if !opened || text == "" || !p.accept("}") {
		p.fail(`digits missing in \x{} or \o{} or \N{U+}`)
	} else if number(text, base) > 255 {
		p.fail(`character code point value in \x{} or \o{} is too large`)
	}
	return number(text, base)
}

func (p *pcre) property() {
	name, ok := p.run(letters, 1), true
	if name == "" && p.accept("{") {
		name, ok = p.until("}")
	}
	name = strings.TrimPrefix(name, "^")
	if !ok || name == "" {
		p.fail(`malformed \P or \p sequence`)
	} else if !strings.Contains(" L& Xan Xps Xsp Xuc Xwd ", " "+name+" ") && !isProperty(name, false) {
		p.fail(`unknown property after \P or \p`)
	}
}

// reference reads what follows \g or \k.
func (p *pcre) reference(mayBeNumber bool) {
	closer := map[string]string{"{": "}", "<": ">", "'": "'"}[p.run("{<'", 1)]
	start := p.pos
	p.run("+-", 1)
	if n := p.run(digits, unlimited); mayBeNumber && n != "" && p.accept(closer) {
		p.highestReference = max(p.highestReference, number(n, 10))
		if number(n, 10) == 0 && (closer == "" || closer == "}") {
			p.fail(noSuchGroup)
		}
		return
	}
	if p.pos = start; closer == "" {
		p.fail(`\g or \k is not followed by a braced, angle-bracketed, or quoted name`)
	}
	p.namedReferences = append(p.namedReferences, p.name(closer))
}
