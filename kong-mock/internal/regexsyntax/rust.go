package regexsyntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckRust returns the regex crate's first complaint about the pattern, or nil.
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
	if p.size > sizeLimit {
		p.fail(0, "Compiled regex exceeds size limit of 10485760 bytes.")
	}
	return p.err
}

// The crate unrolls a counted repetition, and its classes cover all of Unicode, so that
// \w{1,255} is too large. These sizes of one copy are measured, in bytes, and approximate.
const (
	sizeLimit   = 10 << 20
	literalSize = 32
	anySize     = 1_048
	digitSize   = 5_369
	letterSize  = 42_900
	wordSize    = 50_100
)

const incompleteEscape = "incomplete escape sequence, reached end of pattern prematurely"

type rust struct {
	scanner
	err        *Error
	open       []rustGroup
	repeatable bool
	extended   bool
	names      map[string]bool
	// size is that of the compiled pattern so far, and itemSize that of its last item.
	size, itemSize float64
}

type rustGroup struct {
	start       int
	wasExtended bool
	sizeBefore  float64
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
	repeated := p.itemSize
	p.itemSize = literalSize
	switch c := p.next(); c {
	case '(':
		p.group(start)
	case ')':
		if len(p.open) == 0 {
			p.fail(start, "unopened group")
			return
		}
		g := p.open[len(p.open)-1]
		p.extended, p.open = g.wasExtended, p.open[:len(p.open)-1]
		p.size, p.itemSize = g.sizeBefore, p.size-g.sizeBefore
	case '|':
		p.repeatable = false
	case '.':
		p.itemSize = anySize
	case '[':
		p.class(start, 0)
	case '\\':
		p.escape(start, false)
	case '*', '+', '?', '{':
		if !repeatable {
			p.fail(start, "repetition operator missing expression")
		}
		p.size, p.itemSize = p.size-repeated, repeated
		if c == '{' {
			p.itemSize = min(repeated*float64(max(p.count(start), 1)), 2*sizeLimit)
		}
	}
	p.size += p.itemSize
}

// count reads the rest of {2,5}, and returns how many copies that makes.
func (p *rust) count(start int) int {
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
	return high
}

func (p *rust) group(start int) {
	g := rustGroup{start, p.extended, p.size}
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
